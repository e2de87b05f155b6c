#include "measure/table.h"

#include "base/escape.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 8, LABEL_WIDTH_MIN = 20, LABEL_WIDTH_TIGHT = 9, LABEL_WIDTH_MAX = 60, GAP = 2 };

typedef enum {
    COLUMN_LABEL,
    COLUMN_CAP,
    COLUMN_REGISTERS,
    COLUMN_STORES,
    COLUMN_LOADS,
    COLUMN_STACK,
    COLUMN_SHARED,
    COLUMN_THREADS,
    COLUMN_BLOCKS,
    COLUMN_OCCUPANCY,
    COLUMN_BAR,
    COLUMN_LIMIT,
    COLUMN_NOTE,
    COLUMN_COUNT
} Column;

static const char *const headings[COLUMN_COUNT] = {
    "",        "cap",    "regs", "spill st", "spill ld", "stack", "shared",
    "threads", "blocks", "occ",  "",         "limit",    ""};

/* On a narrow terminal, columns go in this order. */
static const Column expendable[] = {COLUMN_LOADS, COLUMN_STACK, COLUMN_SHARED,  COLUMN_BLOCKS,
                                    COLUMN_BAR,   COLUMN_LIMIT, COLUMN_THREADS, COLUMN_CAP};

static bool is_number(Column column)
{
    return column > COLUMN_LABEL && column < COLUMN_BAR;
}

static const char *number_text(Scope *scope, const Measurement *reading, Column column)
{
    const Resources *f = &reading->figures;
    const unsigned numbers[] = {0,
                                reading->cap,
                                f->registers,
                                f->spill_stores,
                                f->spill_loads,
                                f->stack,
                                f->shared,
                                reading->threads,
                                reading->occupancy.blocks,
                                (unsigned)(reading->occupancy.fraction * 100 + 0.5)};
    if (column == COLUMN_CAP && reading->cap == REGISTERS_MAX)
        return "none";
    if (column == COLUMN_STORES && f->callee_spill_stores)
        return format(scope, "%u+%u", f->spill_stores, f->callee_spill_stores);
    return format(scope, "%u%s", numbers[column], column == COLUMN_OCCUPANCY ? "%" : "");
}

static const char *bar_text(Scope *scope, double fraction)
{
    Buf bar = {.scope = scope};
    size_t filled = min_size((size_t)(fraction * (double)BAR_WIDTH + 0.5), BAR_WIDTH);
    buf_repeat(&bar, '#', filled);
    buf_repeat(&bar, '.', BAR_WIDTH - filled);
    return buf_text(&bar);
}

/* Not for the label. */
static const char *cell_text(Scope *scope, const Line *line, Column column)
{
    if (column == COLUMN_NOTE)
        return line->note ? line->note : "";
    if (!line->now)
        return "";
    if (column == COLUMN_BAR)
        return bar_text(scope, line->now->occupancy.fraction);
    if (column == COLUMN_LIMIT)
        return limit_names[line->now->occupancy.limit];
    const char *now = number_text(scope, line->now, column),
               *old = line->old ? number_text(scope, line->old, column) : now;
    const char *mark =
        column == COLUMN_THREADS && line->now->threads_from == THREADS_LARGEST ? "*" : "";
    return strcmp(old, now) == 0 ? format(scope, "%s%s", now, mark)
                                 : format(scope, "%s->%s%s", old, now, mark);
}

static size_t terminal_width(FILE *stream)
{
    struct winsize size;
    uint64_t columns;
    const char *asked = getenv("COLUMNS");
    if (asked && str_to_uint(str_of(asked), &columns) && columns)
        return (size_t)columns;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : SIZE_MAX;
}

static size_t total_width(const size_t widths[COLUMN_COUNT])
{
    size_t total = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        total += widths[column] ? widths[column] + GAP : 0;
    return total - GAP;
}

/* A width of 0 leaves the column out. */
static void fit(size_t widths[COLUMN_COUNT], size_t room)
{
    size_t label = widths[COLUMN_LABEL];
    widths[COLUMN_LABEL] = min_size(label, LABEL_WIDTH_MIN);
    for (size_t i = 0; i < COUNT(expendable) && total_width(widths) > room; i++)
        widths[expendable[i]] = 0;
    widths[COLUMN_LABEL] = min_size(label, LABEL_WIDTH_TIGHT);
    if (total_width(widths) < room)
        widths[COLUMN_LABEL] += min_size(label - widths[COLUMN_LABEL], room - total_width(widths));
}

/* Template instances differ at their end, so a long name loses its middle. */
static const char *shortened(Scope *scope, const char *text, size_t width)
{
    size_t len = strlen(text), tail = (width - 3) / 2;
    if (count_characters((Str){text, len}) <= width)
        return text;
    Buf out = {.scope = scope};
    escape_terminal(&out, (Str){text, width - 3 - tail});
    buf_puts(&out, "...");
    escape_terminal(&out, (Str){text + len - tail, tail});
    return buf_text(&out);
}

