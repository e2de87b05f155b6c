/* From a place in the file that ptxas read, back to the user's input or injected file. */
#ifndef VERIFY_ORIGIN_H
#define VERIFY_ORIGIN_H

#include "pipeline/module_index.h"

/* A module as ptxas is given it. */
typedef struct {
    const Job *job;       /* that wrote it; its source must still be readable */
    const char *path;     /* of the file */
    const Edits *edits;   /* that lead from the input to it; NULL if it is the input */
    const Target *target; /* NULL if it is unknown */
} Rewritten;

typedef struct {
    Scope *scope;
    const Rewritten *module;
    Str text; /* of the file; all offsets below are in this */
    const ModuleIndex *index;
    Matcher *matcher;
} Origins;

/* Reads the whole file into memory. */
Origins *origins_new(Scope *scope, const Rewritten *module);
/* The line, without blanks at either end. Past the end of the file, it is the last line. */
Span origins_line(const Origins *origins, uint64_t line);
/* Widens a line to the statements that it is part of. */
Span origins_statement(const Origins *origins, Span line);
/* Where the user wrote the text at `offset`, and in which kernel. */
Place origins_place(const Origins *origins, uint64_t offset);

#endif
