/*
 * Where a module is written. A file is replaced whole or not at all. A stream (standard output, a
 * FIFO, a device) cannot be taken back, so one that is released unfinished ends in a line that
 * ptxas rejects.
 */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/porter.h"
#include "io/temp.h"

typedef struct Output Output;

/* "-" is standard output. A symbolic link is followed, and stays a link. */
Output *output_open(Scope *scope, const char *path);
/* Writes into a file that the caller has made. */
Output *output_into(Scope *scope, Temp *temp);
Writer output_writer(Output *output);
/* Once the output has proved to be large, `porter` writes it. It must outlast the output. */
void output_use_porter(Output *output, Porter *porter);
/*
 * Writes `bytes`, perhaps without a copy. Only an errand that is posted to the output's porter
 * after the next output_send may change them.
 */
void output_lend(Output *output, Str bytes);
void output_send(Output *output);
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
