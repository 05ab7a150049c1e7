/* target.h: x86-64 Linux, as LLVM's code generator knows it. */
#ifndef MINIC_X86_TARGET_H
#define MINIC_X86_TARGET_H

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#define X86_TRIPLE "x86_64-pc-linux-gnu"

/* `cpu` is one of LLVM's names, or "native". */
LLVMTargetMachineRef x86_target_machine(const char *cpu, LLVMCodeGenOptLevel level);
bool x86_knows_cpu(const char *cpu);

#endif
