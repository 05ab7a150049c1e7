#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "lang/base/diag.h"
#include "lang/base/excerpt.h"

static Arena arena;

/* The first occurrence of `part` in a source that holds `text`. */
static Span span_of(const char *text, const char *part)
{
    const Source *source = source_new(&arena, "a.mini", text, strlen(text), false);
    uint32_t start = (uint32_t)(strstr(text, part) - text);
    return (Span){source, start, start + (uint32_t)strlen(part)};
}

static const char *printed(Diagnostics *diags, bool colour)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    diag_print(diags, out, colour);
    fclose(out);
    const char *copy = arena_copy(&arena, bytes, size);
    free(bytes);
    return copy;
}

static const struct {
    const char *text, *part, *line, *marker;
} excerpts[] = {
    {"x = foo + 1\n", "foo", "x = foo + 1", "    ^~~"},
    {"a\r\nb = c\r\nd\r\n", "c", "b = c", "    ^"},
    {"\tx\t= y", "y", "    x   = y", "          ^"},
    {"Δt = \"世界\" * z", "z", "Δt = \"世界\" * z", "              ^"},
    {"e\xcc\x81 = 世界", "世界", "e\xcc\x81 = 世界", "    ^~~~"},
    {"\033[2J \xff q", "q", "\\x1b[2J \\xff q", "             ^"},
    {"\xe2\x80\x8f q", "q", "\\u200f q", "       ^"},
    {"if a\n  b\nend\n", "a\n  b", "if a", "   ^"},
    {"f(\n", "\n", "f(", "  ^"},
    {"", "", "", "^"},
};

START_TEST(marker_lies_under_the_span)
{
    Excerpt excerpt = excerpt_of(&arena, span_of(excerpts[_i].text, excerpts[_i].part));
    ck_assert_str_eq(excerpt.line, excerpts[_i].line);
    ck_assert_str_eq(excerpt.marker, excerpts[_i].marker);
}
END_TEST

START_TEST(long_line_is_clipped_around_the_span)
{
    Excerpt excerpt = excerpt_of(&arena, span_of(arena_printf(&arena, "%05000d x %05000d", 0, 0), "x"));
    ck_assert_str_eq(excerpt.line, arena_printf(&arena, "...%0119d x %0118d...", 0, 0));
    ck_assert_int_eq(excerpt.line[strlen(excerpt.marker) - 1], 'x');
}
END_TEST

START_TEST(errors_are_sorted_and_distinct)
{
    Diagnostics diags = {.arena = &arena};
    diag_error(&diags, span_of("a\nb\n", "b"), "second");
    diag_error(&diags, span_of("a\nb\n", "b"), "also %s", "second");
    diag_error(&diags, span_of("a\nb\n", "a"), "first");
    diag_error(&diags, span_of("a\nb\n", "b"), "second");
    ck_assert_str_eq(printed(&diags, false), "a.mini:1:1: error: first\n    a\n    ^\n"
                                             "a.mini:2:1: error: second\n    b\n    ^\n"
                                             "a.mini:2:1: error: also second\n    b\n    ^\n");
}
END_TEST

START_TEST(note_without_a_place_borrows_its_errors)
{
    Diagnostics diags = {.arena = &arena};
    Diag *error = diag_error(&diags, span_of("a\né b\n", "b"), "bell \a");
    diag_note(&diags, error, (Span){0}, "hint");
    diag_note(&diags, error, span_of("a\né b\n", "a"), "here");
    ck_assert_str_eq(printed(&diags, false), "a.mini:2:3: error: bell \\x07\n    é b\n      ^\n"
                                             "a.mini:2:3: note: hint\n"
                                             "a.mini:1:1: note: here\n    a\n    ^\n");
    ck_assert_ptr_nonnull(strstr(printed(&diags, true), "\033[31merror:"));
}
END_TEST

START_TEST(flood_of_errors_is_cut_short)
{
    Diagnostics diags = {.arena = &arena};
    for (int i = 1; i <= 150; i++)
        diag_error(&diags, span_of("a", "a"), "number %d", i);
    ck_assert_ptr_nonnull(strstr(printed(&diags, false), "100\n    a\n    ^\nminic: showing the first 100 of 150"));
}
END_TEST

Suite *diag_suite(void)
{
    TCase *cases = tcase_create("diag");
    tcase_add_loop_test(cases, marker_lies_under_the_span, 0, COUNT_OF(excerpts));
    tcase_add_test(cases, long_line_is_clipped_around_the_span);
    tcase_add_test(cases, errors_are_sorted_and_distinct);
    tcase_add_test(cases, note_without_a_place_borrows_its_errors);
    tcase_add_test(cases, flood_of_errors_is_cut_short);
    Suite *suite = suite_create("diag");
    suite_add_tcase(suite, cases);
    return suite;
}
