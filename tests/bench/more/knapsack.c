// Hand-tuned C twin of knapsack.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

static NOINLINE I64 best_value(I64 *restrict table, I64 capacity, const I64 *restrict weights,
                               const I64 *restrict values, I64 n)
{
    memset(table, 0, (capacity + 1) * sizeof(I64));
    for (I64 item = 0; item < n; item++) {
        I64 weight = weights[item], value = values[item];
        for (I64 room = capacity; room >= weight; room--) {
            I64 with = table[room - weight] + value;
            table[room] = with > table[room] ? with : table[room];
        }
    }
    return table[capacity];
}

static I64 simulate(I64 *table, I64 capacity, const I64 *weights, I64 *values, I64 n, I64 digest, I64 rounds)
{
    for (I64 r = 1; r <= rounds; r++) {
        digest = (31 * digest + best_value(table, capacity, weights, values, n)) % 1000003;
        values[r % n] = digest % 500;
    }
    return digest;
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 60 + nargs, capacity = 2000 + nargs, digest = 1;
    I64 *weights = zeroed(n * sizeof(I64)), *values = zeroed(n * sizeof(I64)),
        *table = zeroed((capacity + 1) * sizeof(I64));
    for (I64 i = 1; i <= n; i++) {
        weights[i - 1] = 40 + i * 37 % 101;
        values[i - 1] = i * 53 % 499;
    }
    digest = simulate(table, capacity, weights, values, n, digest, 100); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        digest = simulate(table, capacity, weights, values, n, digest, 1000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", digest);
    printf("time_ns: %lld\n", best);
    return 0;
}
