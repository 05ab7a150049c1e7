/* spelling.h: how Julia writes a literal back. It prints the value, not the source: `1_000` is `1000`. */
#ifndef MINIC_SPELLING_H
#define MINIC_SPELLING_H

#include "frontend/syntax/ast.h"
#include "lang/base/text.h"

/* Takes a BOOL, an INTEGER or a FLOAT. */
void spelling_append_number(Text *text, const Ast *number);
/* Appends what stands between two `quote`s. Returns false if that depends on Julia's table of printable characters. */
bool spelling_append_escaped(Text *text, const char *bytes, size_t length, char quote);

#endif
