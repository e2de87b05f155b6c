/* A module through a whole job, from text to text. It needs no CMocka, so fuzzers use it too. */
#ifndef SUPPORT_REWRITE_H
#define SUPPORT_REWRITE_H

#include "pipeline/job.h"

/* How the module is read; none of it may change the result. Zeroed is the usual way. */
typedef struct {
    const Scanner *scan;
    size_t chunk;
    bool has_porter;
    bool uncached;
} Manner;

typedef struct {
    Outcome outcome;
    Str text;     /* empty if there were errors */
    Str findings; /* a line for each */
} Rewritten;

const Policy *policy_of(Scope *scope, const char *json);
Rewritten rewrite_text(Scope *scope, Setup setup, Str text, Manner manner);
/* `text` after enough blank lines that the window has to slide all through it. */
Str padded(Scope *scope, Str text);

#endif
