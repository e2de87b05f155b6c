/*
 * Sheets that a porter reads and classifies before the parser needs them. Each starts a little
 * before the last one ends, so that the statement which was cut short is nearly always whole in the
 * next.
 */
#ifndef PARSE_READ_AHEAD_H
#define PARSE_READ_AHEAD_H

#include "base/porter.h"
#include "io/source.h"
#include "parse/sheet.h"

typedef struct ReadAhead ReadAhead;

typedef struct {
    Porter *porter; /* it is started */
    Source *source; /* not a pipe */
    const Scanner *scan;
} ReadAheadSetup;

/* The input up to the offset `end` has been read. */
ReadAhead *read_ahead_new(Scope *scope, ReadAheadSetup setup, uint64_t end);
/* The first sheet that goes on past the offset `end`, or is the last; NULL if none is ordered. */
Sheet *read_ahead_next(ReadAhead *ahead, uint64_t end);
/* Has those before that one filled again. Until then, what was in them stays. */
void read_ahead_recycle(ReadAhead *ahead);

#endif
