#include "tool/process.h"

#include "base/signal_cleanup.h"
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): not every libc declares it */

enum { OUTPUT_MAX = 64 << 20, READ_SIZE = 16 << 10, GRACE_STEPS = 200, GRACE_STEP_NS = 10000000 };

typedef struct {
    pid_t pid; /* 0 once it has been waited for */
    Undo undo;
} Child;

/* The child gets time to tidy up before the temporary files that it uses are removed. */
static void pass_signal(void *record, int signal)
{
    pid_t pid = ((Child *)record)->pid;
    kill(pid, signal);
    for (int i = 0; i < GRACE_STEPS && waitpid(pid, NULL, WNOHANG) == 0; i++)
        nanosleep(&(struct timespec){.tv_nsec = GRACE_STEP_NS}, NULL);
}

static void abandon(void *record)
{
    Child *child = record;
    cleanup_remove(&child->undo);
    if (child->pid)
        pass_signal(child, SIGTERM);
}

static char **vector(Scope *scope, Strings strings)
{
    char **result = alloc(scope, (strings.len + 1) * sizeof *result);
    if (strings.len)
        memcpy(result, strings.at, strings.len * sizeof *result);
    return result;
}

static char **environment(Scope *scope, Strings settings)
{
    Strings all = {0};
    for (char **old = environ; *old; old++) {
        bool replaced = false;
        EACH (const char *, setting, settings)
            replaced |= strncmp(*old, *setting, strcspn(*setting, "=") + 1) == 0;
        if (!replaced)
            PUSH(scope, all) = *old;
    }
    EACH (const char *, setting, settings)
        PUSH(scope, all) = *setting;
    return vector(scope, all);
}

/* ptxpost blocks and ignores some signals; the child must not inherit that. */
static void restore_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static int redirect(posix_spawn_file_actions_t *actions, Capture capture, const int ends[2])
{
    int error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    error = error ? error : posix_spawn_file_actions_adddup2(actions, ends[1], STDOUT_FILENO);
    return error || capture != CAPTURE_ALL
               ? error
               : posix_spawn_file_actions_adddup2(actions, ends[1], STDERR_FILENO);
}

/* Returns 0 or an errno value. Called after cleanup_enter, so no other thread spawns meanwhile. */
static int spawn(Child *child, char **argv, char **env, Capture capture, int *reader)
{
    int ends[2] = {-1, -1};
    if (capture != CAPTURE_NONE && pipe(ends) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    restore_signals(&attributes);
    int error = 0;
    if (capture != CAPTURE_NONE) {
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        error = redirect(&actions, capture, ends);
    }
    pid_t pid = 0;
    error = error ? error : posix_spawnp(&pid, argv[0], &actions, &attributes, argv, env);
    child->pid = error ? 0 : pid;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (capture != CAPTURE_NONE)
        close(ends[1]);
    *reader = ends[0];
    return error;
}

static void read_output(int fd, Buf *output)
{
    for (ssize_t got; (got = read(fd, buf_reserve(output, READ_SIZE), READ_SIZE)) != 0;) {
        if (got < 0 && errno != EINTR)
            return;
        output->len += got > 0 ? (size_t)got : 0;
        if (output->len > OUTPUT_MAX) {
            memmove(output->ptr, output->ptr + OUTPUT_MAX / 2, output->len - OUTPUT_MAX / 2);
            output->len -= OUTPUT_MAX / 2;
        }
    }
}

Ending process_run(Scope *scope, Strings argv, Strings settings, Capture capture,
                   const char *advice)
{
    Scope *running = scope_child(scope);
    char **arguments = vector(running, argv), **env = environment(running, settings);
    Child *child = alloc_resource(running, sizeof *child, abandon);
    int *reader = file_descriptor(running);
    cleanup_start(scope);
    cleanup_enter(scope->cleanup);
    int error = spawn(child, arguments, env, capture, reader);
    if (!error)
        cleanup_add(scope->cleanup, &child->undo, pass_signal, child);
    cleanup_leave(scope->cleanup);
    if (error)
        fail("cannot run '%s': %s; %s", argv.at[0], strerror(error), advice);

    Buf output = {.scope = scope};
    if (capture != CAPTURE_NONE)
        read_output(*reader, &output);
    int status = 0;
    pid_t waited;
    do
        waited = waitpid(child->pid, &status, 0);
    while (waited < 0 && errno == EINTR);
    cleanup_remove(&child->undo); /* if a signal is being handled, this waits for the end */
    child->pid = 0;
    if (waited < 0)
        fail_errno("wait for", argv.at[0]);
    release(running);
    return (Ending){WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                    WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                    {buf_text(&output), output.len}};
}
