#include "parse/window.h"

/* Past `len`: semicolons, so that no search needs a bound, and room for whole blocks. */
enum { PADDING = 4 * SCAN_BLOCK, FIRST_CAP = 8 << 10, EXCERPT_SIDE = 60 };

static void reserve(Window *w, size_t cap)
{
    size_t blocks = (cap + PADDING) / SCAN_BLOCK + 1;
    /* With blocks on cache lines, both reading and scanning are faster. */
    char *memory = resize(w->scope, NULL, SCAN_BLOCK + cap + PADDING + SCAN_OVERREAD),
         *text = memory + -(uintptr_t)memory % SCAN_BLOCK;
    if (w->len)
        memcpy(text, w->text, w->len);
    release(w->memory);
    w->memory = memory;
    w->text = text;
    uint64_t **const maps[] = {&w->maps.space, &w->maps.newline,   &w->maps.comment,
                               &w->maps.blank, &w->maps.semicolon, &w->maps.edge,
                               &w->maps.digit, &w->maps.name};
    for (size_t i = 0; i < COUNT(maps); i++)
        *maps[i] = resize(w->scope, *maps[i], blocks * sizeof(uint64_t));
    w->maps.lines = resize(w->scope, w->maps.lines, blocks * sizeof(uint32_t));
    w->maps.lines[0] = 0;
    w->cap = cap;
}

static void classify_from(Window *w, size_t pos)
{
    w->maps.odd &= pos > 0;
    memset(w->text + w->len, ';', PADDING + SCAN_OVERREAD);
    w->scan->classify(w->text, pos / SCAN_BLOCK, (w->len + PADDING) / SCAN_BLOCK, &w->maps);
    w->limit = w->ended ? w->len : w->len - WINDOW_MARGIN;
}

static void apply_patches(Window *w)
{
    uint64_t end = w->base + w->len;
    for (; w->patches.len && w->patches.at->span.from < end; w->patches.at++, w->patches.len--) {
        Span span = w->patches.at->span;
        uint64_t from = span.from > w->base ? span.from : w->base,
                 to = span.to < end ? span.to : end;
        memset(w->text + (from - w->base), w->patches.at->fill, (size_t)(to - from));
        if (span.to > end)
            return;
    }
}

/* Reads until the window holds `wanted` bytes, or the input ends. */
static void fill(Window *w, size_t wanted)
{
    while (!w->ended && w->len < wanted) {
        /* It grows only once a read has filled it, so that a small file touches little memory. */
        size_t cap = w->cap ? w->len + w->source->chunk : FIRST_CAP;
        if (cap > w->cap && !w->roomy)
            reserve(w, cap + cap / 8);
        size_t got = source_read(w->source, w->base + w->len, w->text + w->len, w->cap - w->len);
        w->len += got;
        w->ended = got == 0;
        w->roomy = w->len < w->cap;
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
    classify_from(w, 0);
    w->line_end = first_line_end(str_first((Str){w->text, w->len}, WINDOW_FIRST));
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

static void discard(Window *w, size_t count)
{
    w->column = column_at(w, count, line_start(w, count));
    w->line = window_line(w, w->base + count);
    memmove(w->text, w->text + count, w->len - count);
    w->base += count;
    w->len -= count;
    w->pos -= count;
}

bool window_slide(Window *w)
{
    if (w->ended)
        return false;
    uint64_t keep = w->held < window_offset(w) ? w->held : window_offset(w);
    size_t first = (size_t)(keep - w->base);
    if (w->len - first > HELD_MAX + w->source->chunk) {
        diagnose_at(w, RULE_LIMIT_EXCEEDED, keep,
                    "what starts here is longer than the limit of %d MiB", HELD_MAX >> 20);
        w->stopped = true;
    }
    w->stopped |= w->findings->full;
    w->ended = w->stopped;
    for (size_t i = 0; i < w->watcher_count; i++)
        w->watchers[i].notify(w->watchers[i].context, keep);
    size_t classified = w->len - SCAN_OVERREAD;
    if (first >= WINDOW_MARGIN + SCAN_BLOCK) {
        discard(w, (first - WINDOW_MARGIN) / SCAN_BLOCK * SCAN_BLOCK);
        classified = 0;
    }
    fill(w, w->len + 1);
    classify_from(w, classified);
    return true;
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
