/* unicode.h: which characters make up source text, white space and names. */
#ifndef MINIC_UNICODE_H
#define MINIC_UNICODE_H

#include "lang/base/diag.h"

/* Reports text that is not plain UTF-8. The other functions here take only text that has passed. */
bool unicode_check_source(Diagnostics *diags, const Source *source);

/* Returns the length in bytes of the first character. */
size_t unicode_decode(const char *text, int32_t *character);
bool unicode_is_space(int32_t character);

/* The length in bytes of the name that `text` starts with, or 0. */
size_t unicode_name_length(const char *text);
/* The one spelling that Julia gives to all that look alike. */
const char *unicode_normalise(Arena *arena, const char *text, size_t length);

/* The message for a character that starts no token. */
const char *unicode_complaint(Arena *arena, const char *text);

#endif
