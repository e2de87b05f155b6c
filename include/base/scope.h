/*
 * Ownership and failure. Memory, descriptors, temporary files and threads belong to a scope, and
 * closing it releases them, newest first. What cannot go on (no memory, an I/O error, a bad policy)
 * calls fail(), which jumps to the running thread's innermost scope_try().
 * Faults in PTX are findings, not failures.
 * A scope is used by one thread at a time.
 */
#ifndef BASE_SCOPE_H
#define BASE_SCOPE_H

#include "base/str.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdnoreturn.h>

typedef struct {
    jmp_buf jump;
    char message[2048]; /* empty if there is nothing to tell, as when a pipe's reader has left */
} Failure;

/* A zeroed Scope is an empty root. */
typedef struct Scope {
    struct Block *blocks;
    struct SignalCleanup *cleanup; /* inherited by children; NULL: nothing is undone on a signal */
} Scope;

/* End a child early with release(), or give it another parent with adopt(). */
Scope *scope_child(Scope *parent);
void scope_close(Scope *scope);
/* Returns false, with the message in `failure`, if `body` fails. */
bool scope_try(Scope *scope, void (*body)(Scope *, void *), void *argument, Failure *failure);
noreturn void fail(const char *format, ...) PRINTF(1, 2);
/* Fails with "cannot ACTION 'PATH': " and the text of errno. */
noreturn void fail_errno(const char *action, const char *path);

/* Zeroed memory. */
void *alloc(Scope *scope, size_t size);
/* Zeroed memory on which `finalize` is called before it is freed. `finalize` must not fail. */
void *alloc_resource(Scope *scope, size_t size, void (*finalize)(void *));
/* As realloc: new bytes are not zeroed. */
void *resize(Scope *scope, void *memory, size_t size);
void release(void *memory);
/* Makes `scope` the owner of `memory`. */
void adopt(Scope *scope, void *memory);

/* Both return NUL-terminated text. */
char *copy_str(Scope *scope, Str s);
char *format(Scope *scope, const char *format, ...) PRINTF(2, 3);
char *vformat(Scope *scope, const char *format, va_list arguments) PRINTF(2, 0);

/* A growing array; zeroed is empty. PUSH gives the new last element, as an unset lvalue. */
#define VEC(type)        \
    struct {             \
        type *at;        \
        size_t len, cap; \
    }
/* NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a pointer */
#define VEC_STEP(vec) (sizeof *(vec).at)
#define PUSH(scope, vec)                                                             \
    (*(!(vec).at || (vec).len == (vec).cap                                           \
           ? (void)((vec).at = vec_grow(scope, (vec).at, &(vec).cap, VEC_STEP(vec))) \
           : (void)0,                                                                \
       &(vec).at[(vec).len++]))
#define EACH(type, it, vec) \
    for (type *it = (vec).at; it && it < (vec).at + (vec).len; it++) /* NOLINT: `it` is a name */

typedef VEC(const char *) Strings;

/* A list of strings, such as an argument vector, that lasts as long as the enclosing block. */
#define STRINGS(...)                          \
    ((Strings){(const char *[]){__VA_ARGS__}, \
               sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *), 0})

void *vec_grow(Scope *scope, void *elements, size_t *cap, size_t element_size)
    __attribute__((returns_nonnull));

#endif
