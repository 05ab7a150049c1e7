#include "lang/types/types.h"

static const struct {
    const char *name;
    unsigned bits;
} scalars[] = {
    [SCALAR_VOID] = {"void", 0}, [SCALAR_BOOL] = {"bool", 1}, [SCALAR_I8] = {"i8", 8},
    [SCALAR_I16] = {"i16", 16},  [SCALAR_I32] = {"i32", 32},  [SCALAR_I64] = {"i64", 64},
    [SCALAR_F32] = {"f32", 32},  [SCALAR_F64] = {"f64", 64},  [SCALAR_REF] = {"ref", 64},
};

unsigned scalar_bits(Scalar scalar)
{
    return scalars[scalar].bits;
}

unsigned scalar_size(Scalar scalar)
{
    return (scalar_bits(scalar) + 7) / 8;
}

const char *scalar_name(Scalar scalar)
{
    return scalars[scalar].name;
}

uint64_t scalar_zero_extend(Scalar scalar, uint64_t bits)
{
    unsigned width = scalar_bits(scalar);
    return width == 64 ? bits : bits & ((UINT64_C(1) << width) - 1);
}

int64_t scalar_sign_extend(Scalar scalar, uint64_t bits)
{
    uint64_t sign = UINT64_C(1) << ((scalar_bits(scalar) - 1) % 64);
    return (int64_t)((scalar_zero_extend(scalar, bits) ^ sign) - sign);
}
