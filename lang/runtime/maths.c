/* maths.c: the elementary functions, which are the C library's under the names that the prelude calls. */
#include <math.h>

#define UNARY(name)              \
    double mini_##name(double x) \
    {                            \
        return name(x);          \
    }

UNARY(exp)
UNARY(exp2)
UNARY(expm1)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)

double mini_atan2(double y, double x)
{
    return atan2(y, x);
}

double mini_pow(double x, double y)
{
    return pow(x, y);
}
