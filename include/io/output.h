/*
 * Where a module is written. A file is replaced whole or not at all. A stream (standard output, a
 * FIFO, a device) cannot be taken back, so one that is released unfinished ends in a line that
 * ptxas rejects.
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/temp.h"

typedef struct Output Output;

/* "-" is standard output. A symbolic link is followed, and stays a link. */
Output *output_open(Scope *scope, const char *path);
/* Writes into a file that the caller has made. */
Output *output_into(Scope *scope, Temp *temp);
Writer output_writer(Output *output);
/* Whether output_rewind can take back what was written. */
bool output_can_rewind(const Output *output);
void output_rewind(Output *output);
/* Writes out the rest. Returns the closed file, for temp_commit, or NULL for a stream. */
Temp *output_finish(Output *output);
/* Finishes it and, if it is a file, puts it in place. */
void output_commit(Output *output);
/* Makes `text` the whole of `path`. */
void output_save(Scope *scope, const char *path, Str text);

#endif
