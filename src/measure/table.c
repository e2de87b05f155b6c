#include "measure/table.h"

enum { BAR_WIDTH = 8 };

typedef enum {
    FIGURE_CAP,
    FIGURE_REGISTERS,
    FIGURE_STORES,
    FIGURE_LOADS,
    FIGURE_STACK,
    FIGURE_SHARED,
    FIGURE_THREADS,
    FIGURE_BLOCKS,
    FIGURE_OCCUPANCY,
    FIGURE_COUNT
} Figure;

/* clang-format off */
static const GridColumn figure_columns[FIGURE_COUNT] = {
    {"cap",      CELL_NUMBER, 1},
    {"regs",     CELL_NUMBER},
    {"spill st", CELL_NUMBER},
    {"spill ld", CELL_NUMBER, 10},
    {"stack",    CELL_NUMBER, 4},
    {"shared",   CELL_NUMBER, 7},
    {"threads",  CELL_NUMBER, 2},
    {"blocks",   CELL_NUMBER, 8},
    {"occ",      CELL_NUMBER},
};
static const GridColumn verdict_column = {"",      CELL_VERDICT},
                        arch_column    = {"arch",  CELL_WORDS},
                        bar_column     = {"",      CELL_CODE,  6},
                        limit_column   = {"limit", CELL_WORDS, 3},
                        file_column    = {"file",  CELL_CODE,  9},
                        note_column    = {"",      CELL_WORDS};
/* clang-format on */

/* What is shown for each architecture when they are side by side. */
static const Figure main_figures[] = {FIGURE_REGISTERS, FIGURE_STORES, FIGURE_STACK,
                                      FIGURE_OCCUPANCY};

static unsigned figure_of(const Measurement *measurement, Figure figure)
{
    const Resources *resources = &measurement->figures;
    unsigned percent = (unsigned)(measurement->occupancy.fraction * 100 + 0.5);
    const unsigned values[FIGURE_COUNT] = {measurement->cap,
                                           resources->registers,
                                           resources->spill_stores,
                                           resources->spill_loads,
                                           resources->total_stack,
                                           resources->shared,
                                           measurement->threads,
                                           measurement->occupancy.blocks,
                                           has_occupancy(measurement) ? percent : UNKNOWN};
    return values[figure];
}

static void put_number(Buf *out, unsigned value)
{
    if (value == UNKNOWN)
        buf_char(out, '?');
    else
        buf_uint(out, value);
}

/* The spill stores of callees, where they are shown after a "+"; otherwise 0. */
static unsigned addend_of(const Measurement *measurement, Figure figure)
{
    bool shown = figure == FIGURE_STORES && measurement->figures.spill_stores != UNKNOWN;
    return shown ? measurement->figures.callee_spill_stores : 0;
}

static void put_value(Buf *out, const Measurement *measurement, Figure figure)
{
    unsigned value = figure_of(measurement, figure), addend = addend_of(measurement, figure);
    if (figure == FIGURE_CAP && value == REGISTERS_MAX)
        buf_puts(out, "none");
    else
        put_number(out, value);
    if (figure == FIGURE_OCCUPANCY && value != UNKNOWN)
        buf_char(out, '%');
    if (addend) {
        buf_char(out, '+');
        put_number(out, addend);
    }
}

static bool differs(const Measurement *a, const Measurement *b, Figure figure)
{
    return figure_of(a, figure) != figure_of(b, figure) ||
           addend_of(a, figure) != addend_of(b, figure);
}

static bool is_at_best_size(const Measurement *measurement)
{
    return measurement->threads_from == THREADS_BEST && measurement->threads != UNKNOWN;
}

/* `line` may be NULL. The figure `starred` is marked if the block size was chosen for it. */
static void add_figure(Grid *grid, const Line *line, Figure figure, Figure starred)
{
    if (line && line->now) {
        if (line->old && differs(line->old, line->now, figure)) {
            put_value(&grid->text, line->old, figure);
            buf_puts(&grid->text, "->");
        }
        put_value(&grid->text, line->now, figure);
        if (figure == starred && is_at_best_size(line->now))
            buf_char(&grid->text, '*');
    }
    grid_end_cell(grid);
}

static void add_bar_and_limit(Grid *grid, const Measurement *measurement)
{
    bool known = measurement && has_occupancy(measurement);
    if (known) {
        size_t filled = (size_t)(measurement->occupancy.fraction * (double)BAR_WIDTH + 0.5);
        buf_add(&grid->text, (Str){&"########........"[BAR_WIDTH - filled], BAR_WIDTH});
    }
    grid_end_cell(grid);
    grid_cell(grid, known ? limit_names[measurement->occupancy.limit] : NULL);
}

