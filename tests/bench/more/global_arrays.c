// Hand-tuned C twin of global_arrays.mini: same algorithm, data layout and float evaluation order.
#include "../twin.h"

typedef struct {
    double *height, *speed, *tension, damping;
    I64 points, steps_taken;
} Wire;

static NOINLINE void step(double *restrict height, double *restrict speed, const double *restrict tension, I64 points,
                          double damping, double dt)
{
    for (I64 i = 1; i < points - 1; i++)
        speed[i] = damping * speed[i] + tension[i] * (height[i - 1] - 2 * height[i] + height[i + 1]);
    for (I64 i = 0; i < points; i++)
        height[i] += dt * speed[i];
}

static void simulate(Wire *wire, I64 steps)
{
    for (I64 s = 1; s <= steps; s++) {
        step(wire->height, wire->speed, wire->tension, wire->points, wire->damping, 0.25);
        wire->speed[1 + ++wire->steps_taken % 900] += 0.001;
        wire->damping = 0.999 - (double)(s % 4) * 0.001;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    I64 nargs = argc - 1;
    I64 n = 1000 + nargs;
    Wire wire = {zeroed(n * sizeof(double)), zeroed(n * sizeof(double)), zeroed(n * sizeof(double)), 0.999, n, 0};
    for (I64 i = 1; i <= n; i++)
        wire.tension[i - 1] = 0.5 + (double)(i * 11 % 19) / 38;
    simulate(&wire, 10000); // warm-up
    I64 best = 0x7fffffffffffffffLL;
    for (int rep = 0; rep < 3; rep++) {
        I64 start = time_ns();
        simulate(&wire, 100000);
        I64 took = time_ns() - start;
        if (took < best)
            best = took;
    }
    printf("checksum: %lld\n", weighted_checksum(wire.height, n));
    printf("time_ns: %lld\n", best);
    return 0;
}
