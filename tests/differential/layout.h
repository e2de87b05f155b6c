/* Turns the tokens of a sentence into text. */
#ifndef DIFFERENTIAL_LAYOUT_H
#define DIFFERENTIAL_LAYOUT_H

#include "base/scope.h"

/* With a space between tokens. */
Str layout_plain(Scope *scope, Str sentence);
/* In a random style: with LF, CRLF, CR or no line ends, glued, or strewn with comments. */
Str layout_ptx(Scope *scope, Str sentence, uint64_t *seed);

#endif
