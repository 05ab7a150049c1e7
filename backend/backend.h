/* backend.h: from MIR to machine code. No LLVM type appears here. */
#ifndef MINIC_BACKEND_H
#define MINIC_BACKEND_H

#include "lang/base/compilation.h"
#include "lang/mir/mir.h"

typedef enum { OUTPUT_LLVM, OUTPUT_LLVM_OPT, OUTPUT_ASM, OUTPUT_OBJECT } BackendOutput;

const char *backend_llvm_version(void);
bool backend_knows_cpu(const char *cpu);

void backend_emit(Compilation *compilation, const Module *module, BackendOutput output, FILE *out);

/* Runs `cc`, without a shell. Returns false once the linker, or this function, has said what went wrong. */
bool backend_link(const char *object_path, const char *runtime_path, const char *executable_path);

#endif
