#include "backend/x86/target.h"

#include <fcntl.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>
#include <unistd.h>

#include "lang/base/fault.h"

static LLVMTargetMachineRef create(const char *cpu, const char *features, LLVMCodeGenOptLevel level)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMTargetRef target = NULL;
    char *error = NULL;
    if (LLVMGetTargetFromTriple(X86_TRIPLE, &target, &error))
        compiler_fault("LLVM cannot generate x86-64 code: %s", error);
    return LLVMCreateTargetMachine(target, X86_TRIPLE, cpu, features, level, LLVMRelocPIC, LLVMCodeModelDefault);
}

LLVMTargetMachineRef x86_target_machine(const char *cpu, LLVMCodeGenOptLevel level)
{
    /* LLVM also has names for 32-bit processors, and would abort on those without these features. */
    if (strcmp(cpu, "native") != 0)
        return create(cpu, "+64bit,+sse2", level);
    char *name = LLVMGetHostCPUName(), *features = LLVMGetHostCPUFeatures();
    LLVMTargetMachineRef machine = create(name, features, level);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(name);
    return machine;
}

/* The C API has no list of processors, but LLVM complains on standard error about a name that it does not know. */
bool x86_knows_cpu(const char *cpu)
{
    int ends[2], saved = dup(STDERR_FILENO);
    if (saved < 0 || pipe2(ends, O_NONBLOCK) != 0)
        return true; /* LLVM will still complain, if it can. */
    dup2(ends[1], STDERR_FILENO);
    LLVMDisposeTargetMachine(x86_target_machine(cpu, LLVMCodeGenLevelNone));
    dup2(saved, STDERR_FILENO);
    char byte = 0;
    bool complained = read(ends[0], &byte, 1) == 1;
    close(saved);
    close(ends[0]);
    close(ends[1]);
    return *cpu && !complained;
}
