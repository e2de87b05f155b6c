#include "base/guard.h"

static void *await_signal(void *argument)
{
    Guard *guard = argument;
    int signal;
    if (sigwait(&guard->signals, &signal) != 0)
        return NULL;
    guard_enter(guard); /* for good: nothing new is created from here on */
    for (Undo *undo = guard->undos; undo; undo = undo->next)
        undo->run(undo->record, signal);
    pthread_sigmask(SIG_UNBLOCK, &guard->signals, NULL);
    raise(signal);
    return NULL;
}

void guard_init(Guard *guard)
{
    *guard = (Guard){.started = false};
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&guard->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
}

void guard_start(Scope *scope)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    Guard *guard = scope->guard;
    if (!guard || guard->started)
        return;
    sigemptyset(&guard->signals);
    for (size_t i = 0; i < COUNT(endings); i++) {
        struct sigaction action;
        /* One that the parent ignores, as nohup does, stays ignored. */
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&guard->signals, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &guard->signals, NULL);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, await_signal, guard);
    if (error)
        fail(scope, "cannot start a thread: %s", strerror(error));
    pthread_detach(thread);
    guard->started = true;
}

void guard_enter(Guard *guard)
{
    if (guard)
        pthread_mutex_lock(&guard->lock);
}

void guard_leave(Guard *guard)
{
    if (guard)
        pthread_mutex_unlock(&guard->lock);
}

void guard_add(Guard *guard, Undo *undo, void (*run)(void *, int), void *record)
{
    if (!guard)
        return;
    guard_enter(guard);
    *undo = (Undo){run, record, guard, guard->undos, &guard->undos};
    if (undo->next)
        undo->next->link = &undo->next;
    guard->undos = undo;
    guard_leave(guard);
}

void guard_remove(Undo *undo)
{
    Guard *guard = undo->guard;
    if (!guard)
        return;
    guard_enter(guard);
    *undo->link = undo->next;
    if (undo->next)
        undo->next->link = undo->link;
    undo->guard = NULL;
    guard_leave(guard);
}
