/* Turns the tokens of a sentence into text. */
#ifndef DIFFERENTIAL_SPACING_H
#define DIFFERENTIAL_SPACING_H

#include "base/scope.h"

/* With a space between tokens. */
Str spacing_plain(Scope *scope, Str sentence);
/* In a random style: with LF, CRLF, CR or no line ends, glued, or strewn with comments. */
Str spacing_ptx(Scope *scope, Str sentence, uint64_t *seed);

#endif
