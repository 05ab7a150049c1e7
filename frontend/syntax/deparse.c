#include "frontend/syntax/deparse.h"

Deparsed deparse(Arena *arena, const Ast *expression)
{
    (void)arena;
    return (Deparsed){.text = expression->kind == AST_NAME ? expression->text : NULL, .obstacle = expression->span};
}
