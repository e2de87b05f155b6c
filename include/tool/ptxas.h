/* Running ptxas. */
#ifndef TOOL_PTXAS_H
#define TOOL_PTXAS_H

#include "base/scope.h"
#include "isa/target.h"

typedef struct {
    const char *program;
    bool *supports;  /* by row of the target table */
    Strings options; /* the user's, passed to every assembly */
} Ptxas;

/* `program` may be NULL for the one on PATH. Fails if it cannot be run. */
const Ptxas *ptxas_open(Scope *scope, const char *program);
/* A copy that passes `options` on. Fails if ptxas refuses them, or if they are ptxpost's to set. */
const Ptxas *ptxas_with_options(Scope *scope, const Ptxas *ptxas, Strings options);
/* `target`, or the nearest after it that this ptxas supports; NULL if there is none. */
const Target *ptxas_nearest_arch(const Ptxas *ptxas, const Target *target);
/* `asked`, if given, or else the nearest to `target`. Fails if this ptxas cannot do it. */
const Target *ptxas_arch(const Ptxas *ptxas, const Target *target, const Target *asked);

typedef struct {
    bool accepted;
    bool unlinked;     /* it was assembled with -c, so linking may raise its figures */
    Str needs_linking; /* why ptxas refused it without -c, such as a missing function; or empty */
    Str output;        /* with the figures of -v */
    Str cubin;         /* empty if ptxas wrote none */
} Assembly;

/* Uses -c if `unlinked`, an option or the module asks for it. Fails if ptxas crashes, or is too
 * old. */
Assembly ptxas_assemble(Scope *scope, const Ptxas *ptxas, const char *path, const Target *arch,
                        bool unlinked);

#endif
