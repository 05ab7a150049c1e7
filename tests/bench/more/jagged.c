// Hand-tuned C twin of jagged.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

typedef struct {
    double *data;
    I64 length;
} Row;

static inline void update_row(double *restrict row, I64 length, const double *restrict x, double xi, double decay)
{
    for (I64 j = 0; j < length; j++)
        row[j] = decay * row[j] + xi * x[j];
}

static NOINLINE void update(const Row *restrict rows, I64 n, const double *restrict x, double decay)
{
    for (I64 i = 0; i < n; i++)
        update_row(rows[i].data, rows[i].length, x, x[i], decay);
}

static void simulate(const Row *rows, double *x, I64 n, I64 steps)
{
    for (I64 s = 1; s <= steps; s++) {
        update(rows, n, x, 0.5);
        x[s % n] = 1 / (1 + rows[n - 1].data[s % 11]);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 90 + nargs;
    Row *rows = zeroed(n * sizeof(Row));
    double *x = zeroed(n * sizeof(double));
    for (I64 i = 1; i <= n; i++) {
        rows[i - 1] = (Row){zeroed(i * sizeof(double)), i};
        x[i - 1] = (double)(i * 17 % 23) / 23;
    }
    simulate(rows, x, n, 5000); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        simulate(rows, x, n, 50000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", weighted_checksum(rows[n - 1].data, n) + weighted_checksum(rows[n / 2 - 1].data, n / 2));
    printf("time_ns: %lld\n", best);
    return 0;
}