static void print_line(Scope *scope, const char *const *cells, const size_t widths[COLUMN_COUNT],
                       FILE *stream)
{
    Buf out = {.scope = scope};
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (!widths[column])
            continue;
        const char *text = column ? cells[column] : shortened(scope, cells[column], widths[column]);
        size_t padding = widths[column] - min_size(count_characters(str_of(text)), widths[column]);
        buf_repeat(&out, ' ', is_number(column) ? padding : 0);
        buf_puts(&out, text);
        buf_repeat(&out, ' ', GAP + (is_number(column) ? 0 : padding));
    }
    while (out.len && out.ptr[out.len - 1] == ' ')
        out.len--;
    fprintf(stream, "%s\n", buf_text(&out));
}

typedef const char *Cells[COLUMN_COUNT];

/* Of `line`, or of the headings if that is NULL. */
static void fill(Scope *scope, Cells cells, const Table *table, const Line *line)
{
    Buf label = {.scope = scope};
    escape_terminal(&label, str_of(line ? line->label : table->heading));
    cells[COLUMN_LABEL] = buf_text(&label);
    for (Column column = 1; column < COLUMN_COUNT; column++)
        cells[column] = line ? cell_text(scope, line, column) : headings[column];
}

/* A log has room for whole names, but a very long one would push all the figures out of sight. */
static bool needs_own_line(const char *label, size_t room)
{
    return room == SIZE_MAX && count_characters(str_of(label)) > LABEL_WIDTH_MAX;
}

void table_print(Scope *scope, const Table *table, FILE *stream)
{
    scope = scope_child(scope);
    size_t rows = table->lines.len + 1, widths[COLUMN_COUNT] = {0}, room = terminal_width(stream);
    Cells *cells = alloc(scope, rows * sizeof *cells);
    for (size_t row = 0; row < rows; row++) {
        fill(scope, cells[row], table, row ? &table->lines.at[row - 1] : NULL);
        Column first = needs_own_line(cells[row][COLUMN_LABEL], room) ? COLUMN_CAP : COLUMN_LABEL;
        for (Column column = first; column < COLUMN_COUNT; column++) {
            size_t width = count_characters(str_of(cells[row][column]));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    if (table->label_is_cap)
        widths[COLUMN_CAP] = 0;
    fit(widths, room);
    for (size_t row = 0; row < rows; row++) {
        if (needs_own_line(cells[row][COLUMN_LABEL], room)) {
            fprintf(stream, "%s\n", cells[row][COLUMN_LABEL]);
            cells[row][COLUMN_LABEL] = "";
        }
        print_line(scope, cells[row], widths, stream);
    }
    release(scope);
}

void table_print_legend(const Table *table, bool markdown, FILE *stream)
{
    bool largest = false, callees = false;
    EACH (const Line, line, table->lines) {
        largest |= line->now && line->now->threads_from == THREADS_LARGEST;
        callees |= (line->now && line->now->figures.callee_spill_stores) ||
                   (line->old && line->old->figures.callee_spill_stores);
    }
    const char *lead = markdown ? "\n\\" : "";
    if (largest)
        fprintf(
            stream,
            "%s* no thread bound: the largest block that can launch; choose one with --threads\n",
            lead);
    if (callees)
        fprintf(stream, "%s+ spill stores in the functions that the kernel calls\n", lead);
}

void markdown_code(Buf *out, const char *text)
{
    Buf plain = {.scope = out->scope};
    escape_terminal(&plain, str_of(text));
    /* A fence longer than all the backticks inside cannot be closed by them. */
    size_t fence = count_byte(buf_str(&plain), '`') + 1;
    buf_repeat(out, '`', fence);
    buf_repeat(out, ' ', fence > 1);
    for (size_t i = 0; i < plain.len; i++)
        buf_add(out, plain.ptr[i] == '|' ? STR("\\|") : (Str){plain.ptr + i, 1});
    buf_repeat(out, ' ', fence > 1);
    buf_repeat(out, '`', fence);
    release(plain.ptr);
}

void table_print_markdown(Scope *scope, const Table *table, FILE *stream)
{
    Buf out = {.scope = scope_child(scope)};
    for (Column column = 0; column < COLUMN_NOTE; column++)
        buf_printf(&out, "| %s ", column ? headings[column] : table->heading);
    buf_puts(&out, "|\n");
    for (Column column = 0; column < COLUMN_NOTE; column++)
        buf_puts(&out, is_number(column) ? "|--:" : "|---");
    buf_puts(&out, "|\n");
    EACH (const Line, line, table->lines) {
        buf_puts(&out, "| ");
        markdown_code(&out, line->label);
        if (line->note)
            buf_printf(&out, " (%s)", line->note);
        for (Column column = 1; column < COLUMN_NOTE; column++)
            buf_printf(&out, column == COLUMN_BAR ? " | `%s`" : " | %s",
                       cell_text(out.scope, line, column));
        buf_puts(&out, " |\n");
    }
    fputs(buf_text(&out), stream);
    release(out.scope);
}
