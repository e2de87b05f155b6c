/* What the fast path's files share: the window as they see it. */
#ifndef PARSE_VIEW_H
#define PARSE_VIEW_H

#include "parse/parser.h"

#define INLINE static inline __attribute__((always_inline))

/* Copies of the window's fields, which stay in registers. */
typedef struct {
    const char *text;
    const uint64_t *space, *comment, *lead, *stop;
    size_t limit;
    Forms *forms;
} View;

INLINE View view_of(const Parser *p)
{
    const Window *w = &p->lex.in;
    return (View){w->text,      w->maps.space, w->maps.comment, w->maps.lead,
                  w->maps.stop, w->limit,      p->forms};
}

INLINE size_t next_stop(View v, size_t at)
{
    uint64_t bits = bits_at(v.stop, at);
    return LIKELY(bits) ? at + (unsigned)__builtin_ctzll(bits)
                        : bits_next(v.stop, at + BITS_VALID, v.limit, 0);
}

INLINE bool is_known(View v, size_t at, size_t len)
{
    return LIKELY(len - 1 < FORM_LEN_MAX) && forms_has(v.forms, form_key(v.text + at, len));
}

/* Goes on from a stop, past vectors and known special registers. Returns the ";", or 0. */
INLINE size_t finish_operands(View v, size_t at)
{
    for (bool in_vector = false; at < v.limit; at = next_stop(v, at + 1)) {
        char c = v.text[at];
        size_t len = 1;
        while (c == '%' && len <= FORM_LEN_MAX && is_word(v.text[at + len]))
            len++;
        if (c == ';')
            return in_vector ? 0 : at;
        if (c == (in_vector ? '}' : '{'))
            in_vector = !in_vector;
        else if (c != '|' && (c != '%' || !is_known(v, at, len)))
            return 0;
    }
    return 0;
}

/* usual.c: returns the end of the run of usual statements that starts at `pos`. */
size_t pass_usual(Parser *p, size_t pos);

#endif
