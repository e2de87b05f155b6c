/* Numbered tasks that run in parallel and are handed back in order. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/scope.h"

typedef struct {
    Scope scope; /* closed after `finish` */
    size_t index;
    void *result;
    const char *error; /* why `work` failed, or NULL */
} Task;

typedef struct {
    size_t count;
    unsigned jobs;        /* 0: one per core */
    const char *progress; /* a verb to show, with a count, if stderr is a terminal; or NULL */
    /* On any thread. A failure ends only this task. It may allocate only on the task's scope. */
    void (*work)(Task *task, void *context);
    /* On the caller's thread, in order of index. A failure here ends the whole run. */
    void (*finish)(Task *task, void *context);
    void *context;
} Work;

/* That this process may run on; at least 1. */
unsigned core_count(void);
void pool_run(Scope *scope, const Work *work);

#endif
