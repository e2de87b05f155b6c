/* Borrowed runs of bytes, and other small things that every stage needs. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF(string, first) __attribute__((format(printf, string, first)))

/* Not NUL-terminated unless its maker says so. */
typedef struct {
    const char *ptr;
    size_t len;
} Str;

/* Offsets in an input; `to` is the first that is not in it. */
typedef struct {
    uint64_t from, to;
} Span;

#define STR(literal) ((Str){literal, sizeof(literal) - 1})
/* The arguments of "%.*s". */
#define STR_ARG(s) (int)(s).len, (s).ptr

static inline Str str_of(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str s, const char *text)
{
    return str_equal(s, str_of(text));
}

static inline bool str_starts(Str s, const char *prefix)
{
    size_t len = strlen(prefix);
    return s.len >= len && memcmp(s.ptr, prefix, len) == 0;
}

static inline bool str_ends(Str s, const char *suffix)
{
    size_t len = strlen(suffix);
    return s.len >= len && memcmp(s.ptr + s.len - len, suffix, len) == 0;
}

static inline Str str_after(Str s, size_t count)
{
    return (Str){s.ptr + count, s.len - count};
}

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* For qsort: negative if `a` is the smaller. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline int compare_reals(double a, double b)
{
    return (a > b) - (a < b);
}

static inline Str str_first(Str s, size_t count)
{
    return (Str){s.ptr, min_size(s.len, count)};
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Where `needle` first occurs in `s`, or NULL. */
const char *str_find(Str s, const char *needle);
/* What follows the first `needle` in `s`; its `ptr` is NULL if there is none. */
Str str_past(Str s, const char *needle);
/* Removes the text up to the first `separator`, and the separator, from `*s`; returns the text. */
Str str_cut(Str *s, char separator);
Str str_trim(Str s);
size_t count_byte(Str s, char c);
/* The decimal number that `s` starts with; 0 if there is none, or it is too large. */
uint64_t str_leading_uint(Str s);
/* Reads all of `s` as a decimal number. */
bool str_to_uint(Str s, uint64_t *value);

/* The best spelling so far for a word that a user got wrong. Start with only `word` set. */
typedef struct {
    Str word;
    const char *best; /* NULL until a candidate comes close enough to be a likely typo */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);

#endif
