/* A unified diff, made from the record of an input's edits. */
#ifndef REWRITE_DIFF_H
#define REWRITE_DIFF_H

#include "rewrite/editor.h"

/* Reads `source` again. Appends nothing if there are no edits. */
void diff_write(Scope *scope, Source *source, const Edits *edits, Spool *out);

#endif
