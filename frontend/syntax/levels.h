/* levels.h: the filter's stack of open blocks, brackets and macro calls, and the errors for those that do not match. */
#ifndef MINIC_LEVELS_H
#define MINIC_LEVELS_H

#include "frontend/syntax/token.h"

typedef enum { LEVEL_BLOCK, LEVEL_BRACKET, LEVEL_STRING, LEVEL_MACRO } LevelKind;

typedef struct {
    LevelKind kind;
    Token opener;
    size_t position;      /* The opener's, among the filtered tokens. */
    bool splits_at_space; /* A macro's arguments, or `[ ]` until a comma or `for` shows that it is no matrix. */
    bool in_index;        /* `begin` and `end` are values. */
    bool in_list;         /* In a call or in `[ ]`, where `for` starts a generator even after a macro. */
    bool in_header;       /* Between a block's keyword and its first statement. */
    bool in_signature;    /* In the header of a `function`, before any `where`. */
    bool in_statement;    /* After `return` or `local` in brackets, where a line break counts again. */
    bool in_generator, in_import, after_else;
    unsigned open_ternaries;
} Level;

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    VEC(Level) stack; /* The file itself is the outermost block. */
    Span misaligned;  /* The first opener whose `end` is indented less than it is. */
    bool failed;
} Levels;

Levels levels_new(Arena *arena, Diagnostics *diags);
void levels_open(Levels *levels, Level level);
/* Takes a closing bracket or quote, `end` or the end of the file. */
void levels_close(Levels *levels, const Token *closer);

#endif
