/* files.h: the files that minic reads and writes. Each function quits with a message when it cannot go on. */
#ifndef MINIC_FILES_H
#define MINIC_FILES_H

#include "lang/base/vec.h"

typedef struct {
    char *data;
    size_t size;
} Bytes;

/* Stops soon after `limit` bytes, so a larger `size` means that the file is too long. */
Bytes files_read(Arena *arena, const char *path, size_t limit);

/* Refuses, before any work is done, an output that is the source under any name, or a folder. */
void files_check_output(const char *path, const char *source_path);
/* A regular file ends up either complete or as it was. A NULL `path` is standard output. */
void files_write(Arena *arena, const char *path, Bytes bytes, bool executable);

/* A new private folder, and an absolute path inside one. Both are removed when minic ends. */
const char *files_temporary_folder(Arena *arena);
const char *files_temporary_path(Arena *arena, const char *folder, const char *name);

const char *files_runtime_path(Arena *arena);

#endif
