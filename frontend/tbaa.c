/* tbaa.c: the type tree, from Mini's types.
 *
 * Needs:  layouts.
 * Sound:  a Mini object has one type from birth, and the only way into it is through that type: there are no casts,
 *         no pointers into the middle of an object, and a Vector{Int} is never a Vector{Real}. So two accesses
 *         overlap only if they start from the same kind of owner and end at the same offset in it. An immutable is no
 *         owner: it is copied out leaf by leaf, and each leaf is read through the mutable, array or global it lies in.
 * Misses: two objects of one type. Telling those apart is the job of regions. */
#include "frontend/tbaa.h"

static Arena *arena_of(const Tbaa *tbaa)
{
    return tbaa->types->arena;
}

/* LLVM tells nodes apart by their contents, so a user's type that shares its name with the prelude's gets a mark. */
static TypeNode *add_node(Tbaa *tbaa, const char *name, TypeNode contents)
{
    while (map_get_name(&tbaa->node_names, name))
        name = arena_printf(arena_of(tbaa), "%s'", name);
    TypeNode *node = ARENA_NEW(arena_of(tbaa), TypeNode);
    *node = contents;
    node->id = (uint32_t)tbaa->tree->nodes.count;
    node->name = name;
    map_put_name(arena_of(tbaa), &tbaa->node_names, name, node);
    VEC_PUSH(arena_of(tbaa), tbaa->tree->nodes, node);
    return node;
}

static const TypePath *add_path(Tbaa *tbaa, TypePath contents)
{
    TypePath *path = ARENA_NEW(arena_of(tbaa), TypePath);
    *path = contents;
    path->id = (uint32_t)tbaa->tree->paths.count;
    VEC_PUSH(arena_of(tbaa), tbaa->tree->paths, path);
    return path;
}

static const TypeNode *inline_node(Tbaa *tbaa, const Type *type);

static const TypeNode *selector_node(Tbaa *tbaa)
{
    const TypeNode *node = map_get_name(&tbaa->node_names, "union selector");
    return node ? node : add_node(tbaa, "union selector", (TypeNode){0});
}

/* A node with a member for each part that takes up space. */
static TypeNode members_of(Tbaa *tbaa, const Type *type, const Layout *layout)
{
    TypeNode node = {0};
    if (type->kind == TYPE_UNION)
        VEC_PUSH(arena_of(tbaa), node.members, (TypeNodeMember){"selector", 0, selector_node(tbaa)});
    VEC_EACH (Part, part, layout->parts)
        if (layout_of(tbaa->types, part.type)->size)
            VEC_PUSH(arena_of(tbaa), node.members,
                     (TypeNodeMember){part.name, part.offset, inline_node(tbaa, part.type)});
    return node;
}

/* What a field of this type holds: a number, a reference, or an immutable's own fields. A reference to a Foo has a
 * node apart from the Foo that it points at. */
static const TypeNode *inline_node(Tbaa *tbaa, const Type *type)
{
    TypeNode *node = map_get(&tbaa->inline_nodes, &type->id, sizeof type->id);
    if (node)
        return node;
    const char *name = type_name(arena_of(tbaa), type);
    if (type_is(type, DECL_BUFFER))
        name = arena_printf(arena_of(tbaa), "elements of %s", type_name(arena_of(tbaa), type_parameter(type, 0)));
    if (type_is_reference(type))
        name = arena_printf(arena_of(tbaa), "ref %s", name);
    node = add_node(tbaa, name, members_of(tbaa, type, layout_of(tbaa->types, type)));
    map_put(arena_of(tbaa), &tbaa->inline_nodes, &type->id, sizeof type->id, node);
    return node;
}

/* An element and a global get a node around their value. Without it, a Float64 element would have the bare scalar as
 * its path, and that overlaps every Float64 field. */
static TypeNode wrapper_of(Tbaa *tbaa, const Type *type)
{
    TypeNode node = {0};
    if (layout_of(tbaa->types, type)->size)
        VEC_PUSH(arena_of(tbaa), node.members, (TypeNodeMember){"", 0, inline_node(tbaa, type)});
    return node;
}

/* Julia has one node for the fields of all mutables, and one for the elements of all arrays of numbers. */
static JuliaNode julia_node(JuliaNode owner, Leaf leaf)
{
    if (owner == JULIA_ARRAY)
        return leaf.scalar == SCALAR_REF ? JULIA_ARRAYPTR : JULIA_ARRAYSIZE;
    return leaf.is_selector ? JULIA_UNIONSELBYTE : owner;
}

