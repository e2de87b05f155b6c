/*
 * Tidying up when a signal ends the program. A thread waits for the signal, so that what it runs
 * is ordinary code and needs no global state.
 */
#ifndef BASE_SIGNAL_CLEANUP_H
#define BASE_SIGNAL_CLEANUP_H

#include "base/scope.h"

#include <pthread.h>
#include <signal.h>

/* Embed it in a record. `run` is called on the waiting thread, newest first, and must not fail. */
typedef struct Undo {
    void (*run)(void *record, int signal);
    void *record;
    struct SignalCleanup *cleanup;
    struct Undo *next, **link;
} Undo;

typedef struct SignalCleanup {
    pthread_mutex_t lock;
    Undo *undos;
    bool started;
    sigset_t signals; /* those it waits for; every thread blocks them once it has started */
} SignalCleanup;

/* `cleanup` must last until the program ends. */
void cleanup_init(SignalCleanup *cleanup);
/* Must first be called before any other thread starts. Later calls do nothing. */
void cleanup_start(Scope *scope);
/* A signal waits from the first call to the second. They nest; nothing between them may fail. */
void cleanup_enter(SignalCleanup *cleanup);
void cleanup_leave(SignalCleanup *cleanup);
/* Call it only after cleanup_start. */
void cleanup_add(SignalCleanup *cleanup, Undo *undo, void (*run)(void *, int), void *record);
/* Does nothing to an Undo that is zeroed or already removed. */
void cleanup_remove(Undo *undo);

#endif
