// Hand-tuned C twin of population.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

// A floor: it knows that the replaced creature is dead, and hands its memory to the next one born.
typedef struct {
    double size, vigour;
    I64 generation;
} Creature;

static NOINLINE Creature *breed(Creature **restrict herd, I64 n, I64 shift, Creature *spare)
{
    for (I64 i = 0; i < n; i++) {
        Creature *a = herd[i];
        const Creature *b = herd[i + shift >= n ? i + shift - n : i + shift];
        *spare = (Creature){0.5 * (a->size + b->vigour), 0.5 * a->vigour + 0.25 * b->size + 0.125, a->generation + 1};
        herd[i] = spare;
        spare = a;
    }
    return spare;
}

static Creature *simulate(Creature **herd, I64 n, Creature *spare, I64 seasons)
{
    for (I64 s = 1; s <= seasons; s++) {
        spare = breed(herd, n, 1 + s % 97, spare);
        herd[s % n]->size += 1.0;
    }
    return spare;
}

static I64 census(Creature *const *herd, I64 n)
{
    double total = 0.0;
    for (I64 i = 0; i < n; i++)
        total += herd[i]->size + herd[i]->vigour;
    return llrint(total * 1e9) + herd[0]->generation;
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 2000 + nargs;
    Creature *spare = zeroed((n + 1) * sizeof(Creature));
    Creature **herd = zeroed(n * sizeof(Creature *));
    for (I64 i = 1; i <= n; i++) {
        spare[i] = (Creature){(double)(i % 13), (double)(i % 5), 0};
        herd[i - 1] = &spare[i];
    }
    spare = simulate(herd, n, spare, 500); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        spare = simulate(herd, n, spare, 5000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", census(herd, n));
    printf("time_ns: %lld\n", best);
    return 0;
}
