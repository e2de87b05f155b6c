#include "rewrite/diff.h"

enum { CONTEXT_LINES = 3, BLOCK_SIZE = 32 << 10, LOOK_BACK = 1 << 10 };

/* A line can be as long as the input, so the input is addressed by offset, a block at a time. */
typedef struct {
    Source *source;
    const Edits *edits;
    uint64_t block_at;
    Str block;
    uint64_t counted, lines; /* the line ends before the offset `counted` */
    int64_t shift;           /* lines added, less lines removed, by earlier hunks */
    Spool hunk;              /* without its header, which needs the counts */
    uint64_t old_lines, new_lines;
    char mark;
    bool in_line;
    char storage[BLOCK_SIZE];
} Diff;

/* Some of the bytes from `offset` on; none only at the end of the input. */
static Str bytes_at(Diff *d, uint64_t offset)
{
    if (offset < d->block_at || offset >= d->block_at + d->block.len) {
        d->block_at = offset - min_size(offset, LOOK_BACK);
        d->block = (Str){d->storage, 0};
        for (size_t got = 1; got && d->block_at + d->block.len <= offset; d->block.len += got)
            got = source_read(d->source, d->block_at + d->block.len, d->storage + d->block.len,
                              BLOCK_SIZE - d->block.len);
    }
    return str_after(d->block, min_size(offset - d->block_at, d->block.len));
}

static bool starts_line(Diff *d, uint64_t offset)
{
    return offset == 0 || str_starts(bytes_at(d, offset - 1), "\n");
}

static uint64_t line_start(Diff *d, uint64_t offset)
{
    while (!starts_line(d, offset))
        offset--;
    return offset;
}

/* The offset after the next line end, or of the end of the input. */
static uint64_t line_end(Diff *d, uint64_t offset)
{
    for (Str bytes; (bytes = bytes_at(d, offset)).len; offset += bytes.len) {
        const char *lf = memchr(bytes.ptr, '\n', bytes.len);
        if (lf)
            return offset + (uint64_t)(lf + 1 - bytes.ptr);
    }
    return offset;
}

static uint64_t lines_before(Diff *d, uint64_t offset)
{
    while (d->counted < offset) {
        Str bytes = str_first(bytes_at(d, d->counted), offset - d->counted);
        d->counted = bytes.len ? d->counted + bytes.len : offset;
        d->lines += count_byte(bytes, '\n');
    }
    return d->lines;
}

static void put_text(Diff *d, Str text)
{
    while (text.len) {
        const char *lf = memchr(text.ptr, '\n', text.len);
        Str part = str_first(text, lf ? (size_t)(lf + 1 - text.ptr) : text.len);
        if (!d->in_line) {
            buf_char(&d->hunk.tail, d->mark);
            d->old_lines += d->mark != '+';
            d->new_lines += d->mark != '-';
        }
        spool_write(&d->hunk, part);
        d->in_line = !lf;
        text = str_after(text, part.len);
    }
}

static void put_input(Diff *d, Span span)
{
    for (Str bytes; span.from < span.to && (bytes = bytes_at(d, span.from)).len;
         span.from += bytes.len)
        put_text(d, bytes = str_first(bytes, span.to - span.from));
}

static void set_mark(Diff *d, char mark)
{
    if (d->in_line)
        spool_write(&d->hunk, STR("\n\\ No newline at end of file\n"));
    d->in_line = false;
    d->mark = mark;
}

static Str new_text(const Diff *d, const Edit *edit)
{
    return (Str){buf_str(&d->edits->text).ptr + edit->new.from,
                 (size_t)(edit->new.to - edit->new.from)};
}

/* Whole lines of the input, and the edits in them. */
typedef struct {
    Span lines;
    const Edit *first, *end;
} Change;

