/* excerpt.h: the user's text, made fit for a terminal. */
#ifndef MINIC_EXCERPT_H
#define MINIC_EXCERPT_H

#include "lang/base/source.h"

/* In a fixed-width font, `marker` printed below `line` points at the span. */
typedef struct {
    const char *line;   /* The span's first line, clipped around the span's start if it is very long. */
    const char *marker; /* Spaces, a caret, and tildes under the rest of the span. */
} Excerpt;

Excerpt excerpt_of(Arena *arena, Span span);

/* `string` with control characters and invalid UTF-8 spelled as escapes, so that a terminal obeys none of it. */
const char *excerpt_printable(Arena *arena, const char *string);

#endif
