#include "cmd/hook.h"
#include "cmd/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const Command *const commands[] = {&apply_command,  &check_command, &list_command,
                                          &report_command, &tune_command,  &wrap_command,
                                          &explain_command};

static void print_overview(FILE *stream)
{
    fputs("usage: ptxpost COMMAND [ARG...]\n\n"
          "Sets GPU kernel tuning directives in PTX from a JSON policy, and checks the result.\n\n",
          stream);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nA policy:  {\"target\": \"sm_86\", \"kernels\": [{\"match\": \"blur*\", \"maxnreg\": "
          "64}]}\n\n"
          "No file, or -, is standard input. Exit status: 0 success, 1 findings, 2 trouble.\n"
          "More: 'ptxpost COMMAND --help', 'ptxpost --version', ptxpost(1), ptxpost-policy(5).\n",
          stream);
}

static const Command *find_command(const char *name)
{
    Nearest nearest = {.word = str_of(name)};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        nearest_offer(&nearest, commands[i]->name);
    }
    if (name[0] == '-' || strchr(name, '.'))
        fail("a command comes first, as in 'ptxpost apply %.60s ...'; see 'ptxpost --help'", name);
    if (nearest.best)
        fail("unknown command '%.60s'; did you mean %s?", name, nearest.best);
    fail("unknown command '%.60s'; see 'ptxpost --help'", name);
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
            options_print_help(scope, find_command(argv[2]));
        else
            print_overview(stdout);
    } else {
        Options options = options_parse(scope, find_command(argv[1]), argv + 2);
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
        fail_errno("write", "<stdout>");
    if (ferror(stdout))
        fail("cannot write to standard output");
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
    SignalCleanup cleanup;
    cleanup_init(&cleanup);
    Scope scope = {.cleanup = &cleanup};
    Main program = {argv, EXIT_TROUBLE};
    Failure failure, second;
    bool finished = scope_try(&scope, run_main, &program, &failure);
    scope_close(&scope);
    if (!finished && failure.message[0] && !scope_try(&scope, complain, failure.message, &second))
        fputs("ptxpost: out of memory\n", stderr);
    scope_close(&scope);
    if (finished && program.status < 0) {
        signal(-program.status, SIG_DFL);
        if (cleanup.started)
            pthread_sigmask(SIG_UNBLOCK, &cleanup.signals, NULL);
        raise(-program.status);
    }
    cleanup_enter(&cleanup); /* a signal that is being handled ends the program first */
    /* The thread that waits for signals uses this frame, so main does not return. */
    exit(finished && program.status >= 0 ? program.status : EXIT_TROUBLE);
}
