// Hand-tuned C twin of elimination.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

static inline void subtract_multiple(double *restrict column, const double *restrict pivots, double factor, I64 from,
                                     I64 n)
{
    for (I64 i = from; i < n; i++)
        column[i] -= pivots[i] * factor;
}

static NOINLINE void eliminate(double *a, I64 n)
{
    for (I64 k = 0; k < n - 1; k++) {
        double *pivots = a + k * n, pivot = pivots[k];
        for (I64 i = k + 1; i < n; i++)
            pivots[i] /= pivot;
        for (I64 j = k + 1; j < n; j++)
            subtract_multiple(a + j * n, pivots, a[k + j * n], k + 1, n);
    }
}

static void simulate(double *work, double *original, I64 n, I64 rounds)
{
    for (I64 r = 0; r < rounds; r++) {
        memcpy(work, original, n * n * sizeof(double));
        eliminate(work, n);
        original[n] = work[n * n - 1] / 100;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 100 + nargs;
    double *original = zeroed(n * n * sizeof(double)), *work = zeroed(n * n * sizeof(double));
    for (I64 j = 1; j <= n; j++)
        for (I64 i = 1; i <= n; i++)
            original[i - 1 + n * (j - 1)] = i == j ? 100.0 : (double)((i * 7 + j * 13) % 31) / 31;
    simulate(work, original, n, 60); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        simulate(work, original, n, 600);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", weighted_checksum(work, n * n));
    printf("time_ns: %lld\n", best);
    return 0;
}
