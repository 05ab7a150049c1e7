/* token.h: what passes from the scanner through the filter to the grammar, which declares the kinds. */
#ifndef MINIC_TOKEN_H
#define MINIC_TOKEN_H

#include "frontend/syntax/grammar.h"
#include "lang/base/diag.h"

typedef yytoken_kind_t TokenKind;

struct Token {
    TokenKind kind;
    unsigned depth; /* How many brackets and blocks are open around it. A closer counts as inside. */
    Span span;
    const char *text; /* The name that it stands for. For TOKEN_REFUSED, the message. */
    bool is_alias;    /* It is a second spelling of the function `text` of Base. */
    bool follows_space;
};

typedef VEC(Token) TokenList;

/* Each list ends with TOKEN_END_OF_FILE, or is empty after an error that makes the rest of the text unreadable.
 * A lesser mistake becomes a TOKEN_REFUSED, which the parser reports when it gets there. */
TokenList scanner_scan(Arena *arena, Diagnostics *diags, const Source *source);
TokenList filter_tokens(Arena *arena, Diagnostics *diags, TokenList scanned);

/* Returns NULL if there are errors. */
Ast *grammar_parse(Arena *arena, Diagnostics *diags, TokenList tokens);
const char *grammar_token_name(TokenKind kind);

static inline bool token_ends_value(TokenKind kind)
{
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_FIELD:
    case TOKEN_BOOL:
    case TOKEN_NUMBER:
    case TOKEN_CHAR:
    case TOKEN_C_NAME:
    case TOKEN_STRING_CLOSE:
    case TOKEN_CLOSE_PAREN:
    case TOKEN_CLOSE_BRACKET:
    case TOKEN_CLOSE_BRACE:
    case TOKEN_END:
    case TOKEN_INDEX_END:
    case TOKEN_INDEX_BEGIN:
    case TOKEN_LONE_COLON:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_SPLAT:
    case TOKEN_MACRO_END:
    case TOKEN_REFUSED: return true;
    default: return false;
    }
}

#endif
