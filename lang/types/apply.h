/* apply.h: `Head{A, B}`, and which types can be stored. Each function gives the reason when the answer is no. */
#ifndef MINIC_APPLY_H
#define MINIC_APPLY_H

#include "lang/types/types.h"

typedef struct {
    const Type *type; /* NULL with a fault. */
    const char *fault;
    bool is_julias; /* Julia fails too. Otherwise the fault is a limit of Mini's. */
} Applied;

/* Fills the parameters that `head` leaves open, from the left. `Tuple` and `Union` take any number. */
Applied type_apply(Types *types, const Type *head, const Type *const *arguments, size_t count);

/* Why Mini cannot keep a value of `type` in `holder`, a field or an element; NULL if it can. */
const char *type_storage_fault(Types *types, const Type *type, const char *holder);
/* The same for each field of a struct. */
const char *type_fields_fault(Types *types, const Type *type);

#endif
