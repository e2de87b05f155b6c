#include "parse/lex.h"

enum { CTRL_Z = 0x1a };

/* The first eight bytes, which tell all but the longest keywords apart. `text` has that many. */
static uint64_t keyword_start(const char *text, size_t len)
{
    uint64_t start;
    memcpy(&start, text, sizeof start);
    return len < sizeof start ? start & (((uint64_t)1 << 8 * len) - 1) : start;
}

/* The slot that holds `word`, or the free one where it would go. */
static inline uint8_t *keyword_slot(Lexer *lex, Str word, uint64_t start)
{
    for (size_t i = (start + word.len) * 0x9e3779b97f4a7c15 >> 54;; i++) {
        uint8_t *slot = &lex->keyword_slots[i % COUNT(lex->keyword_slots)];
        if ((lex->keyword_starts[*slot] == start &&
             (word.len < sizeof start || str_is(word, keyword_name(*slot)))) ||
            !*slot)
            return slot;
    }
}

void lex_open(Lexer *lex, Scope *scope, Source *source, Scanner *scan, Findings *findings)
{
    *lex = (Lexer){.kind = TOKEN_END};
    window_open(&lex->in, scope, source, scan, findings);
    for (Keyword keyword = KW_NONE + 1; keyword < KEYWORD_COUNT; keyword++) {
        Str name = str_of(keyword_name(keyword));
        memcpy(&lex->keyword_starts[keyword], name.ptr, min_size(name.len, sizeof(uint64_t)));
        *keyword_slot(lex, name, lex->keyword_starts[keyword]) = (uint8_t)keyword;
    }
}

static const char *find_odd(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == 0 || (text.ptr[i] & 0x80))
            return text.ptr + i;
    return NULL;
}

static uint64_t offset_of(const Window *w, const char *at)
{
    return w->base + (uint64_t)(at - w->text);
}

/* Moves to `end` through part of a comment. Returns false if it stops short, at a NUL. */
static bool pass_comment_text(Window *w, size_t end, bool *warned)
{
    const char *odd;
    while (w->maps.odd && w->pos < end && (odd = find_odd((Str){w->text + w->pos, end - w->pos}))) {
        w->pos = (size_t)(odd - w->text);
        if (!*odd)
            return false;
        if (!*warned)
            FLAG_AT(w, RULE_NON_ASCII, window_offset(w),
                    "non-ASCII text in a comment, which ptxas 12.9 and 13.0 refuse");
        *warned = true;
        w->pos++;
    }
    w->pos = end > w->pos ? end : w->pos;
    return true;
}

void lex_skip_line(Lexer *lex)
{
    Window *w = &lex->in;
    bool warned = false;
    size_t end;
    do
        end = bits_next(w->maps.newline, w->pos, w->limit, 0);
    while (pass_comment_text(w, end, &warned) && end == w->limit && window_slide(w));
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
        w->pos = at > w->pos ? at : w->pos;
        if (at < w->limit) {
            w->pos += strlen(marker);
            return true;
        }
    } while (window_slide(w));
    return false;
}

static bool pass_nuls(Lexer *lex);

static void skip_block_comment(Lexer *lex)
{
    Window *w = &lex->in;
    uint64_t start = window_offset(w);
    Place opened = {0}; /* kept only if the start is about to leave the window */
    bool warned = false, closed = false;
    for (w->pos += 2; !closed;) {
        size_t end = find_marker(w, "*/");
        if (!opened.file && (end == w->limit || w->maps.odd))
            opened = place_keep(w->scope, window_place(w, start));
        if (!pass_comment_text(w, end, &warned))
            pass_nuls(lex);
        else if (end < w->limit)
            closed = true;
        else if (!window_slide(w))
            break;
    }
    if (closed)
        w->pos += 2;
    else
        with_help(flag(w->findings, RULE_SYNTAX, opened, "this comment is never closed"),
                  "end it with */");
    w->findings->closed |= !closed;
    release((char *)opened.before.ptr);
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
        with_help(
            FLAG_AT(w, RULE_SYNTAX, window_offset(w), "this is the output of a failed ptxpost run"),
            "correct what that run reported, and make the file again");
    else if (end == w->len || !is_line_marker(line))
        with_help(
            FLAG_AT(w, RULE_SYNTAX, window_offset(w), "PTX has no preprocessor"),
            "only line markers, #line N \"file\", may start with #; run cpp on the file first");
    w->pos = end;
}

