/* A thread that writes full blocks while its owner fills the next. */
#ifndef IO_ASYNC_WRITER_H
#define IO_ASYNC_WRITER_H

#include "base/scope.h"

enum { ASYNC_BLOCK = 128 << 10 };

typedef struct AsyncWriter AsyncWriter;

/* Returns NULL if there is no core or no thread for it. Releasing it drops the blocks not yet
 * begun. */
AsyncWriter *async_start(Scope *scope, int fd);
/* The block to fill next; NULL, with errno, if a write has failed. */
char *async_take(AsyncWriter *async);
/* Queues the block last taken, which is full. */
void async_give(AsyncWriter *async);
/* Waits until all is written. Returns false, with errno, if a write has failed. */
bool async_drain(AsyncWriter *async);

#endif
