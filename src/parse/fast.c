/*
 * The fast path, which takes nearly all of a module: statements that are spelt as compilers spell
 * them and hold nothing new. It only ever passes over text or declines to; whatever it declines,
 * the parser reads in the ordinary way.
 *
 * A statement's end is searched for from its start, not from its opcode, so that the look-up is
 * off the chain of dependent loads and the processor overlaps several statements.
 */
#include "parse/grammar.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define INLINE static inline __attribute__((always_inline))

/* Copies of the window's fields, which stay in registers. */
typedef struct {
    const char *text;
    const uint64_t *space, *lead, *stop;
    size_t limit;
    Forms *forms;
} View;

INLINE size_t skip_space(View v, size_t at)
{
    return at + bits_first(~bits_at(v.space, at));
}

INLINE size_t next_stop(View v, size_t at)
{
    uint64_t bits = bits_at(v.stop, at);
    return LIKELY(bits) ? at + (unsigned)__builtin_ctzll(bits)
                        : bits_next(v.stop, at + BITS_VALID, v.limit, 0);
}

INLINE bool is_known(View v, size_t at, size_t len)
{
    return LIKELY(len - 1 < FORM_LEN_MAX) && *forms_slot(v.forms, form_key(v.text + at, len));
}

/* More modifiers, perhaps after a comment; or a colon, which makes the word before it a label. */
INLINE bool continues_opcode(char c)
{
    static const bool continues[256] = {['.'] = true, ['/'] = true, [':'] = true};
    return continues[(unsigned char)c];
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

/* These return the end of what they pass over, or 0. */
INLINE size_t pass_label(View v, size_t at)
{
    size_t end = at + bits_first(bits_at(v.space, at) | bits_at(v.stop, at) >> 1 << 1) - 1;
    /* A directive may need to know that it has a label. */
    bool plain = end > at + 1 && v.text[end] == ':' && end < v.limit && is_word(v.text[end - 1]);
    return plain && v.text[skip_space(v, end + 1)] >= '$' &&
                   !continues_opcode(v.text[skip_space(v, end + 1)])
               ? end + 1
               : 0;
}

INLINE size_t pass_decimal(View v, size_t at)
{
    size_t start = skip_space(v, at), end = start;
    while (is_digit(v.text[end]))
        end++;
    return start > at && end > start && (v.text[start] != '0' || end == start + 1) && end < v.limit
               ? end
               : 0;
}

INLINE size_t pass_position(View v, size_t at)
{
    for (int i = 0; i < 3 && at; i++)
        at = pass_decimal(v, at);
    return at;
}

INLINE size_t pass_text(View v, size_t at, Str text)
{
    return at && memcmp(v.text + at, text.ptr, text.len) == 0 ? at + text.len : 0;
}

INLINE size_t pass_loc(View v, size_t at, bool inlining)
{
    at = pass_position(v, pass_text(v, at, STR(".loc")));
    size_t label = pass_text(v, at, STR(", function_name $"));
    if (label && inlining && is_word(v.text[label])) {
        while (is_word(v.text[label]))
            label++;
        return label < v.limit ? pass_position(v, pass_text(v, label, STR(", inlined_at"))) : 0;
    }
    /* A comma could still follow, after a comment or a great deal of space. */
    char next = v.text[skip_space(v, at)];
    return at && skip_space(v, at) > at && next >= '$' && next != ',' && next != '/' ? at : 0;
}

/* NAME or NAME<N>. The reserved words are long, and start with one of three letters. */
INLINE size_t pass_variable(View v, size_t at, bool names)
{
    char first = v.text[at];
    size_t end = at + 1;
    while (is_word(v.text[end]))
        end++;
    bool letter = (first | 32) >= 'a' && (first | 32) <= 'z';
    bool reserved =
        end - at >= sizeof "WARP_SZ" - 1 && (first == 'W' || first == 'f' || first == 'i');
    if (letter ? names || reserved : (first != '%' && (first != '_' || names)) || end == at + 1)
        return 0;
    if (v.text[end] != '<')
        return end;
    size_t digits = ++end;
    while (is_digit(v.text[end]))
        end++;
    return end > digits && v.text[digits] != '0' && v.text[end] == '>' ? end + 1 : 0;
}

/* As in ".reg .b32 %r<9>;" and ".param .b64 param0;", where the first two words are known. */
INLINE size_t pass_declaration(View v, size_t at, bool names)
{
    size_t type = skip_space(v, at + bits_first(bits_at(v.space, at)));
    size_t end = type + bits_first(bits_at(v.space, type));
    if (!is_known(v, at, end - at))
        return 0;
    do
        end = pass_variable(v, skip_space(v, end + 1), names);
    while (end && end < v.limit && v.text[end] == ',');
    return end && end < v.limit && v.text[end] == ';' ? end + 1 : 0;
}

/* One with no operands, a long opcode, or operands that decide what it needs. */
static size_t pass_instruction(const View *view, size_t pos)
{
    View v = *view;
    size_t at = bits_next(v.lead, pos, v.limit, UINT64_MAX), stop = next_stop(v, pos);
    if (stop == at)
        stop = next_stop(v, at + 1);
    if (stop <= at || stop >= v.limit)
        return 0;
    size_t operands = bits_next(v.space, at, stop, 0), end = finish_operands(v, stop);
    if (!end || v.text[at] < 'a' ||
        continues_opcode(v.text[bits_next(v.space, operands, end, UINT64_MAX)]))
        return 0;
    Str opcode = {v.text + at, operands - at};
    bool known =
        *forms_slot(v.forms, form_key_of(opcode)) ||
        *forms_slot(v.forms, form_key_with(opcode, (Str){v.text + operands, end - operands}));
    return known ? end + 1 : 0;
}

/* Comments and braces, which come in runs around inline assembly; going by bytes predicts well. */
INLINE size_t pass_framing(Parser *p, View v, size_t at)
{
    const Bitmaps *maps = &p->lex.in.maps;
    size_t end = 0;
    for (; at < v.limit; at++) {
        const char *c = v.text + at;
        if (c[0] == '\n' || c[0] == '\t')
            continue;
        if (c[0] == '/' && c[1] == '/' && !maps->odd) {
            at += 2;
            if (c[2] != '\n')
                at = bits_next(maps->newline, at, v.limit, 0);
            end = at < v.limit ? at : end;
        } else if (!maps->names && (c[0] == '{' || (c[0] == '}' && p->depth > 1))) {
            p->depth += c[0] == '{' ? 1 : -1U;
            end = at + 1;
        } else {
            break;
        }
    }
    return end;
}

/* Anything but the usual instruction. */
INLINE size_t pass_other(Parser *p, View v, size_t pos)
{
    const Bitmaps *maps = &p->lex.in.maps;
    size_t at = skip_space(v, pos);
    const char *c = v.text + at;
    if (at >= v.limit)
        return 0;
    if ((c[0] >= 'a' && c[0] <= 'z') || c[0] == '@')
        return pass_instruction(&(View){v.text, v.space, v.lead, v.stop, v.limit, v.forms}, at);
    if (c[0] == '$')
        return pass_label(v, at);
    if (c[0] == '.')
        return p->seen_loc && c[1] == 'l' ? pass_loc(v, at, p->seen_inlining)
                                          : pass_declaration(v, at, maps->names);
    return pass_framing(p, v, at);
}

/*
 * Finds the opcode of the statement at `pos`, past any label and guard, from one load of the
 * bitmap. Returns its length, or 0 if the statement is not a plain instruction that starts soon
 * enough for that.
 */
INLINE size_t find_opcode(View v, size_t pos, size_t *at)
{
    /* A clear bit and then a set one end every search. */
    const uint64_t top = (uint64_t)1 << BITS_VALID;
    uint64_t lead = (bits_at(v.lead, pos) & (top - 1)) | top << 1;
    size_t skipped = (unsigned)__builtin_ctzll(~lead),
           len = (unsigned)__builtin_ctzll(lead >>= skipped);
    size_t next = skipped + len + (unsigned)__builtin_ctzll(~(lead >> len));
    *at = pos + skipped;
    return next < BITS_VALID && !continues_opcode(v.text[pos + next]) ? len : 0;
}

/* Returns whether it stopped after an opcode, rather than between statements. */
INLINE bool skim_window(Parser *p, const bool names)
{
    Window *w = &p->lex.in;
    const View v = {w->text, w->maps.space, w->maps.lead, w->maps.stop, w->limit, p->forms};
    size_t pos = w->pos;
    while (pos < v.limit) {
        size_t at, len = find_opcode(v, pos, &at), end = next_stop(v, pos);
        if (names && end == at) /* the opcode is a name too */
            end = next_stop(v, at + 1);
        if (LIKELY(at + len <= end) && LIKELY(end < v.limit) && LIKELY(is_known(v, at, len))) {
            if (!LIKELY(v.text[end] == ';') && !(end = finish_operands(v, end))) {
                w->pos = at + len;
                return true;
            }
            pos = end + 1;
        } else if ((end = pass_other(p, v, pos))) {
            pos = end;
        } else {
            break;
        }
    }
    w->pos = pos;
    return false;
}

SCAN_WIDE static bool skim_wide(Parser *p)
{
    return p->lex.in.maps.names ? skim_window(p, true) : skim_window(p, false);
}

static bool skim_narrow(Parser *p)
{
    return skim_window(p, p->lex.in.maps.names);
}

void skim_statements(Parser *p)
{
    while (scan_is_wide(p->lex.in.scan) ? skim_wide(p) : skim_narrow(p))
        skim_operands(p);
}
