/* Does for the statements that the cache knows what the grammar does, besides judging them. */
#ifndef PARSE_REPLAY_H
#define PARSE_REPLAY_H

#include "parse/layout.h"

/* Why replay_layouts has stopped. */
typedef enum {
    HALT_NONE,
    HALT_FOR_GRAMMAR,  /* at something that never has a template or a layout */
    HALT_FOR_TEMPLATE, /* the phrase has no layout, or other names than that needs */
} Halt;

/*
 * Moves the parser, which is at a token between statements, past all phrases that have a layout. It
 * may stop after the braces of the next.
 */
Halt replay_layouts(Parser *p, const Layouts *table);
void replay_template(Parser *p, const Match *match);

#endif
