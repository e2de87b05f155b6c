/*
 * The fast path, which takes nearly all of a module: statements that are spelt as compilers spell
 * them and hold nothing new. It only ever passes over text or declines to; whatever it declines,
 * the parser reads in the ordinary way. The most usual statements are left to usual.c.
 */
#include "parse/grammar.h"
#include "parse/view.h"

INLINE size_t skip_space(View v, size_t at)
{
    return at + bits_first(~bits_at(v.space, at));
}

/* Space and comments. */
INLINE size_t skip_blank(View v, size_t at)
{
    return bits_next_of(v.space, v.comment, at, v.limit, UINT64_MAX);
}

/* More modifiers, perhaps after a comment; or a colon, which makes the word before it a label. */
INLINE bool continues_opcode(char c)
{
    static const bool continues[256] = {['.'] = true, ['/'] = true, [':'] = true};
    return continues[(unsigned char)c];
}

/* These return the end of what they pass over, or 0. */
INLINE size_t pass_label(View v, size_t at)
{
    uint64_t after = bits_at(v.space, at) | bits_at(v.comment, at) | bits_at(v.stop, at) >> 1 << 1;
    size_t end = at + bits_first(after) - 1;
    if (end <= at + 1 || v.text[end] != ':' || !is_word(v.text[end - 1]))
        return 0;
    /* .branchtargets, .callprototype and .calltargets need to know that they have a label. */
    size_t next = skip_blank(v, end + 1);
    const char *c = v.text + next;
    return next < v.limit && c[0] >= '$' && (c[0] == '.' ? c[1] > 'c' : !continues_opcode(c[0]))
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

/* So that the next statement which starts like this one is a usual one. */
static void learn_opening(View v, size_t at, size_t len, size_t operands)
{
    size_t seen = bits_next(v.lead, at, at + FORM_LEN_MAX, 0) - at;
    bool bare = v.text[at + len] == ';';
    if (seen <= OPENING_LEN_MAX && seen == len + bare && operands < at + seen + 3)
        forms_add(v.forms, form_key_opening(v.text + at, seen));
}

/*
 * One with a new opening, a long opcode, or operands that decide what it needs.
 * If only the operands are new, it sets `*unfinished` and returns their start.
 */
INLINE size_t pass_instruction(View v, size_t pos, bool *unfinished)
{
    size_t at = bits_next(v.lead, pos, v.limit, UINT64_MAX), stop = next_stop(v, pos);
    if (stop == at)
        stop = next_stop(v, at + 1);
    if (stop <= at || stop >= v.limit)
        return 0;
    Str opcode = {v.text + at, bits_next(v.space, at, stop, 0) - at};
    size_t after = at + opcode.len, operands = bits_next(v.space, after, stop, UINT64_MAX);
    if (v.text[at] < 'a' || continues_opcode(v.text[operands]))
        return 0;
    size_t end = finish_operands(v, stop);
    if (forms_has(v.forms, form_key_of(opcode))) {
        learn_opening(v, at, opcode.len, operands);
        *unfinished = !end;
        return end ? end + 1 : after;
    }
    return end && forms_has(v.forms, form_key_with(opcode, (Str){v.text + after, end - after}))
               ? end + 1
               : 0;
}

INLINE size_t pass_other(Parser *p, size_t pos, bool *unfinished)
{
    const View v = view_of(p);
    size_t at = skip_blank(v, pos);
    const char *c = v.text + at;
    if (at >= v.limit || !starts_token((unsigned char)c[0]))
        return 0;
    if (c[0] == '.')
        return p->seen_loc && c[1] == 'l' ? pass_loc(v, at, p->seen_inlining)
                                          : pass_declaration(v, at, p->lex.in.maps.names);
    if (at > pos + BITS_VALID / 4)
        return at; /* the blanks may have been all that was unusual */
    if ((c[0] >= 'a' && c[0] <= 'z') || c[0] == '@')
        return pass_instruction(v, at, unfinished);
    return c[0] == '$' ? pass_label(v, at) : 0;
}

/* Returns whether it stopped after an opcode, rather than between statements. */
INLINE bool skim_window(Parser *p)
{
    Window *w = &p->lex.in;
    bool unfinished = false;
    for (size_t end;
         !unfinished && (end = pass_other(p, w->pos = pass_usual(p, w->pos), &unfinished));)
        w->pos = end;
    return unfinished;
}

SCAN_WIDE static bool skim_wide(Parser *p)
{
    return skim_window(p);
}

/* After a string or a block comment that holds "//", the scanner takes code for a comment. */
static bool comments_are_right(const Window *w)
{
    size_t at = bits_next(w->maps.space, w->pos, w->limit, UINT64_MAX);
    return !(bits_at(w->maps.comment, at) & 1) || (w->text[at] == '/' && w->text[at + 1] == '/');
}

void skim_statements(Parser *p)
{
    const Window *w = &p->lex.in;
    while (comments_are_right(w) && (w->scan->wide ? skim_wide(p) : skim_window(p)))
        skim_operands(p);
}
