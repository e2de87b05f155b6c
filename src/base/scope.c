#include "base/scope.h"

#include <errno.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

/* Precedes every allocation. */
typedef struct Block {
    alignas(max_align_t) struct Block *next;
    struct Block **link; /* the pointer that points here */
    void (*finalize)(void *);
} Block;

static void link_block(Block **link, Block *block)
{
    block->link = link;
    *link = block;
    if (block->next)
        block->next->link = &block->next;
}

static void unlink_block(const Block *block)
{
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
}

static void *own(Scope *scope, Block *block, void (*finalize)(void *))
{
    if (!block)
        fail("out of memory");
    block->finalize = finalize;
    block->next = scope->blocks;
    link_block(&scope->blocks, block);
    return block + 1;
}

void *alloc_resource(Scope *scope, size_t size, void (*finalize)(void *))
{
    return own(scope, calloc(1, sizeof(Block) + size), finalize);
}

void *alloc(Scope *scope, size_t size)
{
    return alloc_resource(scope, size, NULL);
}

void *resize(Scope *scope, void *memory, size_t size)
{
    if (!memory)
        return own(scope, malloc(sizeof(Block) + size), NULL);
    Block *block = realloc((Block *)memory - 1, sizeof(Block) + size);
    if (!block)
        fail("out of memory");
    link_block(block->link, block);
    return block + 1;
}

static void destroy(Block *block)
{
    if (block->finalize)
        block->finalize(block + 1);
    free(block);
}

void release(void *memory)
{
    if (memory) {
        unlink_block((Block *)memory - 1);
        destroy((Block *)memory - 1);
    }
}

void adopt(Scope *scope, void *memory)
{
    Block *block = (Block *)memory - 1;
    unlink_block(block);
    own(scope, block, block->finalize);
}

void scope_close(Scope *scope)
{
    for (Block *block; (block = scope->blocks); destroy(block)) {
        scope->blocks = block->next;
        if (block->next)
            block->next->link = &scope->blocks;
    }
}

static void close_child(void *scope)
{
    scope_close(scope);
}

Scope *scope_child(Scope *parent)
{
    Scope *child = alloc_resource(parent, sizeof *child, close_child);
    child->cleanup = parent->cleanup;
    return child;
}

/* It is part of the thread's call stack, as errno is: no other thread sees it. */
static _Thread_local Failure *innermost_try;

bool scope_try(Scope *scope, void (*body)(Scope *, void *), void *argument, Failure *failure)
{
    Failure *outer = innermost_try;
    innermost_try = failure;
    if (setjmp(failure->jump)) {
        innermost_try = outer;
        return false;
    }
    body(scope, argument);
    innermost_try = outer;
    return true;
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(innermost_try->message, sizeof innermost_try->message, format, arguments);
    va_end(arguments);
    longjmp(innermost_try->jump, 1);
}

void fail_errno(const char *action, const char *path)
{
    if (errno == EPIPE)
        fail("%s", "");
    fail("cannot %s '%s': %s", action, path, strerror(errno));
}

char *copy_str(Scope *scope, Str s)
{
    char *copy = resize(scope, NULL, s.len + 1);
    if (s.len)
        memcpy(copy, s.ptr, s.len);
    copy[s.len] = '\0';
    return copy;
}

char *vformat(Scope *scope, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    size_t len = written > 0 ? (size_t)written : 0;
    if (len < sizeof small)
        return copy_str(scope, (Str){small, len});
    char *text = resize(scope, NULL, len + 1);
    vsnprintf(text, len + 1, format, arguments);
    return text;
}

char *format(Scope *scope, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat(scope, format, arguments);
    va_end(arguments);
    return text;
}

void *vec_grow(Scope *scope, void *elements, size_t *cap, size_t element_size)
{
    size_t grown = *cap ? *cap * 2 : 4;
    elements = resize(scope, elements, grown * element_size);
    *cap = grown;
    return elements;
}