static Change next_change(Diff *d, const Edit *edit)
{
    const Edit *last = d->edits->list.at + d->edits->list.len;
    Change change = {.lines.from = line_start(d, edit->old.from), .first = edit};
    uint64_t done = change.lines.from;
    bool whole = true; /* the new text so far ends in a whole line */
    for (; edit < last; done = edit++->old.to) {
        if (edit > change.first && edit->old.from > change.lines.to &&
            line_start(d, edit->old.from) > change.lines.to)
            break;
        Str text = new_text(d, edit);
        if (text.len)
            whole = str_ends(text, "\n");
        else if (edit->old.from > done)
            whole = starts_line(d, edit->old.from);
        if (whole && starts_line(d, edit->old.to))
            change.lines.to = edit->old.to;
        else if (edit->old.to >= change.lines.to)
            change.lines.to = line_end(d, edit->old.to);
    }
    change.end = edit;
    return change;
}

static void put_change(Diff *d, Change change)
{
    set_mark(d, '-');
    put_input(d, change.lines);
    set_mark(d, '+');
    uint64_t done = change.lines.from;
    for (const Edit *edit = change.first; edit < change.end; done = edit++->old.to) {
        put_input(d, (Span){done, edit->old.from});
        put_text(d, new_text(d, edit));
    }
    put_input(d, (Span){done, change.lines.to});
    set_mark(d, ' ');
}

static uint64_t context_after(Diff *d, uint64_t offset, int lines)
{
    while (lines--)
        offset = line_end(d, offset);
    return offset;
}

static void put_range(Buf *out, const char *lead, uint64_t before, uint64_t count)
{
    buf_puts(out, lead);
    buf_uint(out, before + (count > 0));
    buf_char(out, ',');
    buf_uint(out, count);
}

/* Returns the first edit that is left for the next hunk. */
static const Edit *write_hunk(Diff *d, const Edit *edit, Spool *out)
{
    const Edit *last = d->edits->list.at + d->edits->list.len;
    uint64_t done = line_start(d, edit->old.from);
    for (int i = 0; i < CONTEXT_LINES && done; i++)
        done = line_start(d, done - 1);
    uint64_t before = lines_before(d, done);
    d->old_lines = d->new_lines = 0;
    set_mark(d, ' ');
    do {
        Change change = next_change(d, edit);
        put_input(d, (Span){done, change.lines.from});
        put_change(d, change);
        done = change.lines.to;
        edit = change.end;
    } while (edit < last && edit->old.from <= context_after(d, done, 2 * CONTEXT_LINES));
    put_input(d, (Span){done, context_after(d, done, CONTEXT_LINES)});
    set_mark(d, ' ');
    put_range(&out->tail, "@@ -", before, d->old_lines);
    put_range(&out->tail, " +", before + (uint64_t)d->shift, d->new_lines);
    buf_puts(&out->tail, " @@\n");
    spool_copy(&d->hunk, spool_writer(out));
    spool_clear(&d->hunk);
    d->shift += (int64_t)d->new_lines - (int64_t)d->old_lines;
    return edit;
}

/* A name that is not plain goes in C quotes, as GNU diff and git write it. */
static void put_name(Buf *out, const char *lead, const char *name)
{
    bool plain = true;
    for (const char *c = name; *c; c++)
        plain &= *c > ' ' && *c < 0x7f && *c != '"' && *c != '\\';
    buf_printf(out, plain ? "%s" : "%s\"", lead);
    for (const char *c = name; *c; c++)
        if (*c >= ' ' && *c < 0x7f && *c != '"' && *c != '\\')
            buf_char(out, *c);
        else
            buf_printf(out, "\\%03o", (unsigned char)*c);
    buf_puts(out, plain ? "\n" : "\"\n");
}

void diff_write(Scope *scope, Source *source, const Edits *edits, Spool *out)
{
    if (!edits->list.len)
        return;
    Diff *d = alloc(scope, sizeof *d);
    d->source = source;
    d->edits = edits;
    d->block.ptr = d->storage;
    d->hunk = SPOOL(scope);
    put_name(&out->tail, "--- ", source->name);
    put_name(&out->tail, "+++ ", source->name);
    for (const Edit *edit = edits->list.at; edit < edits->list.at + edits->list.len;)
        edit = write_hunk(d, edit, out);
}