/* NULs that only white space follows are padding, which can be dropped. Others hide text. */
static bool pass_nuls(Lexer *lex)
{
    Window *w = &lex->in;
    size_t end, rest;
    do {
        for (end = w->pos; end < w->limit && !w->text[end];)
            end++;
        rest = bits_next(w->maps.space, end, w->limit, UINT64_MAX);
    } while (rest == w->limit && window_slide(w));
    if (rest == w->len)
        lex->padding = (Span){window_offset(w), w->base + end};
    else
        with_help(FLAG_AT(w, RULE_STRAY_BYTES, window_offset(w), "a NUL byte inside the module"),
                  "remove it: ptxas 13 refuses it, and ptxas 12 silently ignores all that follows");
    w->pos = end;
    return rest == w->len;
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
        FLAG_AT(w, RULE_SYNTAX, window_offset(w),
                "a backslash; PTX has no escapes and no line continuation");
    else
        FLAG_AT(w, RULE_STRAY_BYTES, window_offset(w), "%s (byte 0x%02x) outside a comment",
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
        pass_nuls(lex);
    else if (is_stray(c[0]))
        skip_stray(w);
    else
        return false;
    return true;
}

int lex_skip_blanks(Lexer *lex)
{
    Window *w = &lex->in;
    for (;;) {
        size_t at = w->pos + bits_first(~bits_at(w->maps.space, w->pos));
        if (at >= w->limit) {
            w->pos = w->pos > w->limit ? w->pos : w->limit;
            if (!window_slide(w))
                return TOKEN_END;
            continue;
        }
        w->pos = at;
        unsigned char c = (unsigned char)w->text[at];
        if (starts_token(c) || (!(bits_at(w->maps.space, at) & 1) && !skip_unusual(lex)))
            return c;
    }
}

/* Sixteen bytes at a time: names run to thousands, and a loop over bytes ends unpredictably. */
static inline const char *word_end(const char *text)
{
    typedef unsigned char Bytes __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    for (;; text += sizeof(Bytes)) {
        Bytes c;
        memcpy(&c, text, sizeof c);
        Halves other = ~(Halves)(((Bytes)((c | 32) - 'a') < 26) | ((Bytes)(c - '0') < 10) |
                                 (c == '_') | (c == '$'));
        if (other[0])
            return text + __builtin_ctzll(other[0]) / 8;
        if (other[1])
            return text + 8 + __builtin_ctzll(other[1]) / 8;
    }
}

/* A dot after decimal digits belongs to the number, so "32.maxnreg" is a syntax error. */
static const char *number_end(const char *c)
{
    while (is_digit(*c))
        c++;
    if (*c != '.')
        return word_end(c);
    for (c++; is_digit(*c);)
        c++;
    return (*c == 'e' || *c == 'E') && is_digit(c[1]) ? word_end(c) : c;
}

static const char *string_end(const Window *w, const char *c)
{
    const char *end = w->text + w->len, *quote = memchr(c + 1, '"', (size_t)(end - c - 1));
    return quote ? quote + 1 : end;
}

static inline const char *token_end(const Window *w, const char *c, int *kind)
{
    if (is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]))) {
        *kind = TOKEN_NUMBER;
        return number_end(c);
    }
    bool needs_more = c[0] == '.' || c[0] == '%' || c[0] == '_' || c[0] == '$';
    if (is_word(c[needs_more])) {
        *kind = c[0] == '.' ? TOKEN_KEYWORD : TOKEN_NAME;
        return word_end(c + 1);
    }
    *kind = c[0] == '"' ? TOKEN_STRING : c[0];
    return c[0] == '"' ? string_end(w, c) : c + 1;
}

static void check_string(Lexer *lex)
{
    Window *w = &lex->in;
    Str text = lex_text(lex);
    const char *odd = find_odd(text);
    if (text.len < 2 || !str_ends(text, "\"")) {
        with_help(FLAG_AT(w, RULE_SYNTAX, lex->span.from, "this string is never closed"),
                  "a string ends at the next double quote; PTX has no escapes");
        w->findings->closed = true;
    } else if (odd) {
        /* ptxas takes what follows "//" for a comment here, even in a string. */
        bool comment = *odd && str_find((Str){text.ptr, (size_t)(odd - text.ptr)}, "//");
        FLAG_AT(w, comment ? RULE_NON_ASCII : RULE_STRAY_BYTES, offset_of(w, odd),
                "%s in a string, which ptxas 12.9 and 13.0 refuse",
                *odd ? "non-ASCII text" : "a NUL");
    }
}

int lex_next(Lexer *lex)
{
    Window *w = &lex->in;
    size_t end;
    lex->keyword = KW_NONE;
    if (lex_peek(lex) == TOKEN_END) {
        lex->span = (Span){window_offset(w), window_offset(w)};
        return lex->kind = TOKEN_END;
    }
    do
        end = (size_t)(token_end(w, w->text + w->pos, &lex->kind) - w->text);
    while (end >= w->limit && window_slide(w));
    lex->span = (Span){window_offset(w), w->base + end};
    Str text = {w->text + w->pos, end - w->pos};
    w->pos = end;
    if (lex->kind == TOKEN_KEYWORD)
        lex->keyword = *keyword_slot(lex, text, keyword_start(text.ptr, text.len));
    else if (lex->kind == TOKEN_STRING)
        check_string(lex);
    return lex->kind;
}

bool lex_accept_keyword(Lexer *lex, Keyword keyword)
{
    if (lex_peek(lex) != '.')
        return false;
    lex_next(lex);
    if (lex->keyword != keyword)
        lex_back(lex);
    return lex->keyword == keyword;
}

void lex_extend_opcode(Lexer *lex)
{
    Window *w = &lex->in;
    const char *c;
    lex_back(lex);
    do {
        c = word_end(w->text + w->pos + 1);
        while ((c[0] == '.' && is_word(c[1])) || (c[0] == ':' && c[1] == ':'))
            c = word_end(c + 2);
    } while (c >= w->text + w->limit && window_slide(w));
    w->pos = (size_t)(c - w->text);
    lex->span.to = window_offset(w);
}

bool lex_integer(const Lexer *lex, uint64_t *value)
{
    Str s = lex_text(lex);
    if (lex->kind != TOKEN_NUMBER) {
        *value = 32;
        return str_is(s, "WARP_SZ");
    }
    s.len -= s.ptr[s.len - 1] == 'U';
    unsigned base = s.ptr[0] == '0' ? 8 : 10;
    if (base == 8 && s.len > 2 && ((s.ptr[1] | 32) == 'x' || (s.ptr[1] | 32) == 'b')) {
        base = (s.ptr[1] | 32) == 'x' ? 16 : 2;
        s = str_after(s, 2);
    }
    *value = 0;
    for (size_t i = 0; i < s.len; i++) {
        unsigned digit =
            (unsigned)(is_digit(s.ptr[i]) ? s.ptr[i] - '0' : (s.ptr[i] | 32) - 'a' + 10);
        if (digit >= base)
            return false;
        *value = *value * base + digit;
    }
    return true;
}
