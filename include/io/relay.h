/* A thread that writes full blocks while its owner fills the next. */
#ifndef IO_RELAY_H
#define IO_RELAY_H

#include "base/scope.h"

enum { RELAY_BLOCK = 128 << 10 };

typedef struct Relay Relay;

/* Returns NULL if there is no core or no thread for it. Releasing it drops the blocks not yet
 * begun. */
Relay *relay_start(Scope *scope, int fd);
/* The block to fill next; NULL, with errno, if a write has failed. */
char *relay_take(Relay *relay);
/* Queues the block last taken, which is full. */
void relay_give(Relay *relay);
/* Waits until all is written. Returns false, with errno, if a write has failed. */
bool relay_drain(Relay *relay);

#endif
