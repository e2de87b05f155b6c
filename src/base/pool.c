#include "base/pool.h"

#include "base/signal_cleanup.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    AHEAD_MAX = 256,       /* tasks begun but not handed back: bounds memory and descriptors */
    STACK_SIZE = 16 << 20, /* the demangler recurses as deep as a name is long */
    PROGRESS_DELAY_MS = 500,
};

typedef struct {
    Task task;
    const Work *work;
    Failure failure;
    bool done;
} Slot;

typedef struct {
    const Work *work;
    Scope *scope;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t begun, finished;
    bool stopping;
    bool progress_shown;
    size_t thread_count;
    pthread_t threads[AHEAD_MAX];
    Slot *slots; /* task i is in slot i % AHEAD_MAX */
} Pool;

static void call_work(Scope *scope, void *argument)
{
    (void)scope;
    Slot *slot = argument;
    slot->work->work(&slot->task, slot->work->context);
}

/* Runs the next task, if there is one and room for it. Called with the lock held. */
static bool work_once(Pool *pool)
{
    if (pool->begun == pool->work->count || pool->begun - pool->finished == AHEAD_MAX)
        return false;
    size_t index = pool->begun++;
    Slot *slot = &pool->slots[index % AHEAD_MAX];
    pthread_mutex_unlock(&pool->lock);
    slot->work = pool->work;
    slot->task = (Task){.scope.cleanup = pool->scope->cleanup, .index = index};
    if (!scope_try(&slot->task.scope, call_work, slot, &slot->failure))
        slot->task.error = slot->failure.message;
    pthread_mutex_lock(&pool->lock);
    slot->done = true;
    pthread_cond_broadcast(&pool->changed);
    return true;
}

static void *worker(void *argument)
{
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping)
        if (!work_once(pool))
            pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void erase_progress(Pool *pool)
{
    if (pool->progress_shown)
        fputs("\r\033[K", stderr);
    pool->progress_shown = false;
}

static void stop(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    for (size_t i = pool->finished; i < pool->begun; i++)
        scope_close(&pool->slots[i % AHEAD_MAX].task.scope);
    erase_progress(pool);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
}

unsigned core_count(void)
{
#ifdef CPU_COUNT /* a container may be given only some of the machine's */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (unsigned)online : 1;
}

/* The caller works too, so threads that cannot be started are only missed for their speed. */
static void start_threads(Pool *pool)
{
    const Work *work = pool->work;
    size_t wanted = min_size(work->count, AHEAD_MAX);
    if (wanted > 1)
        wanted = min_size(wanted, work->jobs ? work->jobs : core_count());
    if (wanted < 2)
        return;
    cleanup_start(pool->scope);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (pool->thread_count < wanted - 1 &&
           pthread_create(&pool->threads[pool->thread_count], &attributes, worker, pool) == 0)
        pool->thread_count++;
    pthread_attr_destroy(&attributes);
}

static long now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void finish_next(Pool *pool)
{
    Slot *slot = &pool->slots[pool->finished % AHEAD_MAX];
    pthread_mutex_lock(&pool->lock);
    while (!slot->done)
        if (!work_once(pool))
            pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);

    erase_progress(pool);
    pool->work->finish(&slot->task, pool->work->context);
    scope_close(&slot->task.scope);

    pthread_mutex_lock(&pool->lock);
    slot->done = false;
    pool->finished++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void finish_all(Scope *scope, void *argument)
{
    (void)scope;
    Pool *pool = argument;
    const Work *work = pool->work;
    start_threads(pool);
    bool progress = work->progress && work->count > 1 && isatty(STDERR_FILENO);
    long began = progress ? now_ms() : 0;
    while (pool->finished < work->count) {
        if (progress && now_ms() - began > PROGRESS_DELAY_MS) {
            fflush(stdout);
            fprintf(stderr, "%s %zu/%zu", work->progress, pool->finished + 1, work->count);
            pool->progress_shown = true;
        }
        finish_next(pool);
    }
}

void pool_run(Scope *scope, const Work *work)
{
    Pool pool = {.work = work, .scope = scope};
    pool.slots = alloc(scope, min_size(work->count, AHEAD_MAX) * sizeof *pool.slots);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.changed, NULL);
    /* The workers use the caller's frame, so they have to stop before a failure unwinds it. */
    Failure failure;
    bool finished = scope_try(scope, finish_all, &pool, &failure);
    stop(&pool);
    release(pool.slots);
    if (!finished)
        fail("%s", failure.message);
}
