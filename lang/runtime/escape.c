/* escape.c: writes a string as a literal that reads back as the same bytes. */
#include "lang/runtime/runtime.h"

#include <ctype.h>
#include <string.h>

static bool is_printable(int32_t code)
{
    static const int32_t changes[] = {
#include "lang/runtime/printable.def"
    };
    size_t low = 0;
    size_t high = sizeof changes / sizeof *changes;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if (changes[middle] <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return low % 2 == 1;
}

static void write_code(int64_t stream, const char *prefix, int32_t code, int64_t digits)
{
    mini_write_text(stream, prefix);
    mini_write_hex(stream, (uint64_t)code, digits);
}

/* An escape takes its longest form where the next character could pass for one more of its digits. */
static void write_character(int64_t stream, const char *bytes, MiniCharacter character)
{
    static const char special[] = "\a\b\t\n\v\f\r\033\"$\\";
    static const char letters[] = "abtnvfre\"$\\";
    int32_t code = character.code;
    unsigned char next = (unsigned char)bytes[character.size];
    const char *found = code > 0 && code < 0x80 ? strchr(special, code) : NULL;

    if (found) {
        mini_write_bytes(stream, (char[]){'\\', letters[found - special]}, 2);
    } else if (is_printable(code)) {
        mini_write_bytes(stream, bytes, (size_t)character.size);
    } else if (code == 0 && (next < '0' || next > '7')) {
        mini_write_text(stream, "\\0");
    } else if (code > 0xffff) {
        write_code(stream, "\\U", code, isxdigit(next) ? 8 : 4);
    } else if (code >= 0x80) {
        write_code(stream, "\\u", code, isxdigit(next) ? 4 : 2);
    } else {
        for (int64_t i = 0; i < character.size; i++)
            write_code(stream, "\\x", (unsigned char)bytes[i], 2);
    }
}

void mini_write_quoted(int64_t stream, const MiniString *string)
{
    mini_write_text(stream, "\"");
    for (int64_t offset = 0; offset < string->length;) {
        MiniCharacter character = mini_character_at(string, offset);
        write_character(stream, string->bytes + offset, character);
        offset += character.size;
    }
    mini_write_text(stream, "\"");
}
