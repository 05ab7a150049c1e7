// Hand-tuned C twin of struct_array.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

typedef double Vec2 __attribute__((vector_size(16)));
typedef struct {
    Vec2 place, speed;
} Bird;

static NOINLINE void fly(Bird *restrict flock, const Vec2 *restrict goals, I64 n, Vec2 wind, double dt)
{
    for (I64 i = 0; i < n; i++) {
        Vec2 speed = 0.99 * flock[i].speed + dt * (goals[i] - flock[i].place) + wind;
        flock[i] = (Bird){flock[i].place + dt * speed, speed};
    }
}

static void simulate(Bird *flock, const Vec2 *goals, I64 n, I64 steps)
{
    for (I64 s = 1; s <= steps; s++)
        fly(flock, goals, n, 0.001 * flock[s % n].place, 0.05);
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 500 + nargs;
    Bird *flock = zeroed(n * sizeof(Bird));
    Vec2 *goals = zeroed(n * sizeof(Vec2));
    for (I64 i = 1; i <= n; i++)
        goals[i - 1] = (Vec2){(double)(i * 7 % 31), (double)(i * 5 % 17)};
    simulate(flock, goals, n, 10000); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        simulate(flock, goals, n, 100000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", weighted_checksum((const double *)flock, 4 * n));
    printf("time_ns: %lld\n", best);
    return 0;
}
