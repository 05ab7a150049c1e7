#include "frontend/syntax/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "frontend/syntax/literals.h"

/* The fewest digits that read back as the same number: plain from 0.0001 up to a million, else with an exponent. */
static void append_float(Text *text, double value, bool is_single)
{
    char digits[sizeof "1.7976931348623157e+308"];
    for (int decimals = 0; decimals <= 16; decimals++) {
        snprintf(digits, sizeof digits, "%.*e", decimals, fabs(value));
        if ((is_single ? strtof(digits, NULL) : strtod(digits, NULL)) == fabs(value))
            break;
    }
    char *mark = strchr(digits, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    int decimals = digits[1] == '.' ? (int)(mark - digits) - 2 : 0;
    text_append(text, signbit(value) ? "-" : "");
    if (-4 <= exponent && exponent <= 5)
        text_printf(text, "%.*f%s", decimals > exponent ? decimals - exponent : 1, strtod(digits, NULL),
                    is_single ? "f0" : "");
    else
        text_printf(text, "%.*s%s%c%d", (int)(mark - digits), digits, decimals ? "" : ".0", is_single ? 'f' : 'e',
                    exponent);
}

void spelling_append_number(Text *text, const Ast *number)
{
    if (number->kind == AST_BOOL)
        text_append(text, number->literal.bits ? "true" : "false");
    else if (number->kind == AST_FLOAT)
        append_float(text, literal_float_value(number), number->literal.width == 32);
    else if (number->literal.is_unsigned)
        text_printf(text, "0x%0*" PRIx64, (int)number->literal.width / 4, number->literal.bits);
    else
        text_printf(text, "%" PRId64, (int64_t)number->literal.bits);
}

bool spelling_append_escaped(Text *text, const char *bytes, size_t length, char quote)
{
    static const char controls[] = "\a\b\t\n\v\f\r\033";
    static const char letters[] = "abtnvfre";
    for (size_t at = 0; at < length;) {
        int32_t character = 0;
        utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)bytes + at, (utf8proc_ssize_t)(length - at), &character);
        if (size < 0)
            return false;
        const char *control = size == 1 && character ? strchr(controls, character) : NULL;
        utf8proc_category_t category = utf8proc_category(character);
        if (control)
            text_printf(text, "\\%c", letters[control - controls]);
        else if (character == 0) /* A short escape must not swallow a digit after it. */
            text_append(text, at + 1 < length && '0' <= bytes[at + 1] && bytes[at + 1] <= '7' ? "\\x00" : "\\0");
        else if (size == 1 && category == UTF8PROC_CATEGORY_CC)
            text_printf(text, "\\x%02x", (unsigned)character);
        else if (character == '\\' || character == quote || (character == '$' && quote == '"'))
            text_printf(text, "\\%c", character);
        else if (UTF8PROC_CATEGORY_LU <= category && category <= UTF8PROC_CATEGORY_ZS)
            text_append_bytes(text, bytes + at, (size_t)size);
        else
            return false;
        at += (size_t)size;
    }
    return true;
}
