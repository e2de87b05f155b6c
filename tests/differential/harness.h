/* What the differential programs need: their options, and the verdicts of ptxpost and ptxas. */
#ifndef DIFFERENTIAL_HARNESS_H
#define DIFFERENTIAL_HARNESS_H

#include "isa/target.h"
#include "tool/process.h"
#include "tool/ptxas.h"

enum { FILE_MAX = 256 << 20 };

typedef struct {
    const char *ptxpost;
    const Ptxas *ptxas;
    Version newest; /* that this ptxas reads */
    unsigned jobs;
    char **arguments;
} Harness;

/* Runs `body`, which returns whether all was well. Exits 0 if so, 1 if not, and 2 on trouble. */
noreturn void harness_main(char **argv, bool (*body)(Scope *, const Harness *));
/* The VALUE of the last argument "NAME=VALUE" that is not empty. Fails if there is no fallback. */
const char *option_text(const Harness *harness, const char *name, const char *fallback);
uint64_t option_number(const Harness *harness, const char *name, const char *fallback);

void make_folder(const char *path);

/* A folder in which one task runs the two programs. */
typedef struct {
    Scope *scope;
    const Harness *harness;
    const char *folder;
} Bench;

Bench bench_open(Scope *scope, const Harness *harness);
const char *bench_path(const Bench *bench, const char *name);
/* Returns the file's path. */
const char *bench_put(const Bench *bench, const char *name, Str text);
Str bench_get(const Bench *bench, const char *name);

typedef enum {
    GATES_ONLY,    /* -arch=compute_XX, which generates no code */
    RELOCATABLE,   /* -c, which needs PTX 3.1 */
    WHOLE_PROGRAM, /* neither */
} Depth;

/* Leaves the code in the file "cubin". */
Ending bench_assemble(const Bench *bench, Str module, const Target *arch, Depth depth);
Ending bench_check(const Bench *bench, Str module, const Target *arch);
/* Sets `result` if ptxpost succeeds. */
Ending bench_apply(const Bench *bench, Str module, Str policy, Str *result);

/* The first line in which either program reports an error, or else how it ended. */
const char *first_error(Scope *scope, Ending ending);

/* The errors that ptxpost may find in a module that ptxas accepts. */
#define OWN_RULES "[unlaunchable][setmaxnreg-starved]"
/* The first error whose rule is not among those `allowed`; empty if there is none. */
Str other_error(Scope *scope, Str findings, const char *allowed);

#endif
