/* streams.c: where text goes. Standard output, standard error and each string under construction are all a number
 * to the program, so that one compiled copy of `print` serves them all. */
#include "lang/runtime/runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT_CHUNK = 64 << 10, FIRST_BUILDER = 3 };

typedef struct {
    char *bytes;
    size_t size, capacity;
} Bytes;

typedef struct {
    Bytes text;
    Bytes shown; /* The identities of the containers being shown, outermost first. */
} Stream;

static Bytes streams; /* Of Stream. A closed builder keeps its memory for the next one. */
static int64_t next_builder = FIRST_BUILDER;
static bool output_is_terminal;

static void append(Bytes *to, const void *bytes, size_t count)
{
    if (count == 0)
        return;
    if (count > to->capacity - to->size) {
        char *larger = realloc(to->bytes, 2 * (to->size + count));
        if (!larger)
            mini_fail("OutOfMemoryError()");
        to->bytes = larger;
        to->capacity = 2 * (to->size + count);
    }
    memcpy(to->bytes + to->size, bytes, count);
    to->size += count;
}

static Stream *stream_at(int64_t stream)
{
    return (Stream *)streams.bytes + stream;
}

static void ensure_stream(int64_t stream)
{
    while (streams.size <= (size_t)stream * sizeof(Stream))
        append(&streams, &(Stream){0}, sizeof(Stream));
}

static bool write_all(int file, const char *bytes, size_t count)
{
    while (count > 0) {
        ssize_t written = write(file, bytes, count);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        bytes += written;
        count -= (size_t)written;
    }
    return true;
}

void mini_streams_start(void)
{
    ensure_stream(STREAM_ERROR);
    output_is_terminal = isatty(STDOUT_FILENO);
}

void mini_flush(void)
{
    Bytes *pending = &stream_at(STREAM_OUTPUT)->text;
    size_t size = pending->size;

    pending->size = 0;
    if (!write_all(STDOUT_FILENO, pending->bytes, size))
        mini_fail("IOError: cannot write to standard output");
}

void mini_write_bytes(int64_t stream, const char *bytes, size_t count)
{
    if (stream == STREAM_ERROR) {
        mini_flush();
        write_all(STDERR_FILENO, bytes, count);
        return;
    }
    Bytes *text = &stream_at(stream)->text;
    append(text, bytes, count);
    if (stream == STREAM_OUTPUT && (text->size >= OUTPUT_CHUNK || output_is_terminal))
        mini_flush();
}

void mini_write_text(int64_t stream, const char *text)
{
    mini_write_bytes(stream, text, strlen(text));
}

void mini_write_string(int64_t stream, const MiniString *string)
{
    mini_write_bytes(stream, string->bytes, (size_t)string->length);
}

/* Builders close in the reverse order of opening, since only `string` uses them. */
int64_t mini_builder_open(void)
{
    ensure_stream(next_builder);
    stream_at(next_builder)->text.size = 0;
    return next_builder++;
}

MiniString *mini_builder_close(int64_t stream)
{
    const Bytes *text = &stream_at(stream)->text;

    next_builder = stream;
    return mini_string_new(text->bytes, text->size);
}

int64_t mini_show_enter(int64_t stream, uint64_t identity)
{
    Bytes *shown = &stream_at(stream)->shown;
    const uint64_t *identities = (const uint64_t *)shown->bytes;
    size_t count = shown->size / sizeof identity;

    for (size_t distance = 1; distance <= count; distance++) {
        if (identities[count - distance] == identity)
            return (int64_t)distance;
    }
    append(shown, &identity, sizeof identity);
    return 0;
}

void mini_show_leave(int64_t stream)
{
    stream_at(stream)->shown.size -= sizeof(uint64_t);
}
