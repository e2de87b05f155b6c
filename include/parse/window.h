/*
 * The part of an input that is in memory, with its bitmaps. A position counts from the start of
 * the window and changes when the window slides; an offset counts from the start of the input.
 */
#ifndef PARSE_WINDOW_H
#define PARSE_WINDOW_H

#include "diag/finding.h"
#include "io/source.h"
#include "parse/scan.h"

#define NO_HOLD UINT64_MAX

enum {
    WINDOW_MARGIN = 128, /* kept before the position, and read ahead of the limit */
    WINDOW_FIRST = 4096, /* the first window has this much, or the whole input */
    HELD_MAX = 1 << 20,  /* the longest token, header or declaration */
};

typedef struct {
    char *text;   /* `len` bytes of input, then semicolons */
    char *memory; /* that `text` is in */
    size_t pos;
    size_t limit; /* what ends before this is whole; at the end of the input it equals `len` */
    size_t len, cap;
    Bitmaps maps;
    uint64_t base;   /* the offset of text[0] */
    uint64_t line;   /* its line */
    uint64_t column; /* the characters before it on that line */
    uint64_t hold;   /* an offset that must stay in the window, or NO_HOLD */
    bool ended;
    bool roomy;           /* the last read did not fill it */
    const char *line_end; /* the input's first, or LF */
    /* If set, called before the bytes up to `offset` may leave the window. */
    void (*passed)(void *context, uint64_t offset);
    void *context;
    Scope *scope;
    Source *source;
    const Scanner *scan;
    Findings *findings;
    Subject subject; /* of the places that are taken from it */
} Window;

/* `scan` may be NULL for the fastest. */
void window_open(Window *window, Scope *scope, Source *source, const Scanner *scan,
                 Findings *findings);
/* Reads on, keeping the position and the hold. Returns false if the input had already ended. */
bool window_slide(Window *window);
/* Moves the position forward to `offset`, or to the end of the input. */
void window_skip_to(Window *window, uint64_t offset);
/* From now on, every name is a stop. */
void window_stop_at_names(Window *window);

/* These take an offset that is in the window. Their results point into it. */
uint64_t window_line(const Window *window, uint64_t offset);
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

/* diagnose(), at an offset in a window. */
#define DIAGNOSE_AT(window, rule, offset, ...) \
    diagnose((window)->findings, rule, window_place(window, offset), __VA_ARGS__)

#endif
