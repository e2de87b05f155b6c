#include "io/async_writer.h"

#include "base/pool.h"
#include "base/signal_cleanup.h"
#include "io/file.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

/* Waking a thread takes about as long as a write, so the slower side must never have to sleep. */
enum { BLOCKS = 4, YIELDS_BEFORE_SLEEP = 256 };

struct AsyncWriter {
    Scope own; /* so that the blocks outlast the thread */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int fd;
    char *blocks;
    atomic_size_t given; /* block i is at i % BLOCKS */
    size_t written;
    int error;
    bool started;
    atomic_bool stopping;
};

static char *block_at(const AsyncWriter *async, size_t number)
{
    return async->blocks + number % BLOCKS * ASYNC_BLOCK;
}

/* The next block is usually moments away, and waking this thread for it would hold up the owner. */
static void linger(AsyncWriter *async)
{
    pthread_mutex_unlock(&async->lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && async->given == async->written && !async->stopping;
         i++)
        sched_yield();
    pthread_mutex_lock(&async->lock);
}

static void *write_on(void *argument)
{
    AsyncWriter *async = argument;
    pthread_mutex_lock(&async->lock);
    while (!async->stopping && !async->error) {
        if (async->written == async->given) {
            pthread_cond_wait(&async->changed, &async->lock);
            continue;
        }
        pthread_mutex_unlock(&async->lock);
        int error =
            write_all(async->fd, (Str){block_at(async, async->written), ASYNC_BLOCK}) ? 0 : errno;
        pthread_mutex_lock(&async->lock);
        async->error = error;
        async->written++;
        if (error || async->given - async->written <= BLOCKS / 2)
            pthread_cond_signal(&async->changed);
        linger(async);
    }
    pthread_mutex_unlock(&async->lock);
    return NULL;
}

static void stop(void *memory)
{
    AsyncWriter *async = memory;
    pthread_mutex_lock(&async->lock);
    async->stopping = true;
    pthread_cond_signal(&async->changed);
    pthread_mutex_unlock(&async->lock);
    if (async->started)
        pthread_join(async->thread, NULL);
    pthread_cond_destroy(&async->changed);
    pthread_mutex_destroy(&async->lock);
    scope_close(&async->own);
}

AsyncWriter *async_start(Scope *scope, int fd)
{
    if (core_count() < 2)
        return NULL;
    cleanup_start(scope);
    AsyncWriter *async = alloc_resource(scope, sizeof *async, stop);
    pthread_mutex_init(&async->lock, NULL);
    pthread_cond_init(&async->changed, NULL);
    async->fd = fd;
    async->blocks = resize(&async->own, NULL, (size_t)BLOCKS * ASYNC_BLOCK);
    async->started = pthread_create(&async->thread, NULL, write_on, async) == 0;
    if (async->started)
        return async;
    release(async);
    return NULL;
}

static bool wait_until_at_most(AsyncWriter *async, size_t queued)
{
    pthread_mutex_lock(&async->lock);
    while (async->given - async->written > queued && !async->error)
        pthread_cond_wait(&async->changed, &async->lock);
    int error = async->error;
    pthread_mutex_unlock(&async->lock);
    errno = error;
    return !error;
}

char *async_take(AsyncWriter *async)
{
    return wait_until_at_most(async, BLOCKS - 1) ? block_at(async, async->given) : NULL;
}

void async_give(AsyncWriter *async)
{
    pthread_mutex_lock(&async->lock);
    async->given++;
    pthread_mutex_unlock(&async->lock);
    pthread_cond_signal(&async->changed);
}

bool async_drain(AsyncWriter *async)
{
    return wait_until_at_most(async, 0);
}
