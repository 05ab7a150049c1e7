#include "frontend/syntax/levels.h"

#include <string.h>

enum { NESTING_LIMIT = 1000 };

Levels levels_new(Arena *arena, Diagnostics *diags)
{
    Levels levels = {.arena = arena, .diags = diags};
    VEC_PUSH(arena, levels.stack, (Level){.kind = LEVEL_BLOCK, .opener.kind = TOKEN_END_OF_FILE});
    return levels;
}

void levels_open(Levels *levels, Level level)
{
    if (levels->stack.count > NESTING_LIMIT) {
        diag_error(levels->diags, level.opener.span, "this is nested too deeply: the limit on nesting is %d levels",
                   NESTING_LIMIT);
        levels->failed = true;
    }
    level.in_index |= level.kind != LEVEL_BLOCK && VEC_LAST(levels->stack).in_index;
    level.in_list |= level.kind != LEVEL_BLOCK && VEC_LAST(levels->stack).in_list;
    VEC_PUSH(levels->arena, levels->stack, level);
}

static TokenKind closer_of(TokenKind opener)
{
    switch (opener) {
    case TOKEN_END_OF_FILE: return TOKEN_END_OF_FILE;
    case TOKEN_STRING_OPEN: return TOKEN_STRING_CLOSE;
    case TOKEN_OPEN_PAREN: return TOKEN_CLOSE_PAREN;
    case TOKEN_OPEN_BRACKET: return TOKEN_CLOSE_BRACKET;
    case TOKEN_OPEN_BRACE: return TOKEN_CLOSE_BRACE;
    default: return TOKEN_END;
    }
}

static size_t indentation(Span span)
{
    return strspn(span.source->text + span.source->line_starts.items[span_line(span) - 1], " \t");
}

static void report_mismatch(Levels *levels, const Token *closer)
{
    bool closes_something = false;
    VEC_EACH (Level, level, levels->stack)
        closes_something |= level.kind != LEVEL_MACRO && closer_of(level.opener.kind) == closer->kind;
    const Token *opener = &VEC_LAST(levels->stack).opener;
    const char *found = span_text(levels->arena, closer->span);
    if (!closes_something && VEC_LAST(levels->stack).kind == LEVEL_BLOCK) {
        diag_error(levels->diags, closer->span, "this `%s` has nothing to close", found);
        return;
    }
    Diag *error = diag_error(levels->diags, opener->span, "this `%s` is never closed with `%s`",
                             span_text(levels->arena, opener->span), grammar_token_name(closer_of(opener->kind)));
    if (closer->kind != TOKEN_END_OF_FILE)
        diag_note(levels->diags, error, closer->span, "it is still open at this `%s`", found);
    else if (levels->misaligned.start > opener->span.start)
        diag_note(levels->diags, error, levels->misaligned, "going by the indentation, this block lacks its `end`");
}

void levels_close(Levels *levels, const Token *closer)
{
    const Token *opener = &VEC_LAST(levels->stack).opener;
    if (closer_of(opener->kind) != closer->kind) {
        report_mismatch(levels, closer);
        levels->failed = true;
        return;
    }
    if (closer->kind == TOKEN_END && !levels->misaligned.source &&
        indentation(closer->span) < indentation(opener->span))
        levels->misaligned = opener->span;
    levels->stack.count--;
}
