/* Budgets, judged on the machine code that a wrapped compile has just made. */
#ifndef CMD_WRAP_BUDGET_H
#define CMD_WRAP_BUDGET_H

#include "cmd/orders.h"

/* For the cubin that ptxas made of `source`, and for one of nvlink's. Each gives an exit status. */
int wrap_judge_assembled(const Orders *orders, const char *path, const char *source);
int wrap_judge_linked(const Orders *orders, const char *path);

#endif
