// Hand-tuned C twin of edit_distance.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

static inline I64 smaller(I64 a, I64 b)
{
    return a < b ? a : b;
}

static NOINLINE I64 edit_distance(const unsigned char *restrict a, I64 m, const unsigned char *restrict b, I64 n)
{
    I64 *restrict cost = malloc((m + 1) * (n + 1) * sizeof(I64));
    if (!cost)
        abort();
    for (I64 i = 0; i <= m; i++)
        cost[i] = i;
    I64 last = m;
    for (I64 j = 1; j <= n; j++) {
        I64 *column = cost + j * (m + 1);
        const I64 *before = column - (m + 1);
        column[0] = last = j;
        for (I64 i = 1; i <= m; i++)
            column[i] = last = smaller(smaller(before[i - 1] + (a[i - 1] != b[j - 1]), before[i] + 1), last + 1);
    }
    free(cost);
    return last;
}

static I64 simulate(unsigned char *a, const unsigned char *b, I64 n, I64 digest, I64 rounds)
{
    for (I64 r = 1; r <= rounds; r++) {
        digest = (31 * digest + edit_distance(a, n, b, n)) % 1000003;
        a[r % n] = digest % 4;
    }
    return digest;
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 150 + nargs, digest = 1;
    unsigned char *a = zeroed(n), *b = zeroed(n);
    for (I64 i = 1; i <= n; i++) {
        a[i - 1] = i * i % 7 % 4;
        b[i - 1] = i * i % 11 % 4;
    }
    digest = simulate(a, b, n, digest, 200); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        digest = simulate(a, b, n, digest, 2000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", digest);
    printf("time_ns: %lld\n", best);
    return 0;
}
