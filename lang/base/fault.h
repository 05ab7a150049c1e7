/* fault.h: the compiler's own mistakes. A user's mistake is a diagnostic instead. */
#ifndef MINIC_FAULT_H
#define MINIC_FAULT_H

#include "lang/base/arena.h"

enum { EXIT_COMPILER_FAULT = 3 };

_Noreturn void compiler_fault(const char *format, ...) PRINTF_LIKE(1);

#endif
