/* ssa.h: back to SSA form, after a pass has given one value several definitions.
 *
 * The value that reaches a block is found by walking back through its predecessors, with a phi wherever different
 * ones meet (Braun and others, 2013). The cost is the blocks between the definitions and the uses. */
#ifndef MINIC_SSA_H
#define MINIC_SSA_H

#include "lang/mir/edit.h"

typedef struct SsaVariable SsaVariable;

SsaVariable *ssa_variable(Arena *scratch, ValueType type, Span span);
/* The variable holds `value` at the end of `block`. All definitions come before the first question. */
void ssa_define(SsaVariable *variable, Block *block, Inst *value);
/* These may add phis, and replace those that prove needless: end with mir_apply_replacements or mir_tidy.
 * On a path with no definition the value is zero. */
Inst *ssa_value_on_entry(SsaVariable *variable, Block *block);
Inst *ssa_value_on_exit(SsaVariable *variable, Block *block);

/* The common case: instructions were copied, and each use should see whichever of the original and its copies ran
 * last. Start one as `SsaRepair repair = {.arena = scratch}`, note any number of copies, finish the edges, and repair
 * them all in one sweep of the function. */
typedef struct {
    Arena *arena;
    Map variables;
} SsaRepair;

/* At the end of `block`, which is not its own, `value` stands for `original`. */
void ssa_note_copy(SsaRepair *repair, Inst *original, Block *block, Inst *value);
/* Notes every copied value. Call it before any of them is moved or removed. */
void ssa_note_clones(SsaRepair *repair, const Clones *clones);
void ssa_repair(SsaRepair *repair, Function *function);

#endif
