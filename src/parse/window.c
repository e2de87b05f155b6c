#include "parse/window.h"

enum { FIRST_CAP = 8 << 10, EXCERPT_SIDE = 60 };

static void show(Window *w, Sheet *sheet)
{
    w->sheet = sheet;
    w->text = sheet->text;
    w->len = sheet->len;
    w->limit = sheet_limit(sheet);
    w->maps = sheet->maps;
    w->base = sheet->base;
    w->phrase = 1;
}

static void apply_patches(Window *w)
{
    Sheet *own = &w->own;
    uint64_t end = own->base + own->len;
    for (; w->patches.len && w->patches.at->span.from < end; w->patches.at++, w->patches.len--) {
        Span span = w->patches.at->span;
        uint64_t from = span.from > own->base ? span.from : own->base,
                 to = span.to < end ? span.to : end;
        memset(own->text + (from - own->base), w->patches.at->fill, (size_t)(to - from));
        if (span.to > end)
            return;
    }
}

/* Reads until the window's own sheet holds `wanted` bytes, or the input ends. */
static void fill(Window *w, size_t wanted)
{
    Sheet *own = &w->own;
    while (!own->ended && own->len < wanted) {
        /* It grows only once a read has filled it, so that a small file touches little memory. */
        size_t cap = own->cap ? own->len + w->source->chunk : FIRST_CAP;
        if (cap > own->cap && !w->roomy)
            sheet_reserve(own, w->scope, cap + cap / 8);
        size_t got =
            source_read(w->source, own->base + own->len, own->text + own->len, own->cap - own->len);
        own->len += got;
        own->ended = got == 0;
        w->roomy = own->len < own->cap;
    }
    apply_patches(w);
}

static const char *first_line_end(Str text)
{
    const char *lf = memchr(text.ptr, '\n', text.len);
    if (lf)
        return lf > text.ptr && lf[-1] == '\r' ? "\r\n" : "\n";
    return text.len && memchr(text.ptr, '\r', text.len - 1) ? "\r" : "\n";
}

void window_open(Window *w, Scope *scope, Source *source, const Scanner *scan, Patches patches,
                 Findings *findings)
{
    size_t count;
    *w = (Window){.line = 1,
                  .held = UINT64_MAX,
                  .patches = patches,
                  .scope = scope,
                  .source = source,
                  .scan = scan ? scan : scan_variants(&count),
                  .findings = findings};
    fill(w, WINDOW_FIRST);
    sheet_classify(&w->own, w->scan, 0);
    show(w, &w->own);
    w->line_end = first_line_end(str_first((Str){w->text, w->len}, WINDOW_FIRST));
}

void window_use_porter(Window *w, Porter *porter)
{
    if (porter && source_is_large(w->source) && !w->patches.len && porter_start(porter))
        w->ahead = read_ahead_new(w->scope, (ReadAheadSetup){porter, w->source, w->scan}, w->len);
}

void window_watch(Window *w, Watcher watcher)
{
    w->watchers[w->watcher_count++] = watcher;
}

static uint64_t newlines_before(const Window *w, size_t pos, size_t *block)
{
    *block = pos / SCAN_BLOCK;
    return w->maps.newline[*block] & (((uint64_t)1 << pos % SCAN_BLOCK) - 1);
}

/* Where the line of `pos` starts, or 0 if that is before the window. */
static size_t line_start(const Window *w, size_t pos)
{
    size_t block;
    uint64_t bits = newlines_before(w, pos, &block);
    if (!bits && !w->maps.lines[block])
        return 0;
    while (!bits)
        bits = w->maps.newline[--block];
    return (block + 1) * SCAN_BLOCK - (size_t)__builtin_clzll(bits);
}

static uint64_t column_at(const Window *w, size_t pos, size_t start)
{
    uint64_t count = pos - start;
    for (size_t i = start; w->maps.odd && i < pos; i++)
        count -= (w->text[i] & 0xc0) == 0x80; /* continues a UTF-8 character */
    return start ? count : w->column + count;
}

uint64_t window_column(const Window *w, uint64_t offset)
{
    size_t pos = (size_t)(offset - w->base);
    return column_at(w, pos, line_start(w, pos)) + 1;
}

