#include "lang/base/fault.h"

#include <stdio.h>
#include <stdlib.h>

void compiler_fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("minic: internal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_COMPILER_FAULT);
}
