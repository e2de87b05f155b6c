#include "measure/grid.h"

#include "base/escape.h"
#include "diag/print.h"
#include "measure/abbreviate.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    GAP = 2,
    NAME_WIDTH_WANTED = 20, /* other columns give way until a name has this much */
    NAME_WIDTH_IN_LOG = 60, /* a longer one has a line of its own */
    NAME_WIDTH_MARKDOWN = 100,
    UNLIMITED = 0,
};

void grid_end_cell(Grid *grid)
{
    buf_char(&grid->text, '\0');
    grid->cells++;
}

void grid_cell(Grid *grid, const char *text)
{
    if (text)
        escape_terminal(&grid->text, str_of(text));
    grid_end_cell(grid);
}

typedef struct {
    Scope *scope;
    const GridColumn *columns;
    size_t column_count, row_count;
    size_t name_column;
    const char **cells;
    size_t *widths; /* 0 for a column that is left out */
    size_t room;    /* the terminal's width, or UNLIMITED */
} Layout;

static const char **row_at(const Layout *layout, size_t row)
{
    return layout->cells + row * layout->column_count;
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

/* A log has room for whole names, but a very long one would push all the figures out of sight. */
static bool needs_own_line(const Layout *layout, size_t name_width)
{
    return layout->room == UNLIMITED && name_width > NAME_WIDTH_IN_LOG;
}

static Layout layout_of(const Grid *grid, size_t room)
{
    Scope *scope = scope_child(grid->text.scope);
    size_t count = grid->columns.len;
    Layout layout = {scope, grid->columns.at, count, grid->cells / count, .room = room};
    layout.cells = (const char **)alloc(scope, grid->cells * sizeof *layout.cells);
    layout.widths = alloc(scope, count * sizeof *layout.widths);
    const char *text = grid->text.ptr;
    for (size_t row = 0; row < layout.row_count; row++)
        for (size_t i = 0; i < count; i++, text += strlen(text) + 1) {
            row_at(&layout, row)[i] = text;
            size_t width = width_of(text);
            if (layout.columns[i].kind != CELL_NAME || !needs_own_line(&layout, width))
                layout.widths[i] = max_size(layout.widths[i], width);
        }
    for (size_t i = 0; i < count; i++) {
        if (layout.columns[i].kind == CELL_NAME)
            layout.name_column = i;
        if (layout.widths[i] || layout.columns[i].kind == CELL_NAME)
            layout.widths[i] = max_size(layout.widths[i], strlen(layout.columns[i].heading));
    }
    return layout;
}

static void abbreviate_names(Layout *layout, size_t width)
{
    Strings names = {0};
    for (size_t row = 0; row < layout->row_count; row++)
        PUSH(layout->scope, names) = row_at(layout, row)[layout->name_column];
    abbreviate(layout->scope, names, width);
    for (size_t row = 0; row < names.len; row++)
        row_at(layout, row)[layout->name_column] = names.at[row];
}

static size_t terminal_width(FILE *stream)
{
    struct winsize size;
    uint64_t columns;
    const char *asked = getenv("COLUMNS");
    if (asked && str_to_uint(str_of(asked), &columns) && columns)
        return (size_t)columns;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : UNLIMITED;
}

static size_t total_width(const Layout *layout)
{
    size_t total = 0;
    for (size_t i = 0; i < layout->column_count; i++)
        total += layout->widths[i] ? layout->widths[i] + GAP : 0;
    return total - GAP;
}

/* Leaves out the most expendable columns. Returns false if all that are left must stay. */
static bool drop_columns(Layout *layout)
{
    size_t highest = 0;
    for (size_t i = 0; i < layout->column_count; i++)
        if (layout->widths[i])
            highest = max_size(highest, layout->columns[i].expendable);
    for (size_t i = 0; highest && i < layout->column_count; i++)
        if (layout->columns[i].expendable == highest)
            layout->widths[i] = 0;
    return highest > 0;
}

/* Returns whether the names have a useful width within the room. */
static bool make_room(Layout *layout)
{
    size_t *name = &layout->widths[layout->name_column], longest = *name;
    *name = min_size(longest, max_size(NAME_WIDTH_WANTED, layout->room / 3));
    while (total_width(layout) > layout->room && drop_columns(layout))
        continue;
    *name = min_size(longest, ABBREVIATION_MIN);
    if (total_width(layout) < layout->room)
        *name += min_size(longest - *name, layout->room - total_width(layout));
    return total_width(layout) <= layout->room && *name >= min_size(longest, NAME_WIDTH_WANTED);
}

bool grid_fits(const Grid *grid, FILE *stream)
{
    size_t room = terminal_width(stream);
    if (room == UNLIMITED)
        return true;
    Layout layout = layout_of(grid, room);
    bool fits = make_room(&layout);
    release(layout.scope);
    return fits;
}

static void end_line(Buf *out)
{
    while (out->len && out->ptr[out->len - 1] == ' ')
        out->len--;
    buf_char(out, '\n');
}

static void put_cells(Buf *out, const Layout *layout, const char *const *cells)
{
    for (size_t i = 0; i < layout->column_count; i++) {
        if (!layout->widths[i])
            continue;
        size_t width = width_of(cells[i]), start = out->len;
        if (i == layout->name_column && needs_own_line(layout, width)) {
            buf_puts(out, cells[i]);
            buf_char(out, '\n');
            buf_repeat(out, ' ', start + layout->widths[i] + GAP);
            continue;
        }
        size_t padding = layout->widths[i] - min_size(width, layout->widths[i]);
        size_t before = layout->columns[i].kind == CELL_NUMBER ? padding : 0;
        buf_repeat(out, ' ', before);
        buf_puts(out, cells[i]);
        buf_repeat(out, ' ', padding - before + GAP);
    }
    end_line(out);
}

/* "sm_80 -----------", over all the columns of each group. */
static void put_groups(Buf *out, const Layout *layout)
{
    size_t start = out->len, end = start;
    const char *group = NULL;
    for (size_t i = 0; i < layout->column_count; i++) {
        if (!layout->widths[i])
            continue;
        if (layout->columns[i].group && layout->columns[i].group != group) {
            buf_repeat(out, ' ', end - min_size(end, out->len));
            buf_printf(out, "%s ", layout->columns[i].group);
        }
        group = layout->columns[i].group;
        end += layout->widths[i];
        if (group)
            buf_repeat(out, '-', end - min_size(end, out->len));
        end += GAP;
    }
    if (out->len > start)
        end_line(out);
}

static bool row_fails(const Layout *layout, size_t row)
{
    for (size_t i = 0; i < layout->column_count; i++)
        if (layout->columns[i].kind == CELL_VERDICT)
            return *row_at(layout, row)[i] != '\0';
    return false;
}

static void print_headings(const Layout *layout, FILE *stream)
{
    Buf groups = {.scope = layout->scope}, line = {.scope = layout->scope};
    Strings headings = {0};
    for (size_t i = 0; i < layout->column_count; i++)
        PUSH(layout->scope, headings) = layout->columns[i].heading;
    put_groups(&groups, layout);
    if (headings.len)
        put_cells(&line, layout, headings.at);
    fprintf(stream, "%s%s", buf_text(&groups), buf_text(&line));
}

void grid_print(const Grid *grid, FILE *stream)
{
    Layout layout = layout_of(grid, terminal_width(stream));
    if (layout.room != UNLIMITED) {
        make_room(&layout);
        abbreviate_names(&layout, layout.widths[layout.name_column]);
    }
    print_headings(&layout, stream);
    bool colour = wants_colour(stream);
    Buf line = {.scope = layout.scope};
    for (size_t row = 0; row < layout.row_count; row++) {
        line.len = 0;
        put_cells(&line, &layout, row_at(&layout, row));
        if (colour && row_fails(&layout, row))
            fprintf(stream, "\033[31m%.*s\033[0m\n", (int)line.len - 1, line.ptr);
        else
            fwrite(line.ptr, 1, line.len, stream);
    }
    release(layout.scope);
}

void markdown_code(Buf *out, const char *text)
{
    /* A fence longer than all the backticks inside cannot be closed by them. */
    size_t fence = count_byte(str_of(text), '`') + 1;
    buf_repeat(out, '`', fence);
    buf_repeat(out, ' ', fence > 1);
    for (; *text; text++)
        buf_add(out, *text == '|' ? STR("\\|") : (Str){text, 1});
    buf_repeat(out, ' ', fence > 1);
    buf_repeat(out, '`', fence);
}

static void put_markdown_words(Buf *out, Str text, const char *emphasis)
{
    bool starred = str_ends(text, "*");
    buf_printf(out, "%s%.*s%s%s", emphasis, (int)text.len - starred, text.ptr, emphasis,
               starred ? "\\*" : "");
}

static void put_markdown_cell(Buf *out, CellKind kind, const char *text, bool fails)
{
    bool bold = fails && kind == CELL_NUMBER && strstr(text, "->");
    if (kind == CELL_VERDICT)
        buf_printf(out, "\xe2\x9d\x8c **%s**", text); /* a red cross */
    else if (kind == CELL_CODE || kind == CELL_NAME)
        markdown_code(out, text);
    else
        put_markdown_words(out, str_of(text), bold ? "**" : "");
}

static void put_markdown_row(Buf *out, const Layout *layout, size_t row)
{
    for (size_t i = 0; i < layout->column_count; i++) {
        if (!layout->widths[i])
            continue;
        const char *text = row_at(layout, row)[i];
        buf_puts(out, "| ");
        if (*text)
            put_markdown_cell(out, layout->columns[i].kind, text, row_fails(layout, row));
        buf_char(out, ' ');
    }
    buf_puts(out, "|\n");
}

static void put_markdown_headings(Buf *out, const Layout *layout)
{
    Buf rule = {.scope = layout->scope};
    for (size_t i = 0; i < layout->column_count; i++) {
        const GridColumn *column = &layout->columns[i];
        if (!layout->widths[i])
            continue;
        buf_puts(out, "| ");
        if (column->group)
            buf_printf(out, "%s ", column->group);
        buf_printf(out, "%s ", column->heading);
        buf_puts(&rule, column->kind == CELL_NUMBER ? "|--:" : "|---");
    }
    buf_printf(out, "|\n%s|\n", buf_text(&rule));
}

size_t grid_markdown(const Grid *grid, Buf *out, size_t room)
{
    Layout layout = layout_of(grid, UNLIMITED);
    size_t end = out->len + room, all = layout.row_count, row = 0;
    layout.row_count = min_size(all, room / layout.column_count); /* more cannot fit */
    abbreviate_names(&layout, NAME_WIDTH_MARKDOWN);
    put_markdown_headings(out, &layout);
    for (; row < layout.row_count; row++) {
        size_t start = out->len;
        put_markdown_row(out, &layout, row);
        if (out->len > end) {
            out->len = start;
            break;
        }
    }
    release(layout.scope);
    return all - row;
}
