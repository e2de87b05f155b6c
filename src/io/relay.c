#include "io/relay.h"

#include "base/guard.h"
#include "base/pool.h"
#include "io/file.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

/* Waking a thread takes about as long as a write, so the slower side must never have to sleep. */
enum { BLOCKS = 4, YIELDS_BEFORE_SLEEP = 256 };

struct Relay {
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

static char *block_at(const Relay *relay, size_t number)
{
    return relay->blocks + number % BLOCKS * RELAY_BLOCK;
}

/* The next block is usually moments away, and waking this thread for it would hold up the owner. */
static void linger(Relay *relay)
{
    pthread_mutex_unlock(&relay->lock);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && relay->given == relay->written && !relay->stopping;
         i++)
        sched_yield();
    pthread_mutex_lock(&relay->lock);
}

static void *write_on(void *argument)
{
    Relay *relay = argument;
    pthread_mutex_lock(&relay->lock);
    while (!relay->stopping && !relay->error) {
        if (relay->written == relay->given) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        pthread_mutex_unlock(&relay->lock);
        int error =
            write_all(relay->fd, (Str){block_at(relay, relay->written), RELAY_BLOCK}) ? 0 : errno;
        pthread_mutex_lock(&relay->lock);
        relay->error = error;
        relay->written++;
        if (error || relay->given - relay->written <= BLOCKS / 2)
            pthread_cond_signal(&relay->changed);
        linger(relay);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static void stop(void *memory)
{
    Relay *relay = memory;
    pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    if (relay->started)
        pthread_join(relay->thread, NULL);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    scope_close(&relay->own);
}

Relay *relay_start(Scope *scope, int fd)
{
    if (core_count() < 2)
        return NULL;
    guard_start(scope);
    Relay *relay = alloc_resource(scope, sizeof *relay, stop);
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
    relay->own.parent = scope;
    relay->fd = fd;
    relay->blocks = resize(&relay->own, NULL, (size_t)BLOCKS * RELAY_BLOCK);
    relay->started = pthread_create(&relay->thread, NULL, write_on, relay) == 0;
    if (relay->started)
        return relay;
    release(relay);
    return NULL;
}

static bool wait_until_at_most(Relay *relay, size_t queued)
{
    pthread_mutex_lock(&relay->lock);
    while (relay->given - relay->written > queued && !relay->error)
        pthread_cond_wait(&relay->changed, &relay->lock);
    int error = relay->error;
    pthread_mutex_unlock(&relay->lock);
    errno = error;
    return !error;
}

char *relay_take(Relay *relay)
{
    return wait_until_at_most(relay, BLOCKS - 1) ? block_at(relay, relay->given) : NULL;
}

void relay_give(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->given++;
    pthread_mutex_unlock(&relay->lock);
    pthread_cond_signal(&relay->changed);
}

bool relay_drain(Relay *relay)
{
    return wait_until_at_most(relay, 0);
}
