#include "base/porter.h"

#include "base/pool.h"
#include "base/signal_cleanup.h"

#include <sched.h>
#include <stdatomic.h>

/* Waking a thread takes about as long as an errand, so each side yields for a while first. */
enum { ERRANDS_MAX = 16, YIELDS_BEFORE_SLEEP = 256 };

typedef struct {
    void (*run)(void *);
    void *argument;
} Errand;

typedef enum { PORTER_NEW, PORTER_RUNNING, PORTER_UNAVAILABLE } PorterState;

struct Porter {
    Scope *scope;
    PorterState state;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Errand errands[ERRANDS_MAX]; /* ticket N is at N % ERRANDS_MAX */
    _Atomic Ticket posted, done;
    atomic_bool failed;
    Failure failure;
};

static void wait_for(Porter *porter, const _Atomic Ticket *counter, Ticket wanted)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (*counter >= wanted)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&porter->lock);
    while (*counter < wanted)
        pthread_cond_wait(&porter->changed, &porter->lock);
    pthread_mutex_unlock(&porter->lock);
}

static void advance(Porter *porter, _Atomic Ticket *counter)
{
    pthread_mutex_lock(&porter->lock);
    ++*counter;
    pthread_mutex_unlock(&porter->lock);
    pthread_cond_signal(&porter->changed);
}

static void call_errand(Scope *scope, void *argument)
{
    (void)scope;
    const Errand *errand = argument;
    errand->run(errand->argument);
}

/* An errand with nothing to run ends the thread. */
static void *run_errands(void *argument)
{
    Porter *porter = argument;
    for (;; advance(porter, &porter->done)) {
        Ticket next = porter->done + 1;
        wait_for(porter, &porter->posted, next);
        Errand *errand = &porter->errands[next % ERRANDS_MAX];
        if (!errand->run)
            return NULL;
        if (!porter->failed && !scope_try(NULL, call_errand, errand, &porter->failure))
            porter->failed = true;
    }
}

static void dismiss(void *memory)
{
    Porter *porter = memory;
    if (porter->state == PORTER_RUNNING) {
        porter_post(porter, NULL, NULL);
        pthread_join(porter->thread, NULL);
    }
    pthread_cond_destroy(&porter->changed);
    pthread_mutex_destroy(&porter->lock);
}

Porter *porter_new(Scope *scope)
{
    Porter *porter = alloc_resource(scope, sizeof *porter, dismiss);
    porter->scope = scope;
    pthread_mutex_init(&porter->lock, NULL);
    pthread_cond_init(&porter->changed, NULL);
    return porter;
}

static bool start_thread(Porter *porter)
{
    if (core_count() < 2)
        return false;
    cleanup_start(porter->scope);
    return pthread_create(&porter->thread, NULL, run_errands, porter) == 0;
}

bool porter_start(Porter *porter)
{
    if (porter->state == PORTER_NEW)
        porter->state = start_thread(porter) ? PORTER_RUNNING : PORTER_UNAVAILABLE;
    return porter->state == PORTER_RUNNING;
}

Ticket porter_post(Porter *porter, void (*errand)(void *), void *argument)
{
    Ticket ticket = porter->posted + 1;
    if (ticket > ERRANDS_MAX)
        wait_for(porter, &porter->done, ticket - ERRANDS_MAX);
    porter->errands[ticket % ERRANDS_MAX] = (Errand){errand, argument};
    advance(porter, &porter->posted);
    return ticket;
}

Ticket porter_last(const Porter *porter)
{
    return porter->posted;
}

bool porter_is_past(const Porter *porter, Ticket ticket)
{
    return porter->done >= ticket;
}

void porter_await(Porter *porter, Ticket ticket)
{
    wait_for(porter, &porter->done, ticket);
    if (porter->failed)
        fail("%s", porter->failure.message);
}

void porter_settle(Porter *porter)
{
    wait_for(porter, &porter->done, porter->posted);
}
