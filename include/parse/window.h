/*
 * The part of an input that is in memory, with its bitmaps. A position counts from the start of
 * the window and changes when the window slides; an offset counts from the start of the input.
 */
#ifndef PARSE_WINDOW_H
#define PARSE_WINDOW_H

#include "diag/finding.h"
#include "parse/read_ahead.h"

enum {
    WINDOW_FIRST = 4096, /* the first window has this much, or the whole input */
    HELD_MAX = 1 << 20,  /* the longest token, header or statement */
};

/* A function that is told of an offset. */
typedef struct {
    void (*notify)(void *context, uint64_t offset);
    void *context;
} Watcher;

/* Bytes that are read as if each were `fill`, and that an Editor replaces with `text`. */
typedef struct {
    Span span;
    char fill;
    const char *text;
} Patch;

/* In order. */
typedef VEC(Patch) Patches;

typedef struct {
    /* These five are copied from `sheet`. */
    const char *text;
    size_t len, limit;
    Bitmaps maps;
    uint64_t base;

    size_t pos;
    size_t phrase;   /* where in the sheet's to look for the next */
    uint64_t line;   /* of text[0] */
    uint64_t column; /* the characters before it on that line */
    uint64_t held;   /* the offset from which the text stays, if that is before `pos` */
    Sheet *sheet;    /* `own`, or one that was read ahead */
    Sheet own;
    ReadAhead *ahead;     /* may be NULL */
    bool stopped;         /* it was ended early; what follows from that is not reported */
    bool roomy;           /* the last read did not fill it */
    const char *line_end; /* the input's first, or LF */
    Watcher watchers[2];
    size_t watcher_count;
    Patches patches; /* those that are not wholly read yet */
    Scope *scope;
    Source *source;
    const Scanner *scan;
    Findings *findings;
    /* For the places that are taken from it. */
    Subject subject;
    SourceLine source_line;
    const char *cause; /* the part of the policy that brought this text in, or NULL */
} Window;

/* `scan` may be NULL for the fastest. */
void window_open(Window *window, Scope *scope, Source *source, const Scanner *scan, Patches patches,
                 Findings *findings);
/* Has `porter` read ahead, if the input is large and allows it. It must outlast the window. */
void window_use_porter(Window *window, Porter *porter);
/* The watcher is called before the bytes up to an offset may leave the window. */
void window_watch(Window *window, Watcher watcher);
/* Reads on, keeping the position and what is held. Returns false if the input had already ended. */
bool window_slide(Window *window);
/* Moves the position forward to `offset`, or to the end of the input. */
void window_skip_to(Window *window, uint64_t offset);

/* Keeps the text from `offset` on in the window, until the next call of either. */
static inline void window_hold(Window *window, uint64_t offset)
{
    window->held = offset;
}

static inline void window_release(Window *window)
{
    window->held = UINT64_MAX;
}

/* Whether its text stays as it is until the porter has run all that is posted before the next
 * slide. */
static inline bool window_can_lend(const Window *window)
{
    return window->sheet != &window->own;
}

/*
 * The phrase that starts at the position, which is at a token. Those after it in the text are after
 * it in memory. NULL if it does not stop before the limit.
 */
const Phrase *window_phrase(Window *window);

/* Saves window_phrase from looking at those before `next`, which the position has passed. */
static inline void window_pass_phrases(Window *window, const Phrase *next)
{
    window->phrase = (size_t)(next - window->sheet->phrases);
}

/* After a string or a block comment that holds "//", the scanner takes code for a comment. */
static inline bool window_comments_are_right(const Window *w)
{
    return !bit_is_set(w->maps.comment, w->pos) ||
           (w->text[w->pos] == '/' && w->text[w->pos + 1] == '/');
}

/* These take an offset that is in the window. Their results point into it. */
static inline uint64_t window_line(const Window *window, uint64_t offset)
{
    size_t pos = (size_t)(offset - window->base), block = pos / SCAN_BLOCK;
    uint64_t before = window->maps.newline[block] & (((uint64_t)1 << pos % SCAN_BLOCK) - 1);
    return window->line + window->maps.lines[block] + (uint64_t)__builtin_popcountll(before);
}

uint64_t window_column(const Window *window, uint64_t offset);
Place window_place(const Window *window, uint64_t offset);

static inline Place window_keep_place(const Window *window, uint64_t offset, Scope *scope)
{
    return place_keep(scope, window_place(window, offset));
}

/* Reads `source` from its start to find a place that has left the window. */
Place source_place(Scope *scope, Source *source, uint64_t offset);

static inline const char *window_at(const Window *window, uint64_t offset)
{
    return window->text + (offset - window->base);
}

static inline Str window_text(const Window *window, Span span)
{
    return (Str){window_at(window, span.from), (size_t)(span.to - span.from)};
}

static inline uint64_t window_offset(const Window *window)
{
    return window->base + window->pos;
}

static inline uint64_t window_offset_of(const Window *window, const char *at)
{
    return window->base + (uint64_t)(at - window->text);
}

/* As diagnose, at an offset in the window. */
Finding *diagnose_at(const Window *window, Rule rule, uint64_t offset, const char *format, ...)
    PRINTF(4, 5);

#endif
