#include "lang/base/excerpt.h"

#include <string.h>
#include <utf8proc.h>

#include "lang/base/text.h"

enum { TAB_WIDTH = 4, BYTES_BEFORE = 120, BYTES_AFTER = 120 };

/* Text for a terminal, and the number of columns that it fills. */
typedef struct {
    Text text;
    size_t width;
} Display;

static void append_ascii(Display *display, const char *ascii)
{
    text_append(&display->text, ascii);
    display->width += strlen(ascii);
}

/* Format characters count, because some of them reorder the text around them. */
static bool is_control(utf8proc_int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

/* Returns the number of bytes that the character took. */
static size_t append_character(Display *display, const char *bytes, size_t available)
{
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)bytes, (utf8proc_ssize_t)available, &code);
    Arena *arena = display->text.arena;
    if (code == '\t') {
        append_ascii(display, arena_printf(arena, "%*s", (int)(TAB_WIDTH - display->width % TAB_WIDTH), ""));
    } else if (size < 0 || (size == 1 && is_control(code))) {
        append_ascii(display, arena_printf(arena, "\\x%02x", (unsigned char)bytes[0]));
    } else if (is_control(code)) {
        append_ascii(display, arena_printf(arena, "\\u%04x", (unsigned)code));
    } else {
        text_append_bytes(&display->text, bytes, (size_t)size);
        display->width += (size_t)utf8proc_charwidth(code);
    }
    return size < 0 ? 1 : (size_t)size;
}

static void append_range(Display *display, const char *text, size_t start, size_t end)
{
    while (start < end)
        start += append_character(display, text + start, end - start);
}

const char *excerpt_printable(Arena *arena, const char *string)
{
    Display display = {.text.arena = arena};
    append_range(&display, string, 0, strlen(string));
    return text_string(&display.text);
}

static size_t clamp(size_t value, size_t low, size_t high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* Where the text of a line ends, without its line break. */
static size_t line_end(const Source *source, uint32_t line)
{
    size_t start = source->line_starts.items[line - 1];
    size_t end = line < source->line_starts.count ? source->line_starts.items[line] : source->length;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r'))
        end--;
    return end;
}

/* The first boundary between characters from `offset` on. A character has at most three bytes after its first. */
static size_t next_boundary(const char *text, size_t offset, size_t limit)
{
    for (int i = 0; i < 3 && offset < limit && !utf8_starts_character(text[offset]); i++)
        offset++;
    return offset;
}

Excerpt excerpt_of(Arena *arena, Span span)
{
    const char *text = span.source->text;
    uint32_t line = span_line(span);
    size_t first = span.source->line_starts.items[line - 1];
    size_t last = line_end(span.source, line);
    size_t start = clamp(span.start, first, last);
    size_t shown_first = start - first > BYTES_BEFORE ? next_boundary(text, start - BYTES_BEFORE, start) : first;
    size_t shown_last = last - start > BYTES_AFTER ? next_boundary(text, start + BYTES_AFTER, last) : last;
    size_t end = clamp(span.end, start, shown_last);

    Display display = {.text.arena = arena};
    append_ascii(&display, shown_first > first ? "..." : "");
    append_range(&display, text, shown_first, start);
    size_t caret = display.width;
    append_range(&display, text, start, end);
    Text marker = {.arena = arena};
    text_printf(&marker, "%*s^", (int)caret, "");
    for (size_t column = caret + 1; column < display.width; column++)
        text_append(&marker, "~");
    append_range(&display, text, end, shown_last);
    append_ascii(&display, shown_last < last ? "..." : "");
    return (Excerpt){text_string(&display.text), text_string(&marker)};
}
