#include "io/async_writer.h"

enum { PARCELS = 4, PARTS_MAX = 4096 };

typedef struct {
    Writer to;
    Ticket ticket; /* of the errand that last had it */
    size_t part_count, copied;
    Str parts[PARTS_MAX]; /* each is lent, or in `copies` */
    char copies[ASYNC_BLOCK];
} Parcel;

struct AsyncWriter {
    Scope own; /* so that the parcels outlast their errands */
    Porter *porter;
    Parcel *parcels, *open;
};

static void finalize(void *memory)
{
    AsyncWriter *async = memory;
    porter_settle(async->porter);
    scope_close(&async->own);
}

AsyncWriter *async_new(Scope *scope, Porter *porter, Writer to)
{
    AsyncWriter *async = alloc_resource(scope, sizeof *async, finalize);
    async->porter = porter;
    /* They are not cleared, since pages that are never touched cost nothing. */
    async->open = async->parcels = resize(&async->own, NULL, PARCELS * sizeof(Parcel));
    for (Parcel *parcel = async->parcels; parcel < async->parcels + PARCELS; parcel++) {
        parcel->to = to;
        parcel->ticket = parcel->part_count = parcel->copied = 0;
    }
    return async;
}

static void deliver(void *argument)
{
    const Parcel *parcel = argument;
    for (size_t i = 0; i < parcel->part_count; i++)
        parcel->to.write(parcel->to.context, parcel->parts[i]);
}

void async_send(AsyncWriter *async)
{
    if (!async->open->part_count)
        return;
    async->open->ticket = porter_post(async->porter, deliver, async->open);
    Parcel *next = async->parcels + (async->open - async->parcels + 1) % PARCELS;
    porter_await(async->porter, next->ticket);
    next->part_count = next->copied = 0;
    async->open = next;
}

void async_lend(AsyncWriter *async, Str bytes)
{
    Parcel *parcel = async->open;
    parcel->parts[parcel->part_count++] = bytes;
    if (parcel->part_count == PARTS_MAX || parcel->copied == ASYNC_BLOCK)
        async_send(async);
}

void async_copy(AsyncWriter *async, Str bytes)
{
    while (bytes.len) {
        Parcel *parcel = async->open;
        Str part = str_first(bytes, ASYNC_BLOCK - parcel->copied);
        const char *copy = memcpy(parcel->copies + parcel->copied, part.ptr, part.len);
        parcel->copied += part.len;
        async_lend(async, (Str){copy, part.len});
        bytes = str_after(bytes, part.len);
    }
}

void async_drain(AsyncWriter *async)
{
    async_send(async);
    porter_await(async->porter, porter_last(async->porter));
}
