/* Gathers text into parcels, which a porter hands to a writer. */
#ifndef IO_ASYNC_WRITER_H
#define IO_ASYNC_WRITER_H

#include "base/porter.h"
#include "io/file.h"

/* A parcel is sent once this much has been copied into it. */
enum { ASYNC_BLOCK = 128 << 10 };

typedef struct AsyncWriter AsyncWriter;

/* `to` is called on the thread of `porter`, which is started. What is not sent by the end is lost.
 */
AsyncWriter *async_new(Scope *scope, Porter *porter, Writer to);
void async_copy(AsyncWriter *async, Str bytes);
/* `bytes` must stay as they are until the porter has run what the next async_send posts. */
void async_lend(AsyncWriter *async, Str bytes);
void async_send(AsyncWriter *async);
/* Returns when `to` has had all the text. */
void async_drain(AsyncWriter *async);

#endif
