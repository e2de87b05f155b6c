/*
 * A second thread that reads and writes for the one that parses. It runs errands one after another,
 * in the order in which they were posted. Only one thread may post and wait.
 */
#ifndef BASE_PORTER_H
#define BASE_PORTER_H

#include "base/scope.h"

typedef struct Porter Porter;

/* The number of an errand, counting from 1. */
typedef size_t Ticket;

/* It has no thread yet, and so costs a small input nothing. */
Porter *porter_new(Scope *scope);
/* Call it before the first errand. Returns false if there is no core or thread to be had. */
bool porter_start(Porter *porter);
/* The errand may fail, and then no later one is run. It must not allocate on any scope. */
Ticket porter_post(Porter *porter, void (*errand)(void *), void *argument);
/* The last that was posted, and whether one has been run. */
Ticket porter_last(const Porter *porter);
bool porter_is_past(const Porter *porter, Ticket ticket);
/* Waits for the errands up to `ticket`. Fails if one of those that were run has failed. */
void porter_await(Porter *porter, Ticket ticket);
/* Waits until no errand is left that could use the caller's memory. It never fails. */
void porter_settle(Porter *porter);

#endif
