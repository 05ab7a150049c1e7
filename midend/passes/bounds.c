/* bounds.c: remove each bounds check that the prover shows to pass.
 *
 * Needs:  loops, and the prover.
 * Sound:  hoisting takes an element load to be safe when no check stands before it. In `if i > 1; a[i-1]` the check
 *         passes only because of the branch, so it stays as a marker, which holds the load back, until hoisting is
 * over. Misses: whatever needs a test at run time, which is left to versioning. */
#include "midend/passes/bounds.h"

#include <string.h>

#include "lang/mir/edit.h"
#include "midend/passes/prover.h"

void bounds_mark_checked_accesses(Function *function)
{
    VEC_EACH (Block *, block, function->blocks) {
        const Inst *check = NULL;
        MIR_EACH_INST (inst, block) {
            if (inst->op == OP_CHECK_BOUNDS)
                check = inst;
            else if (check && is_load_or_store(inst) && mir_index(inst) &&
                     memcmp(&check->span, &inst->span, sizeof(Span)) == 0)
                inst->flags |= FLAG_CHECKED;
        }
    }
}

void bounds_prove_checks(const Nest *nest)
{
    const Inductions *inductions = inductions_find(nest);
    VEC_EACH (Block *, block, nest->function->blocks)
        MIR_EACH_INST (inst, block) {
            if (inst->op != OP_CHECK_BOUNDS)
                continue;
            Proof proof = prove_in_bounds(inductions, NULL, inst);
            if (!proof.claim)
                continue;
            mir_decide("bounds", inst, "check removed: the index is always in bounds");
            if (proof.is_local)
                inst->flags |= FLAG_PROVEN;
            else
                mir_remove(inst);
        }
}

void bounds_drop_proven_checks(Function *function)
{
    VEC_EACH (Block *, block, function->blocks)
        MIR_EACH_INST (inst, block)
            if (is_check(inst) && inst->flags & FLAG_PROVEN)
                mir_remove(inst);
}
