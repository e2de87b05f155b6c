/* Readings as an aligned table, or as Markdown. */
#ifndef MEASURE_TABLE_H
#define MEASURE_TABLE_H

#include "measure/measurement.h"

#include <stdio.h>

typedef struct {
    const char *label;      /* a user's text */
    const Measurement *now; /* NULL: there is only the note */
    const Measurement *old; /* NULL, or what `now` is compared with */
    const char *note;       /* NULL, or shown at the end */
} Line;

typedef struct {
    const char *heading; /* of the labels */
    VEC(Line) lines;
    bool label_is_cap; /* then there is no column for the cap */
} Table;

/* Fits it to `stream` if that is a terminal. */
void table_print(Scope *scope, const Table *table, FILE *stream);
void table_print_markdown(Scope *scope, const Table *table, FILE *stream);
/* Explains the marks in the table, if it has any. */
void table_print_legend(const Table *table, bool markdown, FILE *stream);
/* Appends `text` as a Markdown code span that is safe in a table. */
void markdown_code(Buf *out, const char *text);

#endif
