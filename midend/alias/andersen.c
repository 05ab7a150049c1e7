/* andersen.c: points-to analysis by inclusion.
 *
 * Each variable, and each field of each site, is a node of a graph, and sites flow along its edges. A copy is an
 * edge from the start. A load or a store becomes an edge for each site that reaches its base.
 *
 * Needs:  constraints.
 * Sound:  it stops only when every site has crossed every edge, and then every constraint holds.
 * Misses: nothing that the constraints tell apart. */
#include "midend/alias/solvers.h"

enum { BASE_BUDGET = 500000, BUDGET_PER_CONSTRAINT = 40 };

typedef struct Node Node;
typedef VEC(Node *) NodeList;

struct Node {
    IdSet sites;   /* In order of arrival. */
    size_t passed; /* How many of them have been passed on. */
    NodeList successors;
    VEC(const Constraint *) accesses; /* The loads and stores whose base it is. */
};

typedef struct {
    Arena *arena;
    Node *variables;
    Map cells;   /* (site, field) to its node. */
    Map members; /* Holds (node, site) once the site has reached the node. */
    NodeList queue;
    size_t steps;
} Solver;

static Node *cell(Solver *solver, uint32_t site, uint32_t field)
{
    uint32_t key[] = {site, field};
    Node *node = map_get(&solver->cells, key, sizeof key);
    if (!node) {
        node = ARENA_NEW(solver->arena, Node);
        map_put(solver->arena, &solver->cells, key, sizeof key, node);
    }
    return node;
}

static void add_site(Solver *solver, Node *node, uint32_t site)
{
    solver->steps++;
    uintptr_t key[] = {(uintptr_t)node, site};
    if (map_get(&solver->members, key, sizeof key))
        return;
    map_put(solver->arena, &solver->members, key, sizeof key, node);
    if (node->passed == node->sites.count)
        VEC_PUSH(solver->arena, solver->queue, node);
    VEC_PUSH(solver->arena, node->sites, site);
}

static void add_edge(Solver *solver, Node *from, Node *to)
{
    solver->steps++;
    VEC_PUSH(solver->arena, from->successors, to);
    for (size_t i = 0; i < from->passed; i++)
        add_site(solver, to, from->sites.items[i]);
}

static void pass_on_next_site(Solver *solver, Node *node)
{
    uint32_t site = node->sites.items[node->passed++];
    VEC_EACH (Node *, successor, node->successors)
        add_site(solver, successor, site);
    VEC_EACH (const Constraint *, access, node->accesses) {
        Node *field = cell(solver, site, access->field);
        if (access->kind == CONSTRAINT_LOAD)
            add_edge(solver, field, &solver->variables[access->left]);
        else
            add_edge(solver, &solver->variables[access->right], field);
    }
}

static void add_constraint(Solver *solver, const Constraint *constraint)
{
    Node *left = &solver->variables[constraint->left], *right = &solver->variables[constraint->right];
    switch (constraint->kind) {
    case CONSTRAINT_NEW: add_site(solver, left, constraint->site); break;
    case CONSTRAINT_COPY: add_edge(solver, right, left); break;
    case CONSTRAINT_LOAD: VEC_PUSH(solver->arena, right->accesses, constraint); break;
    case CONSTRAINT_STORE: VEC_PUSH(solver->arena, left->accesses, constraint); break;
    }
}

Solution andersen_solve(Arena *arena, IdSets *sets, const Constraints *constraints)
{
    size_t variable_count = constraints->contexts->variable_count;
    Solver solver = {.arena = arena, .variables = ARENA_ARRAY(arena, Node, variable_count)};
    for (size_t i = 0; i < constraints->list.count; i++)
        add_constraint(&solver, &constraints->list.items[i]);

    size_t budget = BASE_BUDGET + (BUDGET_PER_CONSTRAINT * constraints->list.count);
    VEC_EACH (Node *, node, solver.queue) {
        while (node->passed < node->sites.count) {
            pass_on_next_site(&solver, node);
            if (solver.steps > budget)
                return NULL;
        }
    }

    Solution solution = ARENA_ARRAY(arena, const IdSet *, variable_count);
    for (size_t i = 0; i < variable_count; i++)
        solution[i] = id_set_intern(sets, solver.variables[i].sites);
    return solution;
}
