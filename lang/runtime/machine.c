#include "lang/runtime/machine.h"

#include <signal.h>
#include <string.h>
#include <unwind.h>

#include "lang/runtime/abi.h"

static void refuse_processor(int signal_number)
{
    (void)signal_number;
    static char message[256] = "this processor is too old for a program compiled with --cpu=";
    strncat(message, mini_cpu, 64);
    strncat(message, "; compile it with --cpu=x86-64", 64);
    mini_throw(0, message, ""); // NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c): it exits.
}

/* The standard levels can be tested before the program starts. Only LLVM knows what its other names stand for. */
void mini_require_processor(void)
{
    if ((strcmp(mini_cpu, "x86-64-v2") == 0 && !__builtin_cpu_supports("x86-64-v2")) ||
        (strcmp(mini_cpu, "x86-64-v3") == 0 && !__builtin_cpu_supports("x86-64-v3")) ||
        (strcmp(mini_cpu, "x86-64-v4") == 0 && !__builtin_cpu_supports("x86-64-v4")))
        refuse_processor(SIGILL);
    sigaction(SIGILL, &(struct sigaction){.sa_handler = refuse_processor}, NULL);
}

enum { FRAMES_TO_SEARCH = 64 };

typedef struct {
    const MiniFunctionLine *seen[FRAMES_TO_SEARCH];
    size_t count;
    int64_t line;
} Search;

/* The innermost function that appears twice is the one that recurses; failing that, the innermost one is blamed. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    Search *search = data;
    const MiniFunctionLine *row = mini_function_lines;
    while (row->code && (uintptr_t)row->code != _Unwind_GetRegionStart(frame))
        row++;
    for (size_t i = 0; row->code && i < search->count; i++) {
        if (search->seen[i] == row) {
            search->line = row->line;
            return _URC_END_OF_STACK;
        }
    }
    if (search->line == 0)
        search->line = row->line;
    search->seen[search->count++] = row;
    return search->count < FRAMES_TO_SEARCH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

int64_t mini_recursing_line(void)
{
    Search search = {0};
    _Unwind_Backtrace(visit_frame, &search);
    return search.line;
}
