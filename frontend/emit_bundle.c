/* emit_bundle.c: structs, tuples and unions in registers. Nothing here branches or touches memory.
 *
 * A union's selector is the id of its member's type, the same in every union, so widening one only adds zeros. */
#include <string.h>

#include "frontend/emit.h"

ValueType leaf_type(Leaf leaf)
{
    return (ValueType){leaf.scalar, leaf.scalar == SCALAR_REF ? leaf.type : NULL};
}

Bundle bundle_new(Emitter *emitter, const Type *type)
{
    return (Bundle){type, ARENA_ARRAY(emitter->arena, Inst *, layout_of(emitter->types, type)->leaves.count)};
}

Bundle bundle_of(Emitter *emitter, const Type *type, Inst *scalar)
{
    Bundle bundle = bundle_new(emitter, type);
    bundle.leaves[0] = scalar;
    return bundle;
}

Bundle bundle_constant(Emitter *emitter, Value value)
{
    Bundle bundle = bundle_new(emitter, value.type);
    VEC_EACH (Leaf, leaf, layout_of(emitter->types, value.type)->leaves) {
        if (!value.text) {
            bundle.leaves[leaf_index] = build_const(&emitter->builder, leaf_type(leaf), value.bits);
            continue;
        }
        Inst *literal = bundle.leaves[0] = build_inst(&emitter->builder, OP_STRING, leaf_type(leaf), 0, NULL);
        literal->string.bytes = value.text;
        literal->string.length = value.bits;
    }
    return bundle;
}

Bundle bundle_part(Emitter *emitter, Bundle whole, size_t index)
{
    Part part = layout_of(emitter->types, whole.type)->parts.items[index];
    return (Bundle){part.type, whole.leaves + part.first_leaf};
}

static void set_part(Emitter *emitter, Bundle whole, size_t index, Bundle value)
{
    memcpy(bundle_part(emitter, whole, index).leaves, value.leaves, bundle_size(emitter, value) * sizeof(Inst *));
}

Bundle bundle_concatenate(Emitter *emitter, const Type *type, const Bundle *parts, size_t count)
{
    Bundle whole = bundle_new(emitter, type);
    for (size_t i = 0; i < type_field_count(type); i++)
        set_part(emitter, whole, i,
                 i < count ? parts[i] : bundle_constant(emitter, value_of_type(type_field(emitter->types, type, i))));
    return whole;
}

/* Whether one value can be of both types. Members are concrete, so only a tuple of unions needs more than `==`. */
static bool types_meet(const Type *a, const Type *b)
{
    if (a->kind == TYPE_UNION) {
        VEC_EACH (const Type *, member, a->parameters)
            if (types_meet(b, member))
                return true;
        return false;
    }
    if (b->kind == TYPE_UNION)
        return types_meet(b, a);
    if (a == b || a->kind != TYPE_TUPLE || b->kind != TYPE_TUPLE || a->parameters.count != b->parameters.count)
        return a == b;
    VEC_EACH (const Type *, element, a->parameters)
        if (!types_meet(element, type_parameter(b, element_index)))
            return false;
    return true;
}

static Inst *selector_of(Emitter *emitter, const Type *member)
{
    return build_const(&emitter->builder, scalar_type(SCALAR_I32), member->id);
}

Inst *emit_both(Emitter *emitter, Inst *a, Inst *b)
{
    return a && b ? build_binary(&emitter->builder, OP_AND, a, b) : a ? a : b;
}

Inst *bundle_is(Emitter *emitter, Bundle value, const Type *type)
{
    if (value.type == type)
        return NULL;
    if (value.type->kind == TYPE_UNION)
        return build_binary(&emitter->builder, OP_EQ, value.leaves[0], selector_of(emitter, type));
    Inst *all = NULL;
    VEC_EACH (const Type *, element, type->parameters)
        all = emit_both(emitter, all, bundle_is(emitter, bundle_part(emitter, value, element_index), element));
    return all;
}

static Bundle convert_to_union(Emitter *emitter, Bundle value, const Type *type)
{
    Bundle result = bundle_new(emitter, type);
    Inst *selector = value.type->kind == TYPE_UNION ? value.leaves[0] : NULL;
    VEC_EACH (const Type *, member, type->parameters) {
        set_part(emitter, result, member_index, bundle_convert(emitter, value, member));
        if (value.type->kind == TYPE_UNION || !types_meet(value.type, member))
            continue;
        Inst *own = selector_of(emitter, member);
        selector = selector ? build_select(&emitter->builder, bundle_is(emitter, value, member), own, selector) : own;
    }
    result.leaves[0] = selector;
    return result;
}

Bundle bundle_convert(Emitter *emitter, Bundle value, const Type *type)
{
    if (value.type == type)
        return value;
    if (!types_meet(value.type, type))
        return bundle_constant(emitter, value_of_type(type));
    if (type->kind == TYPE_UNION)
        return convert_to_union(emitter, value, type);
    for (size_t i = 0; value.type->kind == TYPE_UNION; i++)
        if (type_member(value.type, i) == type)
            return bundle_part(emitter, value, i);
    Bundle result = bundle_new(emitter, type);
    VEC_EACH (const Type *, element, type->parameters)
        set_part(emitter, result, element_index,
                 bundle_convert(emitter, bundle_part(emitter, value, element_index), element));
    return result;
}

Bundle bundle_select(Emitter *emitter, Inst *condition, Bundle if_true, Bundle if_false)
{
    Bundle result = bundle_new(emitter, if_true.type);
    for (size_t i = 0; i < bundle_size(emitter, result); i++)
        result.leaves[i] = build_select(&emitter->builder, condition, if_true.leaves[i], if_false.leaves[i]);
    return result;
}

void bundle_name(Emitter *emitter, Bundle value, const char *variable)
{
    bool is_scalar = type_is(value.type, DECL_PRIMITIVE) || type_is_reference(value.type);
    if (!variable || !is_scalar || value.leaves[0]->variable || method_is_library(emitter->instance->method))
        return;
    DebugVariable *debug = ARENA_NEW(emitter->arena, DebugVariable);
    *debug = (DebugVariable){variable, value.type};
    value.leaves[0]->variable = debug;
}

Bundle bundle_phi(Emitter *emitter, Block *block, const Type *type, const char *variable)
{
    Bundle phi = bundle_new(emitter, type);
    const Layout *layout = layout_of(emitter->types, type);
    for (size_t i = layout->leaves.count; i-- > 0;)
        phi.leaves[i] = build_phi(block, leaf_type(layout->leaves.items[i]), emitter->builder.span);
    bundle_name(emitter, phi, variable);
    return phi;
}

void bundle_add_to_phi(Emitter *emitter, Bundle phi, Bundle value)
{
    value = bundle_convert(emitter, value, phi.type);
    for (size_t i = 0; i < bundle_size(emitter, phi); i++)
        mir_add_operand(phi.leaves[i], value.leaves[i]);
}
