#include "lang/mir/mir.h"

const OpInfo *op_info(Op op)
{
    static const OpInfo table[] = {
#define OP(NAME, name, operands, traits) {name, operands, traits},
#include "lang/mir/ops.def"
#undef OP
    };
    return &table[op];
}

const RuntimeInfo *runtime_info(RuntimeCall call)
{
    static const RuntimeInfo table[] = {
#define RUNTIME(NAME, name, signature, effects) {#name, signature, effects},
#include "lang/mir/runtime_calls.def"
#undef RUNTIME
    };
    return &table[call];
}

const char *region_name(Region region)
{
    switch (region) {
    case REGION_DATA: return "data";
    case REGION_METADATA: return "metadata";
    case REGION_CONST: return "const";
    case REGION_STACK: return "stack";
    case REGION_GCFRAME: return "gcframe";
    }
    return NULL;
}
