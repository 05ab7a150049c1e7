/* deparse.h: from a tree back to text, exactly as Julia's `@show` writes it. */
#ifndef MINIC_DEPARSE_H
#define MINIC_DEPARSE_H

#include "frontend/syntax/ast.h"

typedef struct {
    const char *text; /* NULL if Julia's text is not known for some part, which is then at `obstacle`. */
    Span obstacle;
} Deparsed;

Deparsed deparse(Arena *arena, const Ast *expression);

#endif
