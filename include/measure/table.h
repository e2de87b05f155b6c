/* Measurements as a table. */
#ifndef MEASURE_TABLE_H
#define MEASURE_TABLE_H

#include "measure/grid.h"
#include "measure/measurement.h"

typedef struct {
    const char *label;      /* a user's text */
    const Measurement *now; /* NULL: there is only the note */
    const Measurement *old; /* NULL, or what `now` is compared with */
    const char *note;       /* NULL, or shown at the end */
    const char *arch;       /* NULL, or shown after the label */
    const char *file;       /* NULL, or shown before the note */
    bool failed;
    size_t kernel; /* neighbouring lines with the same number may share a row */
} Line;

typedef VEC(Line) Lines;

typedef struct {
    const char *heading; /* of the labels */
    Lines lines;
    bool label_is_cap; /* then there is no column for the cap */
    /* If there are any, a kernel has one row, with the main figures for each of these side by side.
     * The `arch` of a line is then one of these pointers. */
    Strings archs;
} Table;

Grid table_grid(Scope *scope, const Table *table);
/* Fits it to `stream` if that is a terminal, if need be with a row for each line. */
void table_print(Scope *scope, const Table *table, FILE *stream);
/* Explains the marks in the table, if it has any. */
void table_print_legend(const Table *table, bool markdown, FILE *stream);

#endif