static void add_label(Grid *grid, const char *label, bool failed)
{
    grid_cell(grid, failed ? "FAIL" : NULL);
    grid_cell(grid, label);
}

static void fill_line_by_line(Scope *scope, Grid *grid, const Table *table)
{
    Figure first = table->label_is_cap ? FIGURE_REGISTERS : FIGURE_CAP;
    PUSH(scope, grid->columns) = arch_column;
    for (Figure figure = first; figure < FIGURE_COUNT; figure++)
        PUSH(scope, grid->columns) = figure_columns[figure];
    const GridColumn last[] = {bar_column, limit_column, file_column, note_column};
    for (size_t i = 0; i < COUNT(last); i++)
        PUSH(scope, grid->columns) = last[i];
    EACH (const Line, line, table->lines) {
        add_label(grid, line->label, line->failed);
        grid_cell(grid, line->arch);
        for (Figure figure = first; figure < FIGURE_COUNT; figure++)
            add_figure(grid, line, figure, FIGURE_THREADS);
        add_bar_and_limit(grid, line->now);
        grid_cell(grid, line->file);
        grid_cell(grid, line->note);
    }
}

/* The row of the lines from `first` up to `end`. */
static void add_kernel(Grid *grid, const Table *table, const Line *first, const Line *end)
{
    bool failed = false;
    const char *file = first->file;
    for (const Line *line = first; line < end; line++) {
        failed |= line->failed;
        if (file && strcmp(file, line->file) != 0)
            file = NULL;
    }
    add_label(grid, first->label, failed);
    EACH (const char *, arch, table->archs) {
        const Line *line = first;
        while (line < end && line->arch != *arch)
            line++;
        for (size_t i = 0; i < COUNT(main_figures); i++)
            add_figure(grid, line < end ? line : NULL, main_figures[i], FIGURE_OCCUPANCY);
    }
    grid_cell(grid, file);
}

static void fill_side_by_side(Scope *scope, Grid *grid, const Table *table)
{
    EACH (const char *, arch, table->archs)
        for (size_t i = 0; i < COUNT(main_figures); i++) {
            GridColumn column = figure_columns[main_figures[i]];
            column.group = *arch;
            if (main_figures[i] == FIGURE_STORES)
                column.heading = "spill";
            PUSH(scope, grid->columns) = column;
        }
    PUSH(scope, grid->columns) = file_column;
    const Line *lines = table->lines.at;
    for (size_t from = 0, to = 0; from < table->lines.len; from = to) {
        while (to < table->lines.len && lines[to].kernel == lines[from].kernel)
            to++;
        add_kernel(grid, table, lines + from, lines + to);
    }
}

Grid table_grid(Scope *scope, const Table *table)
{
    Grid grid = {.text.scope = scope};
    PUSH(scope, grid.columns) = verdict_column;
    PUSH(scope, grid.columns) = (GridColumn){table->heading, CELL_NAME};
    (table->archs.len ? fill_side_by_side : fill_line_by_line)(scope, &grid, table);
    return grid;
}

void table_print(Scope *scope, const Table *table, FILE *stream)
{
    scope = scope_child(scope);
    Grid grid = table_grid(scope, table);
    if (table->archs.len && !grid_fits(&grid, stream))
        grid = table_grid(scope, &(Table){table->heading, table->lines});
    grid_print(&grid, stream);
    release(scope);
}

static bool has_callee_spills(const Measurement *measurement)
{
    return addend_of(measurement, FIGURE_STORES) > 0;
}

static bool is_at_recorded_size(const Measurement *measurement)
{
    return measurement->threads_from == THREADS_BASELINE;
}

static bool any_line(const Table *table, bool (*has)(const Measurement *))
{
    EACH (const Line, line, table->lines)
        if ((line->now && has(line->now)) || (line->old && has(line->old)))
            return true;
    return false;
}

void table_print_legend(const Table *table, bool markdown, FILE *stream)
{
    static const struct {
        bool (*applies)(const Measurement *);
        const char *text;
    } marks[] = {
        {is_at_best_size,
         "* no thread bound: at the block size with the best occupancy; choose one "
         "with --threads or \"launch\""},
        {has_callee_spills, "+ spill stores in the functions that the kernel calls"},
        {measurement_has_unknown, "? unknown, and so within no budget"},
        {is_at_recorded_size, "(occupancy is at the block size that the baseline recorded)"},
    };
    for (size_t i = 0; i < COUNT(marks); i++)
        if (any_line(table, marks[i].applies))
            fprintf(stream, "%s%s\n", markdown ? "\n\\" : "", marks[i].text);
}
