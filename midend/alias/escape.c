/* escape.c: read lifetimes off the points-to sets.
 *
 * Needs:  Andersen's solution and dominators.
 * Sound:  in SSA a value is used only where its definition dominates. So an object can get out of the blocks that its
 *         allocation dominates, or round a loop to the allocation again, in just three ways: as a result, through a
 *         phi, or in a field of another object that gets out. A callee can do no more than return it or store it.
 * Misses: objects that a function returns, and `c ? Foo(1) : Foo(2)`. */
#include "midend/alias/escape.h"

#include "midend/alias/solvers.h"

typedef struct {
    Arena *arena;
    const Constraints *constraints;
    Solution solution;
    FunctionEscapes *functions;
    Lifetime **of_site; /* NULL for a global and for the unknown object. */
} Analysis;

static const FunctionEscapes *home_of(const Analysis *analysis, const Lifetime *lifetime)
{
    return &analysis->functions[lifetime->allocation->block->function->id];
}

static void escapes(Lifetime *lifetime, const char *why)
{
    if (!lifetime->escape)
        lifetime->escape = why;
}

/* One lifetime serves all the contexts of an allocation, since they share its code. */
static void make_lifetimes(Analysis *analysis)
{
    Map of_allocation = {0};
    VEC_EACH (Site, site, analysis->constraints->sites) {
        if (!site.allocation)
            continue;
        uintptr_t key = (uintptr_t)site.allocation;
        Lifetime *lifetime = map_get(&of_allocation, &key, sizeof key);
        if (!lifetime) {
            const Function *function = site.context->function;
            FunctionEscapes *home = &analysis->functions[function->id];
            if (!home->dominators)
                home->dominators = dominators_build(analysis->arena, function);
            home->is_recursive = call_node(analysis->constraints->contexts->calls, function)->is_recursive;
            lifetime = ARENA_NEW(analysis->arena, Lifetime);
            *lifetime = (Lifetime){.allocation = (Inst *)site.allocation, .index = home->lifetimes.count};
            VEC_PUSH(analysis->arena, home->lifetimes, lifetime);
            map_put(analysis->arena, &of_allocation, &key, sizeof key, lifetime);
        }
        analysis->of_site[site_index] = lifetime;
    }
}

/* The lifetime of `site`, if `context` is the one that makes it. */
static Lifetime *made_in(const Analysis *analysis, const Context *context, uint32_t site)
{
    return analysis->constraints->sites.items[site].context == context ? analysis->of_site[site] : NULL;
}

static void follow_value(Analysis *analysis, const Context *context, Inst *value)
{
    const IdSet *sites = analysis->solution[context_variable(analysis->constraints->contexts, context, value)];
    ID_SET_EACH (site, sites) {
        Lifetime *lifetime = made_in(analysis, context, site);
        if (!lifetime)
            continue;
        VEC_PUSH(analysis->arena, lifetime->names, value);
        const Block *birth = lifetime->allocation->block;
        if (value->op == OP_PHI &&
            (value->block == birth || !dominates(home_of(analysis, lifetime)->dominators, birth, value->block)))
            escapes(lifetime, "a variable carries it out of its iteration or branch");
    }
}

static void follow_context(Analysis *analysis, const Context *context)
{
    for (size_t i = 0; i < context->function->results.count; i++)
        ID_SET_EACH (site, analysis->solution[context_result(context, i)])
            if (made_in(analysis, context, site))
                escapes(analysis->of_site[site], "it is returned");
    VEC_EACH (Inst *, inst, outline_of(analysis->constraints->contexts, context->function)->insts)
        follow_value(analysis, context, inst);
}

/* Why `holder` may outlive what `store` puts in it, even if it does not escape itself; or NULL. */
static const char *holder_is_older(const Analysis *analysis, Site holder, Site held, const Inst *store)
{
    if (holder.global)
        return "it is stored in a global";
    if (holder.context != held.context)
        return "it is stored in an object of another function";
    const FunctionEscapes *home = &analysis->functions[held.context->function->id];
    if (!dominates(home->dominators, held.allocation->block, holder.allocation->block))
        return "it is stored in an object that is older";
    /* One site then stands for the objects of many frames; only the allocation itself is surely this frame's. */
    if (home->is_recursive && mir_base(store) != holder.allocation)
        return "it is stored in an object that an outer call may have made";
    return NULL;
}

static void follow_store(Analysis *analysis, Constraint store)
{
    const Site *sites = analysis->constraints->sites.items;
    ID_SET_EACH (site, analysis->solution[store.right]) {
        Lifetime *lifetime = analysis->of_site[site];
        ID_SET_EACH (holder, analysis->solution[store.left]) {
            if (!lifetime || lifetime->escape)
                break;
            lifetime->escape = holder_is_older(analysis, sites[holder], sites[site], store.store);
            if (!lifetime->escape) {
                VEC_PUSH(analysis->arena, lifetime->holders, analysis->of_site[holder]);
                VEC_PUSH(analysis->arena, analysis->of_site[holder]->held, lifetime);
            }
        }
    }
}

static void release_held(const Lifetime *holder)
{
    VEC_EACH (Lifetime *, lifetime, holder->held) {
        if (!lifetime->escape) {
            lifetime->escape = "it is stored in an object that escapes";
            release_held(lifetime);
        }
    }
}

const FunctionEscapes *escape_analyze(Arena *arena, const Module *module)
{
    const Constraints *constraints = constraints_generate(arena, module);
    Analysis analysis = {.arena = arena,
                         .constraints = constraints,
                         .solution = andersen_solve(arena, &(IdSets){.arena = arena}, constraints),
                         .functions = ARENA_ARRAY(arena, FunctionEscapes, module->function_count),
                         .of_site = ARENA_ARRAY(arena, Lifetime *, constraints->sites.count)};
    if (!analysis.solution)
        return analysis.functions;
    make_lifetimes(&analysis);
    VEC_EACH (const Context *, context, constraints->contexts->all)
        follow_context(&analysis, context);
    VEC_EACH (Constraint, constraint, constraints->list)
        if (constraint.store) /* What unknown callers store has already escaped to them. */
            follow_store(&analysis, constraint);
    VEC_EACH (const Function *, function, module->functions)
        VEC_EACH (const Lifetime *, lifetime, analysis.functions[function->id].lifetimes)
            if (lifetime->escape)
                release_held(lifetime);
    return analysis.functions;
}