Place window_place(const Window *w, uint64_t offset)
{
    size_t pos = (size_t)(offset - w->base), start = line_start(w, pos);
    size_t before = min_size(pos - start, EXCERPT_SIDE), after = 0;
    while (pos + after < w->len && after <= EXCERPT_SIDE && w->text[pos + after] != '\n' &&
           w->text[pos + after] != '\r')
        after++;
    return (Place){.file = w->source->name,
                   .line = window_line(w, offset),
                   .column = column_at(w, pos, start) + 1,
                   .before = {w->text + pos - before, before},
                   .after = {w->text + pos, min_size(after, EXCERPT_SIDE)},
                   .clipped_before = (before < pos - start),
                   .clipped_after = (after > EXCERPT_SIDE),
                   .subject = w->subject,
                   .source_line = w->source_line};
}

/* The next sheet that was read ahead, if it has all from the offset `from` on; or else NULL. */
static Sheet *sheet_ahead(Window *w, uint64_t from)
{
    uint64_t end = w->base + w->len;
    Sheet *next = w->ahead && !w->stopped ? read_ahead_next(w->ahead, end) : NULL;
    return next && next->base <= from && next->base + next->len >= end ? next : NULL;
}

/* Makes the window's own sheet hold all from position `from` on, and more. */
static Sheet *read_on(Window *w, size_t from)
{
    Sheet *own = &w->own;
    size_t kept = w->len - from, classified = w->sheet == own && !from ? kept - SCAN_LOOKAHEAD : 0;
    if (w->sheet != own && own->cap < kept + w->source->chunk) {
        own->len = 0;
        sheet_reserve(own, w->scope, kept + w->source->chunk);
    }
    if (!classified)
        memmove(own->text, w->text + from, kept);
    own->base = w->base + from;
    own->len = kept;
    own->ended = w->stopped;
    fill(w, kept + 1);
    sheet_classify(own, w->scan, classified);
    return own;
}

/* Shows what follows, with all from position `from` on. */
static void move_on(Window *w, size_t from)
{
    uint64_t start = w->base + from, position = window_offset(w), line = window_line(w, start),
             column = window_column(w, start);
    Sheet *next = sheet_ahead(w, start);
    show(w, next ? next : read_on(w, from));
    w->pos = (size_t)(position - w->base);
    /* The new sheet may start before `from`, and what is known is the place of that. */
    w->line = w->column = 0;
    w->line = line - window_line(w, start);
    w->column = column - window_column(w, start);
    if (w->ahead)
        read_ahead_recycle(w->ahead);
}

bool window_slide(Window *w)
{
    if (w->sheet->ended)
        return false;
    uint64_t keep = w->held < window_offset(w) ? w->held : window_offset(w);
    size_t first = (size_t)(keep - w->base);
    if (w->len - first > HELD_MAX + w->source->chunk) {
        diagnose_at(w, RULE_LIMIT_EXCEEDED, keep,
                    "what starts here is longer than the limit of %d MiB", HELD_MAX >> 20);
        w->stopped = true;
    }
    w->stopped |= w->findings->full;
    for (size_t i = 0; i < w->watcher_count; i++)
        w->watchers[i].notify(w->watchers[i].context, keep);
    move_on(w, (first - min_size(first, SHEET_MARGIN)) / SCAN_BLOCK * SCAN_BLOCK);
    return true;
}

const Phrase *window_phrase(Window *w)
{
    if (!w->sheet->has_phrases)
        sheet_find_phrases(w->sheet, w->scan, w->pos);
    Phrase *next = w->sheet->phrases + max_size(w->phrase, 1);
    while (next->at < w->pos)
        next++;
    window_pass_phrases(w, next);
    if (next->at == w->pos)
        return next;
    /* The position is inside the one before, which is of no more use. */
    if (bits_next(w->maps.stop, w->pos, w->limit, 0) == w->limit)
        return NULL;
    next[-1] = phrase_at(w->text, &w->maps, w->pos);
    return next - 1;
}

void window_skip_to(Window *w, uint64_t offset)
{
    do
        w->pos =
            offset < w->base + w->limit ? (size_t)(offset - w->base) : max_size(w->pos, w->limit);
    while (window_offset(w) < offset && window_slide(w));
}

Finding *diagnose_at(const Window *w, Rule rule, uint64_t offset, const char *format, ...)
{
    if (w->stopped || !findings_want(w->findings, rule, &w->subject))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = vdiagnose(w->findings, rule, window_place(w, offset), format, arguments);
    va_end(arguments);
    return finding;
}

Place source_place(Scope *scope, Source *source, uint64_t offset)
{
    Scope *reading = scope_child(scope);
    Window w;
    window_open(&w, reading, source, NULL, (Patches){0}, &(Findings){.scope = reading});
    window_skip_to(&w, offset);
    Place place = place_keep(scope, window_place(&w, window_offset(&w)));
    release(reading);
    return place;
}
