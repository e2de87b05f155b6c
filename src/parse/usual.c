/*
 * The inner loop of the fast path: braces, and instructions whose opening has been seen. It calls
 * nothing, and is kept apart so that all it needs stays in registers.
 *
 * A statement's end is searched for from its start, not from its opcode, so that the look-up is
 * off the chain of dependent loads and the processor overlaps several statements.
 */
#include "parse/view.h"

/* One at `at` that leaves the body open, and that no guard from `pos` on applies to. */
INLINE bool pass_brace(View v, size_t pos, size_t at, unsigned *depth)
{
    uint64_t blank = bits_at(v.space, pos) | bits_at(v.comment, pos);
    uint64_t words = ~blank & (((uint64_t)1 << (at - pos)) - 1);
    bool opens = v.text[at] == '{';
    if ((words && v.text[pos + 63 - (unsigned)__builtin_clzll(words)] != ':') || at >= v.limit ||
        (!opens && (v.text[at] != '}' || *depth == 1)))
        return false;
    *depth += opens ? 1 : -1U;
    return true;
}

INLINE size_t pass_run(Parser *p, size_t pos, const bool names)
{
    const View v = view_of(p);
    for (size_t end;; pos = end + 1) {
        uint64_t lead = bits_at(v.lead, pos), later = lead & (lead + 1);
        if (!LIKELY(later))
            return pos;
        /* Where the bits run out the length is wrong, but then no key fits the text. */
        size_t skipped = (unsigned)__builtin_ctzll(lead + 1),
               len = (unsigned)__builtin_ctzll(later) - skipped, at = pos + skipped;
        end = next_stop(v, pos);
        if (!LIKELY((end == at) == names)) { /* with names, an opcode is a stop too */
            if (names || !pass_brace(v, pos, end, &p->depth))
                return pos;
            continue;
        }
        end = names ? next_stop(v, at + 1) : end;
        if (!LIKELY(forms_has(v.forms, form_key_opening(v.text + at, len))))
            return pos;
        if (!LIKELY(end < v.limit && v.text[end] == ';') && !(end = finish_operands(v, end)))
            return pos;
    }
}

SCAN_WIDE static size_t pass_wide(Parser *p, size_t pos)
{
    return pass_run(p, pos, false);
}

SCAN_WIDE static size_t pass_wide_with_names(Parser *p, size_t pos)
{
    return pass_run(p, pos, true);
}

size_t pass_usual(Parser *p, size_t pos)
{
    const Window *w = &p->lex.in;
    if (!w->scan->wide)
        return pass_run(p, pos, w->maps.names);
    return w->maps.names ? pass_wide_with_names(p, pos) : pass_wide(p, pos);
}
