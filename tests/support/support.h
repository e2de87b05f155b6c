/* What the test programs share. They run from the top of the source tree. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "base/buf.h"

#include <setjmp.h>
#include <stdarg.h>

/* CMocka has a fail() of its own, which tests do not use. */
#include <cmocka.h>
#undef fail

/* Calls `body` on a new scope, and fails the test if it fails. */
void in_scope(void (*body)(Scope *, void *), void *argument);

/* Defines a CMocka test whose body has a `scope`. */
#define TEST(name)                                      \
    static void name##_body(Scope *scope);              \
    static void name##_call(Scope *scope, void *unused) \
    {                                                   \
        (void)unused;                                   \
        name##_body(scope);                             \
    }                                                   \
    static void name(void **state)                      \
    {                                                   \
        in_scope(name##_call, state);                   \
    }                                                   \
    static void name##_body(Scope *scope)

/* The message with which `body` fails; NULL if it does not. */
const char *failure_of(Scope *scope, void (*body)(Scope *, void *), void *argument);
/* Skips the test for lack of `what`; in CI, fails it. */
void skip_without(const char *what);

/* The next of a repeatable series, from 0 to `bound` - 1. */
uint32_t random_below(uint64_t *seed, uint32_t bound);

#endif
