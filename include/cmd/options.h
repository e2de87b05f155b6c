/* The command line. One table of flags serves the parser and --help. */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include "diag/print.h"
#include "policy/policy.h"
#include "validate/uses.h"

/* Exit statuses. A command may also return another program's, or minus the signal that ended it. */
enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE };

typedef enum {
    FLAG_POLICY,
    FLAG_OUTPUT,
    FLAG_IN_PLACE,
    FLAG_SPLIT,
    FLAG_DIFF,
    FLAG_VERIFY,
    FLAG_VERBOSE,
    FLAG_KERNEL,
    FLAG_TARGET,
    FLAG_MAXNREG,
    FLAG_MAXNTID,
    FLAG_REQNTID,
    FLAG_MINNCTAPERSM,
    FLAG_PTX_VERSION,
    FLAG_MAX_VERSION,
    FLAG_ARCH,
    FLAG_DRIVER,
    FLAG_THREADS,
    FLAG_SHARED,
    FLAG_BASELINE,
    FLAG_SAVE_BASELINE,
    FLAG_SORT,
    FLAG_TOP,
    FLAG_ALL,
    FLAG_MAX_SPILL,
    FLAG_RUN,
    FLAG_UPDATE,
    FLAG_FORCE,
    FLAG_PTXAS,
    FLAG_PTXAS_OPTION,
    FLAG_STDIN_NAME,
    FLAG_FORMAT,
    FLAG_STRICT,
    FLAG_JOBS,
    FLAG_HELP,
    FLAG_COUNT
} Flag;

#define BIT(n) ((uint64_t)1 << (n))

/* Flags and formats that several commands take. */
#define COMMON_FLAGS (BIT(FLAG_POLICY) | BIT(FLAG_STDIN_NAME) | BIT(FLAG_STRICT) | BIT(FLAG_JOBS))
#define ONE_OFF_FLAGS                                                              \
    (BIT(FLAG_KERNEL) | BIT(FLAG_TARGET) | BIT(FLAG_MAXNREG) | BIT(FLAG_MAXNTID) | \
     BIT(FLAG_REQNTID) | BIT(FLAG_MINNCTAPERSM) | BIT(FLAG_PTX_VERSION) | BIT(FLAG_MAX_VERSION))
#define PTXAS_FLAGS (BIT(FLAG_PTXAS) | BIT(FLAG_PTXAS_OPTION))
#define MEASURING_FLAGS (BIT(FLAG_ARCH) | BIT(FLAG_THREADS) | BIT(FLAG_SHARED) | PTXAS_FLAGS)
#define TEXT_OR_JSON (BIT(FORMAT_TEXT) | BIT(FORMAT_JSON))

typedef struct Options Options;

typedef struct {
    const char *name;
    int (*run)(Scope *scope, const Options *options);
    const char *operands, *summary;
    uint64_t flags;   /* a BIT for each that it takes, besides --help */
    uint64_t formats; /* a BIT for each */
    const char *example;
} Command;

struct Options {
    const Command *command;
    const char *program;           /* argv[0] */
    const char *value[FLAG_COUNT]; /* NULL if it was not given; "" for a switch that was */
    Strings kernels, ptxas_options;
    Archs archs;
    Format format;
    Strings operands;
};

/* `arguments` follow the command's name, and end in NULL. Fails on bad usage. */
Options options_parse(Scope *scope, const Command *command, char *const *arguments);
/* The value of a numeric flag, or `otherwise`. Fails if it is not from `low` to `high`. */
unsigned options_number(const Options *options, Flag flag, unsigned low, unsigned high,
                        unsigned otherwise);
/* Loaded and finished. */
const Policy *options_policy(Scope *scope, const Options *options);
void options_print_help(Scope *scope, const Command *command);
/* Fails, pointing to the command's --help. */
noreturn void usage_error(Scope *scope, const Command *command, const char *format, ...)
    PRINTF(3, 4);

#endif
