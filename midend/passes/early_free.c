/* early_free.c: free a buffer on each path, just after the last use.
 *
 * Needs:  escape analysis.
 * Sound:  a buffer that does not escape is reached only through its names and those of its holders, so it is dead where
 *         no use of them lies ahead. Each path from the allocation passes one such point, and so frees it once.
 * Misses: the buffer that a vector grows into, and those that a callee returns. The collector takes them. */
#include "midend/passes/early_free.h"

#include "lang/mir/edit.h"

/* A buffer that lives through more blocks than this is no temporary. The limit keeps the pass linear. */
enum { MOST_LIVE_BLOCKS = 500 };

/* Right after `last_use`, or else on the edge from `block` to one of its successors. */
typedef struct {
    Inst *buffer, *last_use;
    Block *block;
    size_t successor;
} Death;

/* Each mark holds the buffer for which it was last set, so none needs clearing. */
typedef struct {
    const Inst *live_in, *used;
    Inst *last_use;
} BlockMarks;

typedef struct {
    Arena *arena;
    const Dominators *dominators;
    InstList *users;     /* By instruction id. */
    uint32_t *positions; /* By instruction id; rising within a block. */
    BlockMarks *blocks;
    const Inst **visited; /* By lifetime. */
    Inst *buffer;
    BlockList live; /* The buffer's own block, then those that it is alive on entry to. */
    VEC(Death) deaths;
} Freer;

static void mark_live_in(Freer *freer, Block *block)
{
    if (block == freer->buffer->block || freer->blocks[block->id].live_in == freer->buffer)
        return;
    freer->blocks[block->id].live_in = freer->buffer;
    VEC_PUSH(freer->arena, freer->live, block);
}

static void mark_use(Freer *freer, Inst *use)
{
    /* Points-to sets know no order. A use that the allocation does not dominate means another object. */
    if (!dominates(freer->dominators, freer->buffer->block, use->block))
        return;
    BlockMarks *marks = &freer->blocks[use->block->id];
    if (marks->used != freer->buffer || freer->positions[use->id] > freer->positions[marks->last_use->id])
        marks->last_use = use;
    marks->used = freer->buffer;
    mark_live_in(freer, use->block);
}

static void mark_uses(Freer *freer, const Lifetime *lifetime)
{
    if (freer->visited[lifetime->index] == freer->buffer)
        return;
    freer->visited[lifetime->index] = freer->buffer;
    VEC_EACH (const Inst *, name, lifetime->names)
        VEC_EACH (Inst *, use, freer->users[name->id])
            mark_use(freer, use);
    VEC_EACH (const Lifetime *, holder, lifetime->holders)
        mark_uses(freer, holder);
}

static void find_deaths_in(Freer *freer, Block *block)
{
    bool is_live_out = false;
    VEC_EACH (const Block *, successor, block->successors)
        is_live_out |= freer->blocks[successor->id].live_in == freer->buffer;
    Death death = {.buffer = freer->buffer, .block = block};
    if (!is_live_out) {
        death.last_use = freer->blocks[block->id].last_use;
        VEC_PUSH(freer->arena, freer->deaths, death);
        return;
    }
    VEC_EACH (const Block *, successor, block->successors) {
        death.successor = successor_index;
        bool ends_program = successor->last->op == OP_THROW || successor->last->op == OP_UNREACHABLE;
        if (freer->blocks[successor->id].live_in != freer->buffer && !ends_program)
            VEC_PUSH(freer->arena, freer->deaths, death);
    }
}

static void find_deaths(Freer *freer, const Lifetime *lifetime)
{
    freer->buffer = lifetime->allocation;
    freer->live.count = 0;
    VEC_PUSH(freer->arena, freer->live, freer->buffer->block);
    mark_use(freer, freer->buffer);
    mark_uses(freer, lifetime);
    for (size_t i = 1; i < freer->live.count; i++) {
        if (freer->live.count > MOST_LIVE_BLOCKS)
            return;
        VEC_EACH (Block *, predecessor, freer->live.items[i]->predecessors)
            mark_live_in(freer, predecessor);
    }
    VEC_EACH (Block *, block, freer->live)
        find_deaths_in(freer, block);
    mir_decide("stack-alloc", freer->buffer, "the buffer does not escape, and is freed after its last use");
}

static void insert_free(Death death)
{
    Inst *before = NULL;
    if (death.last_use) {
        before = death.last_use->next;
    } else {
        Block *successor = death.block->successors.items[death.successor];
        before = (successor->predecessors.count > 1 ? mir_split_edge(death.block, successor) : successor)->first;
    }
    while (before->op == OP_PHI || before->op == OP_RESULT || (before->flags & FLAG_INITIALIZES))
        before = before->next;
    Builder builder = builder_before(before);
    build_inst(&builder, OP_FREE, scalar_type(SCALAR_VOID), 1, &death.buffer);
}

void early_free(Function *function, const FunctionEscapes *escapes, LifetimeList buffers)
{
    Arena scratch = {0};
    Freer freer = {.arena = &scratch,
                   .dominators = escapes->dominators,
                   .users = ARENA_ARRAY(&scratch, InstList, function->inst_count),
                   .positions = ARENA_ARRAY(&scratch, uint32_t, function->inst_count),
                   .blocks = ARENA_ARRAY(&scratch, BlockMarks, function->block_count),
                   .visited = ARENA_ARRAY(&scratch, const Inst *, escapes->lifetimes.count)};
    uint32_t position = 0;
    VEC_EACH (const Block *, block, escapes->dominators->order) {
        MIR_EACH_INST (inst, block) {
            freer.positions[inst->id] = position++;
            VEC_EACH (const Inst *, operand, inst->operands)
                if (operand->type.scalar == SCALAR_REF)
                    VEC_PUSH(&scratch, freer.users[operand->id], inst);
        }
    }
    VEC_EACH (const Lifetime *, buffer, buffers)
        find_deaths(&freer, buffer);
    VEC_EACH (Death, death, freer.deaths)
        insert_free(death);
    arena_release(&scratch);
}
