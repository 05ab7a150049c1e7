/* emit.h: from inferred HIR to typed MIR. Each value becomes a bundle of scalars, one for each leaf of its layout. */
#ifndef MINIC_EMIT_H
#define MINIC_EMIT_H

#include "frontend/infer.h"
#include "frontend/tbaa.h"
#include "lang/mir/builder.h"

Module *emit_program(Inference *inference, const Source *source, bool with_declared_types);

typedef struct {
    const Type *type; /* NULL if control never gets past the value. */
    Inst **leaves;
} Bundle;

typedef VEC(Bundle) BundleList;

typedef struct {
    Global *value, *is_assigned;
} GlobalStorage;

typedef struct {
    Inference *inference;
    Arena *arena;
    Types *types;
    Module *module;
    Tbaa tbaa;
    GlobalStorage *globals;
    Map signatures;

    /* Of the function being made. */
    Instance *instance;
    Builder builder; /* Its block is NULL after a throw. */
    Inst *site;      /* Of a library function: its last parameter. */
    Bundle *values;  /* By HIR instruction. */
    Block **blocks;  /* By HIR block; NULL until something jumps there. */
} Emitter;

/* emit.c */
Inst *emit_site(Emitter *emitter);
void emit_throw(Emitter *emitter, const char *message, const Bundle *values, size_t count);
void emit_unreachable(Emitter *emitter);

/* emit_bundle.c */
ValueType leaf_type(Leaf leaf);
Bundle bundle_new(Emitter *emitter, const Type *type);
Bundle bundle_of(Emitter *emitter, const Type *type, Inst *scalar);
/* A constant; for any other value, zeros. */
Bundle bundle_constant(Emitter *emitter, Value value);
Bundle bundle_part(Emitter *emitter, Bundle whole, size_t index);
/* The same value as one of `type`, wider or narrower. If it is not of that type, the result means nothing. */
Bundle bundle_convert(Emitter *emitter, Bundle value, const Type *type);
/* Whether `value` is of the narrower `type`. NULL stands for true, here and in `emit_both`. */
Inst *bundle_is(Emitter *emitter, Bundle value, const Type *type);
Inst *emit_both(Emitter *emitter, Inst *a, Inst *b);
Bundle bundle_select(Emitter *emitter, Inst *condition, Bundle if_true, Bundle if_false);
Bundle bundle_phi(Emitter *emitter, Block *block, const Type *type, const char *variable);
void bundle_add_to_phi(Emitter *emitter, Bundle phi, Bundle value);
void bundle_name(Emitter *emitter, Bundle value, const char *variable);
Bundle bundle_concatenate(Emitter *emitter, const Type *type, const Bundle *parts, size_t count);

/* emit_cases.c */
Bundle emit_cases(Emitter *emitter, const HirInst *inst);

/* emit_intrinsic.c */
Bundle emit_intrinsic(Emitter *emitter, const Case *outcome, const Bundle *arguments, unsigned flags);

/* emit_memory.c */
Bundle emit_new(Emitter *emitter, const Type *type, const Bundle *fields, size_t count);
Bundle emit_get_field(Emitter *emitter, Bundle object, size_t field);
void emit_set_field(Emitter *emitter, Bundle object, size_t field, Bundle value);
Inst *emit_field_is_defined(Emitter *emitter, Bundle object, size_t field);
Bundle emit_get_global(Emitter *emitter, const HirInst *read, Value value);
void emit_set_global(Emitter *emitter, const Binding *binding, Bundle value);
Bundle emit_tuple_element(Emitter *emitter, Bundle tuple, Inst *index, const Type *element);
Bundle emit_buffer_intrinsic(Emitter *emitter, const Case *outcome, const Bundle *arguments);

static inline size_t bundle_size(Emitter *emitter, Bundle bundle)
{
    return layout_of(emitter->types, bundle.type)->leaves.count;
}

#endif
