/* What lies between tokens: white space, comments, line markers and stray bytes. */
#include "parse/lex.h"

enum { CTRL_Z = 0x1a };

/* Moves to `end` through part of a comment. Returns false if it stops short, at a NUL. */
static bool skip_comment_text(Lexer *lex, size_t end, bool *warned)
{
    Window *w = &lex->in;
    const char *odd;
    while (w->maps.odd && w->pos < end && (odd = find_odd((Str){w->text + w->pos, end - w->pos}))) {
        w->pos = (size_t)(odd - w->text);
        if (!*odd)
            return false;
        if (lex->non_ascii.notify)
            lex->non_ascii.notify(lex->non_ascii.context, window_offset(w));
        else if (!*warned)
            diagnose_at(w, RULE_NON_ASCII, window_offset(w),
                        "non-ASCII text in a comment, which ptxas 12.9 and 13.0 refuse");
        *warned = true;
        w->pos++;
    }
    w->pos = max_size(w->pos, end);
    return true;
}

void lex_skip_line(Lexer *lex)
{
    Window *w = &lex->in;
    bool warned = false;
    size_t end;
    do
        end = bits_next(w->maps.newline, w->pos, w->limit, 0);
    while (skip_comment_text(lex, end, &warned) && end == w->limit && window_slide(w));
}

/* Finds `marker` where it starts before the limit. */
static size_t find_marker(const Window *w, const char *marker)
{
    const char *at = str_find((Str){w->text + w->pos, w->len - w->pos}, marker);
    return at ? min_size((size_t)(at - w->text), w->limit) : w->limit;
}

bool lex_skip_past(Lexer *lex, const char *marker)
{
    Window *w = &lex->in;
    do {
        size_t at = find_marker(w, marker);
        w->pos = max_size(w->pos, at);
        if (at < w->limit) {
            w->pos += strlen(marker);
            return true;
        }
    } while (window_slide(w));
    return false;
}

/* NULs that only white space follows are padding, which can be dropped. Others hide text. */
static void skip_nuls(Lexer *lex)
{
    Window *w = &lex->in;
    size_t end, rest;
    do {
        for (end = w->pos; end < w->limit && !w->text[end];)
            end++;
        rest = min_size(spaces_end(w->text, end), w->limit);
    } while (rest == w->limit && window_slide(w));
    if (rest == w->len)
        lex->padding = (Span){window_offset(w), w->base + end};
    else
        with_help(
            diagnose_at(w, RULE_STRAY_BYTES, window_offset(w), "a NUL byte inside the module"),
            "remove it: ptxas 13 refuses it, and ptxas 12 silently ignores all that follows");
    w->pos = end;
}

static void skip_block_comment(Lexer *lex)
{
    Window *w = &lex->in;
    uint64_t start = window_offset(w);
    Place opened = {0}; /* kept only if the start is about to leave the window */
    bool warned = false, closed = false;
    for (w->pos += 2; !closed;) {
        size_t end = find_marker(w, "*/");
        if (!opened.file && (end == w->limit || w->maps.odd))
            opened = window_keep_place(w, start, w->scope);
        if (!skip_comment_text(lex, end, &warned))
            skip_nuls(lex);
        else if (end < w->limit)
            closed = true;
        else if (!window_slide(w))
            break;
    }
    if (closed)
        w->pos += 2;
    else if (!w->stopped)
        with_help(diagnose(w->findings, RULE_SYNTAX, opened, "this comment is never closed"),
                  "end it with */");
    w->stopped |= !closed;
    place_release(&opened);
}

static Str skip_while(Str s, const char *set)
{
    while (s.len && s.ptr[0] && strchr(set, s.ptr[0]))
        s = str_after(s, 1);
    return s;
}

/* marker := "#" ["line"] NUMBER STRING {DIGIT}, up to the end of the line */
static bool is_line_marker(Str line)
{
    Str s = skip_while(str_after(line, 1), " \t");
    s = skip_while(str_starts(s, "line") ? str_after(s, 4) : s, " \t");
    Str blank = skip_while(s, "0123456789"), name = skip_while(blank, " \t");
    if (blank.len == s.len || name.len == blank.len || !str_starts(name, "\""))
        return false;
    s = str_after(name, 1);
    if (!memchr(s.ptr, '"', s.len))
        return false;
    str_cut(&s, '"');
    for (size_t i = 1; i < s.len; i++)
        if (is_digit(s.ptr[i - 1]) && is_digit(s.ptr[i]))
            return false;
    return skip_while(s, "0123456789 \t\r").len == 0;
}

static void skip_line_marker(Lexer *lex)
{
    Window *w = &lex->in;
    size_t end;
    do
        end = bits_next(w->maps.newline, w->pos, w->limit, 0);
    while (end == w->limit && window_slide(w));
    Str line = {w->text + w->pos, end - w->pos};
    if (str_starts(line, "#error ptxpost"))
        with_help(diagnose_at(w, RULE_SYNTAX, window_offset(w),
                              "this is the output of a failed ptxpost run"),
                  "correct what that run reported, and make the file again");
    else if (end == w->len || !is_line_marker(line))
        with_help(
            diagnose_at(w, RULE_SYNTAX, window_offset(w), "PTX has no preprocessor"),
            "only line markers, #line N \"file\", may start with #; run cpp on the file first");
    w->pos = end;
}

static bool is_stray(char c)
{
    return c == '\\' || c == 0x7f || (c & 0x80) ||
           (c > 0 && c < ' ' && (c < '\t' || c > '\r' || c == '\v'));
}

static void skip_stray(Window *w)
{
    unsigned char c = (unsigned char)w->text[w->pos];
    if (c == '\\')
        diagnose_at(w, RULE_SYNTAX, window_offset(w),
                    "a backslash; PTX has no escapes and no line continuation");
    else
        diagnose_at(w, RULE_STRAY_BYTES, window_offset(w), "%s (byte 0x%02x) outside a comment",
                    c & 0x80 ? "non-ASCII text" : "a control character", c);
    do
        while (w->pos < w->limit && is_stray(w->text[w->pos]))
            w->pos++;
    while (w->pos == w->limit && window_slide(w));
}

/* Skips one thing that is not a token and not plain white space; false if there is none. */
static bool skip_unusual(Lexer *lex)
{
    Window *w = &lex->in;
    const char *c = w->text + w->pos;
    if (c[0] == '/' && c[1] == '/')
        lex_skip_line(lex);
    else if (c[0] == '/' && c[1] == '*')
        skip_block_comment(lex);
    else if (c[0] == '#')
        skip_line_marker(lex);
    else if (c[0] == '\f' || c[0] == CTRL_Z)
        w->pos++;
    else if (c[0] == '\0')
        skip_nuls(lex);
    else if (is_stray(c[0]))
        skip_stray(w);
    else
        return false;
    return true;
}

NOINLINE static int skip_any_blanks(Lexer *lex)
{
    Window *w = &lex->in;
    for (;;) {
        size_t at = spaces_end(w->text, w->pos);
        if (at >= w->limit) {
            w->pos = max_size(w->pos, w->limit);
            if (!window_slide(w))
                return TOKEN_END;
            continue;
        }
        w->pos = at;
        unsigned char c = (unsigned char)w->text[at];
        if (starts_token((char)c) || !skip_unusual(lex))
            return c;
    }
}

int lex_skip_blanks(Lexer *lex)
{
    Window *w = &lex->in;
    if (!window_comments_are_right(w) || !lex_move_to_token(lex))
        return skip_any_blanks(lex);
    return (unsigned char)w->text[w->pos];
}
