/* abi.h: all that generated code and the runtime must agree on, besides runtime_calls.def. */
#ifndef MINIC_ABI_H
#define MINIC_ABI_H

#include <stdbool.h>
#include <stdint.h>

/* A string never changes. Literals have the same shape, in read-only data. */
typedef struct {
    int64_t length;
    char bytes[]; /* Followed by a NUL. */
} MiniString;

/* Defined by the compiled program. */
void mini_main(void);
extern const char mini_source_path[];

/* Each flushes the output, prints `ERROR: ...` and the user's line, and exits with status 1.
 * In `message`, each `%` stands for the next of the four values, and `kinds` has a letter for each: b, i, u, d, f
 * (the bits of that type, extended) or s (a MiniString). */
_Noreturn void mini_throw(int64_t site, const char *message, const char *kinds, uint64_t, uint64_t, uint64_t, uint64_t);
_Noreturn void mini_bounds_error(int64_t site, int64_t index, int64_t length);
_Noreturn void mini_undefined_reference(int64_t site);

#endif
