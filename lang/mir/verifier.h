/* verifier.h: the invariants of MIR, checked. */
#ifndef MINIC_VERIFIER_H
#define MINIC_VERIFIER_H

#include "lang/mir/mir.h"

/* The first broken invariant, or NULL. */
const char *mir_find_fault(const Function *function);
/* Ends the compiler if `after`, a phase or a pass, has broken one. */
void mir_verify(const Module *module, const char *after);

#endif
