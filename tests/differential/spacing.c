#include "differential/spacing.h"

#include "differential/derivation.h"
#include "support/support.h"

typedef struct {
    const char *line_end;
    uint32_t glue, noise; /* in so many of 100 gaps */
    bool unruly;          /* lines may be joined by a comment, and renumbered */
} Style;

static const Style styles[] = {
    {"\n"},   {"\n"}, {"\n", 30}, {"\n", 0, 15},    {"\n", 40, 40},
    {"\r\n"}, {" "},  {" ", 100}, {"\r\n", 20, 20}, {"\r"},
};

/* All of it is white space to ptxas. It starts with a space where a "/" before it would matter. */
static const char *const noises[] = {
    "\t",
    "\f",
    "\r",
    "\n\n",
    " /**/",
    " /* .entry k() { */",
    " /* \" } // */",
    " /* a\n * b **/ ",
    " /*/ ; */",
    " //\n",
    " // .maxnreg 0 }\n",
    " // \" /* \\\n",
    " // a\r b\r\n",
};
static const char *const markers[] = {
    "\n#line 7 \"a.cu\"\n",
    "\n# 12 \"{b}.cu\" 1 3\n",
    " # 1 \"/*\"\n",
};

static bool is_punctuation(char c)
{
    return c && strchr("(){}[],;=\"", c);
}

static bool ends_in_number(Str token)
{
    size_t start = token.len;
    while (start && is_digit(token.ptr[start - 1]))
        start--;
    return start < token.len && (!start || strchr("+-", token.ptr[start - 1]));
}

/* After a number, a dot starts a fraction; the grammar has that fault where it is wanted. */
static bool may_glue(Str left, Str right)
{
    return is_punctuation(left.ptr[left.len - 1]) || is_punctuation(right.ptr[0]) ||
           (right.ptr[0] == '.' && !ends_in_number(left));
}

static bool ends_line(Str left, Str right)
{
    static const char *const leaders[] = {"{",     ".target", ".address", ".max",
                                          ".min",  ".req",    ".file",    ".loc",
                                          ".func", ".entry",  ".section"};
    for (size_t i = 0; i < COUNT(leaders); i++)
        if (str_starts(right, leaders[i]))
            return true;
    return str_ends(left, ";") || str_ends(left, "{") || str_ends(left, "}");
}

static const char *gap(const Style *style, Str left, Str right, uint64_t *seed)
{
    if (may_glue(left, right) && random_below(seed, 100) < style->glue)
        return "";
    if (!style->unruly && ends_line(left, right))
        return style->line_end;
    if (random_below(seed, 100) < style->noise)
        return style->unruly && !random_below(seed, 5) ? markers[random_below(seed, COUNT(markers))]
                                                       : noises[random_below(seed, COUNT(noises))];
    return ends_line(left, right) ? style->line_end : " ";
}

static Str join(Scope *scope, Str sentence, const Style *style, uint64_t *seed)
{
    Buf out = {.scope = scope};
    for (Str left = {0}; sentence.len;) {
        Str right = str_cut(&sentence, TOKEN_BREAK);
        if (!right.len)
            continue;
        if (left.len)
            buf_puts(&out, gap(style, left, right, seed));
        buf_add(&out, right);
        left = right;
    }
    if (random_below(seed, 4))
        buf_puts(&out, style->line_end);
    return (Str){buf_text(&out), out.len};
}

Str spacing_plain(Scope *scope, Str sentence)
{
    return join(scope, sentence, &(Style){" "}, &(uint64_t){0});
}

Str spacing_ptx(Scope *scope, Str sentence, uint64_t *seed)
{
    Style style = styles[random_below(seed, COUNT(styles))];
    /* Writing line information, ptxas 13.0 corrupts its heap if lines are joined or renumbered. */
    style.unruly = !str_find(sentence, ".loc\037") && !str_find(sentence, "\037debug");
    if (!style.unruly)
        style = (Style){strchr(style.line_end, '\n') ? style.line_end : "\n", 0, style.noise};
    return join(scope, sentence, &style, seed);
}
