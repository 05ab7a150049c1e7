/* fold.h: what the pure operations compute. Inference and the midend share it, so they cannot disagree. */
#ifndef MINIC_FOLD_H
#define MINIC_FOLD_H

#include "lang/mir/mir.h"

/* Applies `op` to constant operands of type `operand`. False if it is undefined on them, or is left to run time. */
bool mir_fold(Op op, Scalar result, Scalar operand, const uint64_t *operands, uint64_t *folded);

#endif
