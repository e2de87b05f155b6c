#include "base/signal_cleanup.h"

static void *await_signal(void *argument)
{
    SignalCleanup *cleanup = argument;
    int signal;
    if (sigwait(&cleanup->signals, &signal) != 0)
        return NULL;
    cleanup_enter(cleanup); /* for good: nothing new is created from here on */
    for (Undo *undo = cleanup->undos; undo; undo = undo->next)
        undo->run(undo->record, signal);
    pthread_sigmask(SIG_UNBLOCK, &cleanup->signals, NULL);
    raise(signal);
    return NULL;
}

void cleanup_init(SignalCleanup *cleanup)
{
    *cleanup = (SignalCleanup){.started = false};
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&cleanup->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

void cleanup_start(Scope *scope)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    SignalCleanup *cleanup = scope->cleanup;
    if (!cleanup || cleanup->started)
        return;
    sigemptyset(&cleanup->signals);
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct sigaction action;
        /* One that the parent ignores, as nohup does, stays ignored. */
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&cleanup->signals, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &cleanup->signals, NULL);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, await_signal, cleanup);
    if (error)
        fail("cannot start a thread: %s", strerror(error));
    pthread_detach(thread);
    cleanup->started = true;
}

void cleanup_enter(SignalCleanup *cleanup)
{
    if (cleanup)
        pthread_mutex_lock(&cleanup->lock);
}

void cleanup_leave(SignalCleanup *cleanup)
{
    if (cleanup)
        pthread_mutex_unlock(&cleanup->lock);
}

void cleanup_add(SignalCleanup *cleanup, Undo *undo, void (*run)(void *, int), void *record)
{
    if (!cleanup)
        return;
    cleanup_enter(cleanup);
    *undo = (Undo){run, record, cleanup, cleanup->undos, &cleanup->undos};
    if (undo->next)
        undo->next->link = &undo->next;
    cleanup->undos = undo;
    cleanup_leave(cleanup);
}

void cleanup_remove(Undo *undo)
{
    SignalCleanup *cleanup = undo->cleanup;
    if (!cleanup)
        return;
    cleanup_enter(cleanup);
    *undo->link = undo->next;
    if (undo->next)
        undo->next->link = undo->link;
    undo->cleanup = NULL;
    cleanup_leave(cleanup);
}
