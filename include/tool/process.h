/* The one place that starts other programs. There is no shell: arguments are passed as they are. */
#ifndef TOOL_PROCESS_H
#define TOOL_PROCESS_H

#include "base/buf.h"

typedef enum {
    CAPTURE_NONE,   /* the program shares all three standard streams */
    CAPTURE_STDOUT, /* it gets no input, and shares stderr */
    CAPTURE_ALL,    /* it gets no input; stdout and stderr are taken together */
} Capture;

typedef struct {
    int status; /* its exit status, if `signal` is 0 */
    int signal; /* that ended it */
    Str output; /* NUL-terminated; of a great deal, only the end */
} Ending;

/*
 * Runs `argv`, found through PATH, with the "NAME=VALUE" `settings` added to its environment, and
 * waits. A signal that ends ptxpost is passed on to it first. Fails, adding `advice` to the reason,
 * if it cannot be started.
 */
Ending process_run(Scope *scope, Strings argv, Strings settings, Capture capture,
                   const char *advice);

static inline bool ended_well(Ending ending)
{
    return !ending.signal && !ending.status;
}

/* The exit status, or minus the signal. */
static inline int ending_status(Ending ending)
{
    return ending.signal ? -ending.signal : ending.status;
}

#endif
