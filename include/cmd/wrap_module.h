/* The policy applied to one module of a compile. */
#ifndef CMD_WRAP_MODULE_H
#define CMD_WRAP_MODULE_H

#include "cmd/orders.h"

typedef struct {
    const char *from, *to; /* may be the same file */
    const char *source, *label;
    const char *arch; /* that ptxas will assemble it for; "" to go by the module's own target */
    bool ships;       /* as PTX, for some driver to compile, so that "max_version" concerns it */
    bool assembled;   /* by some step of this compile, where budgets are judged */
} ModuleCopy;

/* Returns an exit status. */
int wrap_module(const Orders *orders, const ModuleCopy *copy);

#endif
