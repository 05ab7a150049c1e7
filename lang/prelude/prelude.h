/* prelude.h: the text of the standard library, which the build embeds in the compiler. */
#ifndef MINIC_PRELUDE_H
#define MINIC_PRELUDE_H

#include <stddef.h>

typedef struct {
    const char *path;
    const char *text;
    size_t length;
} PreludeFile;

extern const PreludeFile prelude_files[];
extern const size_t prelude_file_count;

#endif
