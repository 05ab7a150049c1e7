// Hand-tuned C twin of push_pop.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

typedef struct {
    I64 *data, length, capacity;
} List;

static NOINLINE I64 *grown(I64 *data, I64 capacity)
{
    I64 *larger = realloc(data, capacity * sizeof(I64));
    if (!larger)
        abort();
    return larger;
}

static inline void push(List *list, I64 value)
{
    if (__builtin_expect(list->length == list->capacity, 0)) {
        list->capacity = 2 * list->capacity + 8;
        list->data = grown(list->data, list->capacity);
    }
    list->data[list->length++] = value;
}

static NOINLINE List samples(I64 n, I64 seed)
{
    List values = {0};
    for (I64 i = 1; i <= n; i++)
        push(&values, (seed + i * 5) & 63);
    return values;
}

static NOINLINE I64 popped_total(List *kept, List values)
{
    List stack = {kept->data, 0, kept->capacity};
    I64 total = 0;
    for (I64 i = 0; i < values.length; i++) {
        I64 value = values.data[i];
        while (stack.length > 0 && stack.data[stack.length - 1] < value)
            total += stack.data[--stack.length];
        push(&stack, value);
    }
    *kept = stack;
    return total + stack.length;
}

static I64 simulate(I64 n, I64 digest, I64 rounds)
{
    List stack = {0};
    for (I64 r = 0; r < rounds; r++) {
        List values = samples(n, digest);
        digest = (31 * digest + popped_total(&stack, values)) % 1000003;
        free(values.data);
    }
    free(stack.data);
    return digest;
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 3000 + nargs, digest = 1;
    digest = simulate(n, digest, 800); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        digest = simulate(n, digest, 8000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", digest);
    printf("time_ns: %lld\n", best);
    return 0;
}
