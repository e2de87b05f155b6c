#include "base/str.h"

#include <ctype.h>

const char *str_find(Str s, const char *needle)
{
    return s.len ? memmem(s.ptr, s.len, needle, strlen(needle)) : NULL;
}

Str str_past(Str s, const char *needle)
{
    const char *at = str_find(s, needle);
    return at ? str_after(s, (size_t)(at - s.ptr) + strlen(needle)) : (Str){0};
}

Str str_cut(Str *s, char separator)
{
    const char *at = s->len ? memchr(s->ptr, separator, s->len) : NULL;
    Str head = {s->ptr, at ? (size_t)(at - s->ptr) : s->len};
    if (s->len)
        *s = str_after(*s, head.len + (at != NULL));
    return head;
}

Str str_trim(Str s)
{
    while (s.len && isspace((unsigned char)s.ptr[0]))
        s = str_after(s, 1);
    while (s.len && isspace((unsigned char)s.ptr[s.len - 1]))
        s.len--;
    return s;
}

size_t count_byte(Str s, char c)
{
    enum { STEP = 128 }; /* a fixed count that fits a byte, which compilers turn into vector code */
    size_t count = 0;
    for (; s.len >= STEP; s = str_after(s, STEP)) {
        uint8_t some = 0;
        for (size_t i = 0; i < STEP; i++)
            some = (uint8_t)(some + (s.ptr[i] == c));
        count += some;
    }
    for (size_t i = 0; i < s.len; i++)
        count += s.ptr[i] == c;
    return count;
}

bool str_to_uint(Str s, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < s.len; i++) {
        if (!is_digit(s.ptr[i]) || *value > (UINT64_MAX - 9) / 10)
            return false;
        *value = *value * 10 + (uint64_t)(s.ptr[i] - '0');
    }
    return s.len > 0;
}

uint64_t str_leading_uint(Str s)
{
    size_t len = 0;
    while (len < s.len && is_digit(s.ptr[len]))
        len++;
    uint64_t number;
    return str_to_uint(str_first(s, len), &number) ? number : 0;
}

enum { COMPARED_MAX = 96 };

/* Levenshtein distance over COMPARED_MAX bytes from the first difference, ignoring letter case. */
static size_t distance(Str a, Str b)
{
    size_t row[COMPARED_MAX + 1];
    while (a.len && b.len && a.ptr[0] == b.ptr[0]) {
        a = str_after(a, 1);
        b = str_after(b, 1);
    }
    a = str_first(a, COMPARED_MAX);
    b = str_first(b, COMPARED_MAX);
    for (size_t j = 0; j <= b.len; j++)
        row[j] = j;
    for (size_t i = 0; i < a.len; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.len; j++) {
            bool differ = tolower((unsigned char)a.ptr[i]) != tolower((unsigned char)b.ptr[j]);
            size_t cost = min_size(diagonal + differ, min_size(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = cost;
        }
    }
    return row[b.len];
}

void nearest_offer(Nearest *nearest, const char *candidate)
{
    size_t d = distance(nearest->word, str_of(candidate));
    size_t tolerance = min_size(nearest->word.len, COMPARED_MAX) / 3 + 1;
    if (nearest->best ? d < nearest->distance : d <= tolerance) {
        nearest->best = candidate;
        nearest->distance = d;
    }
}
