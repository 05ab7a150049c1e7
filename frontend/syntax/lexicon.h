/* lexicon.h: every token with a fixed spelling: keywords, operators, punctuation, and those that Mini refuses. */
#ifndef MINIC_LEXICON_H
#define MINIC_LEXICON_H

#include "frontend/syntax/token.h"
#include "lang/base/map.h"

typedef struct {
    const char *spelling;
    const char *text; /* This and the rest are as in Token. */
    TokenKind kind;
    bool is_alias;
} Lexeme;

/* Maps each spelling to its Lexeme. */
Map lexicon_new(Arena *arena);

#endif
