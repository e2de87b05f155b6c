#include "cmd/hook.h"
#include "cmd/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define ONE_OFF                                                                    \
    (BIT(FLAG_KERNEL) | BIT(FLAG_TARGET) | BIT(FLAG_MAXNREG) | BIT(FLAG_MAXNTID) | \
     BIT(FLAG_MINNCTAPERSM))
#define COMMON (BIT(FLAG_POLICY) | BIT(FLAG_STRICT) | BIT(FLAG_JOBS))
#define MEASURING (BIT(FLAG_ARCH) | BIT(FLAG_THREADS) | BIT(FLAG_SHARED) | BIT(FLAG_PTXAS))
#define TEXT_OR_JSON (BIT(FORMAT_TEXT) | BIT(FORMAT_JSON))

static const Command commands[] = {
    {"apply", apply_command, "[-p POLICY] [FILE...] [-o FILE | -i | --split DIR | --diff]",
     "Set directives, target and version from a policy, and validate the result.",
     COMMON | ONE_OFF | BIT(FLAG_OUTPUT) | BIT(FLAG_IN_PLACE) | BIT(FLAG_SPLIT) | BIT(FLAG_DIFF) |
         BIT(FLAG_VERIFY) | BIT(FLAG_VERBOSE) | BIT(FLAG_ARCH) | BIT(FLAG_PTXAS),
     0, "llc -mtriple=nvptx64 blur.ll -o - | ptxpost apply -p policy.json -o blur.ptx"},
    {"check", check_command, "[-p POLICY] [PATH...]",
     "Lint files or folders; with a policy, also show where they differ from it.",
     COMMON | BIT(FLAG_ARCH) | BIT(FLAG_FORMAT),
     TEXT_OR_JSON | BIT(FORMAT_SARIF) | BIT(FORMAT_GITHUB),
     "ptxpost check --strict --arch sm_80,sm_90 build/"},
    {"list", list_command, "[-p POLICY] [PATH...]",
     "Show kernels, their directives and caps, and the version a module needs.",
     COMMON | BIT(FLAG_FORMAT), TEXT_OR_JSON, "ptxpost list -p policy.json blur.ptx"},
    {"report", report_command, "[-p POLICY] [PATH...]",
     "Run ptxas: registers, spills and occupancy; enforce budgets.",
     COMMON | MEASURING | BIT(FLAG_BASELINE) | BIT(FLAG_FORMAT),
     TEXT_OR_JSON | BIT(FORMAT_MARKDOWN), "ptxpost report -p policy.json --threads 256 blur.ptx"},
    {"tune", tune_command, "[FILE] [-o POLICY]",
     "Search for the best register caps, and write them as a policy.",
     MEASURING | BIT(FLAG_KERNEL) | BIT(FLAG_MAX_SPILL) | BIT(FLAG_RUN) | BIT(FLAG_OUTPUT) |
         BIT(FLAG_FORCE) | BIT(FLAG_JOBS),
     0, "ptxpost tune blur.ptx --kernel 'blur*' --threads 256 -o policy.json"},
    {"wrap", wrap_command, "-p POLICY -- COMPILER [ARG...]",
     "Apply a policy inside an ordinary nvcc or clang compile.",
     BIT(FLAG_POLICY) | BIT(FLAG_STRICT) | BIT(FLAG_VERBOSE), 0,
     "ptxpost wrap -p policy.json -- nvcc -arch=sm_86 -c blur.cu"},
    {"explain", explain_command, "[RULE]",
     "List the rules, or say what one means and how to fix it.", 0, 0,
     "ptxpost explain loosened-bound"},
};

static void print_overview(FILE *stream)
{
    fputs("usage: ptxpost COMMAND [ARG...]\n\n"
          "Sets GPU kernel tuning directives in PTX from a JSON policy, and checks the result.\n\n",
          stream);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\nA policy:  {\"target\": \"sm_86\", \"kernels\": [{\"match\": \"blur*\", \"maxnreg\": "
          "64}]}\n\n"
          "No file, or -, is standard input. Exit status: 0 success, 1 findings, 2 trouble.\n"
          "More: 'ptxpost COMMAND --help', 'ptxpost --version', ptxpost(1), ptxpost-policy(5).\n",
          stream);
}

static const Command *find_command(Scope *scope, const char *name)
{
    Nearest nearest = {.word = str_of(name)};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
        nearest_offer(&nearest, commands[i].name);
    }
    if (name[0] == '-' || strchr(name, '.'))
        fail(scope, "a command comes first, as in 'ptxpost apply %.60s ...'; see 'ptxpost --help'",
             name);
    if (nearest.best)
        fail(scope, "unknown command '%.60s'; did you mean %s?", name, nearest.best);
    fail(scope, "unknown command '%.60s'; see 'ptxpost --help'", name);
}

static int dispatch(Scope *scope, char **argv)
{
    if (argv[0] && is_hook(argv[0]))
        return hook_main(scope, argv);
    if (!argv[0] || !argv[1]) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    Str first = str_of(argv[1]);
    if (str_is(first, "--version")) {
        printf("ptxpost " VERSION " (PTX up to %u.%u)\n", VERSION_ARG(version_latest()));
    } else if (str_is(first, "--help") || str_is(first, "-h") || str_is(first, "help")) {
        if (argv[2])
            options_print_help(scope, find_command(scope, argv[2]));
        else
            print_overview(stdout);
    } else {
        Options options = options_parse(scope, find_command(scope, argv[1]), argv + 2);
        options.program = argv[0];
        if (!options.value[FLAG_HELP])
            return options.command->run(scope, &options);
        options_print_help(scope, options.command);
    }
    return EXIT_CLEAN;
}

typedef struct {
    char **argv;
    int status;
} Main;

static void run_main(Scope *scope, void *argument)
{
    Main *program = argument;
    program->status = dispatch(scope, program->argv);
    /* An earlier error is met again, so that errno says what it was. */
    if (fflush(stdout) != 0 || (ferror(stdout) && (putchar('\n') == EOF || fflush(stdout) != 0)))
        fail_errno(scope, "write", "<stdout>");
    if (ferror(stdout))
        fail(scope, "cannot write to standard output");
}

static void complain(Scope *scope, void *message)
{
    print_notice(scope, message);
}

/*
 * A file that got the number of a closed standard stream would get its text too. Each is opened the
 * wrong way round, so that using it still fails.
 */
static void reserve_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return;
}

int main(int argc, char **argv)
{
    (void)argc;
    reserve_standard_streams();
    /* A closed pipe or a full quota is an error to report and tidy up after, not sudden death. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    Guard guard;
    guard_init(&guard);
    Scope scope = {.guard = &guard};
    Main program = {argv, EXIT_TROUBLE};
    Failure failure, second;
    bool finished = scope_try(&scope, run_main, &program, &failure);
    scope_close(&scope);
    if (!finished && failure.message[0] && !scope_try(&scope, complain, failure.message, &second))
        fputs("ptxpost: out of memory\n", stderr);
    scope_close(&scope);
    if (finished && program.status < 0) {
        signal(-program.status, SIG_DFL);
        if (guard.started)
            pthread_sigmask(SIG_UNBLOCK, &guard.signals, NULL);
        raise(-program.status);
    }
    guard_enter(&guard); /* a signal that is being handled ends the program first */
    /* The guard's thread uses this frame, so main does not return. */
    exit(finished && program.status >= 0 ? program.status : EXIT_TROUBLE);
}