/* Without a `base`, each leaf has its bare scalar as its path. */
static const OwnerPaths *add_owner(Tbaa *tbaa, const void *key, const char *name, const TypeNode *base,
                                   const Layout *layout, JuliaNode julia)
{
    OwnerPaths *paths = ARENA_NEW(arena_of(tbaa), OwnerPaths);
    paths->leaves = ARENA_ARRAY(arena_of(tbaa), const TypePath *, layout->leaves.count);
    VEC_EACH (Leaf, leaf, layout->leaves) {
        const TypeNode *scalar = leaf.is_selector ? selector_node(tbaa) : inline_node(tbaa, leaf.type);
        TypePath path = {.base = base ? base : scalar, .scalar = scalar, .offset = base ? leaf.offset : 0};
        path.name = base ? arena_printf(arena_of(tbaa), "%s%s", name, leaf.path) : scalar->name;
        path.julia = julia_node(julia, leaf);
        paths->leaves[leaf_index] = add_path(tbaa, path);
    }
    /* A copy of several leaves has no scalar: the tag of its first leaf would hide the others from LLVM. */
    if (layout->leaves.count == 1)
        paths->whole = paths->leaves[0];
    else if (julia == JULIA_ARRAYBUF || julia == JULIA_PTRARRAYBUF)
        paths->whole = add_path(tbaa, (TypePath){.name = name, .base = base, .julia = julia});
    map_put(arena_of(tbaa), &tbaa->owners, &key, sizeof key, paths);
    return paths;
}

const OwnerPaths *tbaa_object(Tbaa *tbaa, const Type *type)
{
    const OwnerPaths *known = map_get(&tbaa->owners, &type, sizeof type);
    if (known)
        return known;
    const Layout *layout = layout_of_contents(tbaa->types, type);
    bool is_buffer = type_is(type, DECL_BUFFER);
    TypeNode contents = is_buffer ? wrapper_of(tbaa, type_parameter(type, 0)) : members_of(tbaa, type, layout);
    contents.is_users = is_buffer || type->decl->is_array_header || span_is_users(type->decl->span);
    const char *name = type_name(arena_of(tbaa), is_buffer ? type_parameter(type, 0) : type);
    if (!is_buffer)
        return add_owner(tbaa, type, name, add_node(tbaa, name, contents), layout,
                         type->decl->is_array_header ? JULIA_ARRAY : JULIA_MUTAB);
    const TypeNode *node = add_node(tbaa, arena_printf(arena_of(tbaa), "element %s", name), contents);
    return add_owner(tbaa, type, arena_printf(arena_of(tbaa), "%s[]", name), node, layout,
                     layout->has_references ? JULIA_PTRARRAYBUF : JULIA_ARRAYBUF);
}

const OwnerPaths *tbaa_global(Tbaa *tbaa, const Global *global, const Type *type)
{
    const OwnerPaths *known = map_get(&tbaa->owners, &global, sizeof global);
    if (known)
        return known;
    TypeNode contents = wrapper_of(tbaa, type);
    contents.is_users = span_is_users(global->span);
    const TypeNode *node = add_node(tbaa, arena_printf(arena_of(tbaa), "global %s", global->name), contents);
    return add_owner(tbaa, global, node->name, node, global->layout, JULIA_BINDING);
}

/* The offset of `t[i]` is unknown, so no struct path could name it. Its region keeps it apart from the heap. */
const OwnerPaths *tbaa_temporary(Tbaa *tbaa, const Type *element)
{
    const Layout *layout = layout_of(tbaa->types, element);
    const OwnerPaths *known = map_get(&tbaa->owners, &layout, sizeof layout);
    return known ? known : add_owner(tbaa, layout, NULL, NULL, layout, JULIA_STACK);
}

Tbaa tbaa_start(Types *types, TypeTree *tree)
{
    Tbaa tbaa = {.types = types, .tree = tree};
    const TypeNode *slot = add_node(&tbaa, "root slot", (TypeNode){0});
    tree->root_slot =
        add_path(&tbaa, (TypePath){.name = slot->name, .base = slot, .scalar = slot, .julia = JULIA_GCFRAME});
    return tbaa;
}
