/* Rows of cells, laid out for a terminal or as a Markdown table. */
#ifndef MEASURE_GRID_H
#define MEASURE_GRID_H

#include "base/buf.h"

#include <stdio.h>

typedef enum {
    CELL_WORDS,   /* ptxpost's own */
    CELL_NUMBER,  /* aligned right */
    CELL_CODE,    /* a user's text */
    CELL_NAME,    /* the same, but it may be abbreviated; a grid has one such column */
    CELL_VERDICT, /* not empty in a row that fails */
} CellKind;

typedef struct {
    const char *heading;
    CellKind kind;
    unsigned expendable; /* on a narrow terminal the highest go first; 0: it always stays */
    const char *group;   /* a heading over neighbouring columns with this same pointer; or NULL */
} GridColumn;

/* Add the columns, and then the cells row by row. A column of empty cells is left out. */
typedef struct {
    VEC(GridColumn) columns;
    Buf text; /* the cells, each ending in a NUL */
    size_t cells;
} Grid;

/* Ends the cell that has been appended to `grid->text`. */
void grid_end_cell(Grid *grid);
/* A whole cell, which is escaped here. `text` may be NULL. */
void grid_cell(Grid *grid, const char *text);

/* Whether `stream` is no terminal, or one that is wide enough for it. */
bool grid_fits(const Grid *grid, FILE *stream);
/* Fits it to `stream` if that is a terminal. */
void grid_print(const Grid *grid, FILE *stream);
/* Appends as many rows as fit in about `room` bytes. Returns how many did not. */
size_t grid_markdown(const Grid *grid, Buf *out, size_t room);
/* Appends `text`, already escaped for the terminal, as a code span that is safe in a table. */
void markdown_code(Buf *out, const char *text);

#endif
