/*
 * Tidying up when a signal ends the program. A thread waits for the signal, so that what it runs
 * is ordinary code and needs no global state.
 */
#ifndef BASE_GUARD_H
#define BASE_GUARD_H

#include "base/scope.h"

#include <pthread.h>
#include <signal.h>

/* Embed it in a record. `run` is called on the guard's thread, newest first, and must not fail. */
typedef struct Undo {
    void (*run)(void *record, int signal);
    void *record;
    struct Guard *guard;
    struct Undo *next, **link;
} Undo;

typedef struct Guard {
    pthread_mutex_t lock;
    Undo *undos;
    bool started;
    sigset_t signals; /* those it waits for; every thread blocks them once it has started */
} Guard;

/* `guard` must last until the program ends. */
void guard_init(Guard *guard);
/* Must first be called before any other thread starts. Later calls do nothing. */
void guard_start(Scope *scope);
/* A signal waits from guard_enter to guard_leave. The two nest; nothing between them may fail. */
void guard_enter(Guard *guard);
void guard_leave(Guard *guard);
/* Needs a started guard. */
void guard_add(Guard *guard, Undo *undo, void (*run)(void *, int), void *record);
/* Does nothing to an Undo that is zeroed or already removed. */
void guard_remove(Undo *undo);

#endif
