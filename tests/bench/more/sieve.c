// Hand-tuned C twin of sieve.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

static NOINLINE I64 count_primes(I64 limit)
{
    unsigned char *restrict is_prime = malloc(limit);
    if (!is_prime)
        abort();
    memset(is_prime, 1, limit);
    is_prime[0] = 0;
    for (I64 p = 2; p * p <= limit; p++)
        if (is_prime[p - 1])
            for (I64 multiple = p * p; multiple <= limit; multiple += p)
                is_prime[multiple - 1] = 0;
    I64 found = 0;
    for (I64 i = 0; i < limit; i++)
        found += is_prime[i];
    free(is_prime);
    return found;
}

static I64 simulate(I64 limit, I64 digest, I64 rounds)
{
    for (I64 r = 0; r < rounds; r++)
        digest = (31 * digest + count_primes(limit + digest % 1000)) % 1000003;
    return digest;
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 limit = 30000 + nargs, digest = 1;
    digest = simulate(limit, digest, 200); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        digest = simulate(limit, digest, 2000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", digest);
    printf("time_ns: %lld\n", best);
    return 0;
}
