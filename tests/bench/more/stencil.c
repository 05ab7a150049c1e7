// Hand-tuned C twin of stencil.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

static NOINLINE void sweep(double *restrict next, const double *restrict grid, I64 n)
{
    for (I64 j = 1; j < n - 1; j++)
        for (I64 k = j * n + 1; k < j * n + n - 1; k++)
            next[k] = 0.25 * (grid[k - 1] + grid[k + 1] + grid[k - n] + grid[k + n]);
}

static void simulate(double *grid, double *next, I64 n, I64 steps)
{
    for (I64 s = 1; s <= steps; s++) {
        sweep(next, grid, n);
        double *swept = next;
        next = grid;
        grid = swept;
        grid[1 + s % 50 + n * (1 + s % 37)] += 0.125;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 100 + nargs;
    double *grid = zeroed(n * n * sizeof(double)), *next = zeroed(n * n * sizeof(double));
    for (I64 j = 1; j <= n; j++)
        for (I64 i = 1; i <= n; i++)
            grid[i - 1 + n * (j - 1)] = (double)((i * 7 + j * 13) % 31) / 31;
    memcpy(next, grid, n * n * sizeof(double));
    simulate(grid, next, n, 2000); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        simulate(grid, next, n, 20000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", weighted_checksum(grid, n * n));
    printf("time_ns: %lld\n", best);
    return 0;
}
