/* A demangler cannot be interrupted, so a symbol that might keep it busy gets a process. */
#include "base/demangler.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Processor time. A name of DEMANGLED_MAX bytes takes about a twentieth of this. */
enum { MICROSECONDS_MAX = 200000 };

/* In memory that both processes share. */
typedef struct {
    const Demangler *demangler;
    const char *symbol;
    NameForm form;
    DemangleStatus status;
    size_t len;
    char name[DEMANGLED_MAX];
} Request;

static void answer(Scope *scope, void *argument)
{
    Request *request = argument;
    Buf name = {.scope = scope};
    DemangleStatus status = request->demangler->run(&name, request->symbol, request->form);
    if (status == DEMANGLE_DONE) {
        request->len = name.len;
        memcpy(request->name, buf_str(&name).ptr, name.len);
    }
    request->status = status;
}

static void limit_this_process(void)
{
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGPROF);
    signal(SIGPROF, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &timer, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_usec = MICROSECONDS_MAX}, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/* It must not unwind into the scopes that it inherited: they own the parent's files. */
static noreturn void run_child(Request *request)
{
    Scope scope = {0};
    Failure failure;
    limit_this_process();
    _exit(!scope_try(&scope, answer, request, &failure));
}

static void unmap(void *mapping)
{
    if (*(Request **)mapping != MAP_FAILED)
        munmap(*(Request **)mapping, sizeof(Request));
}

static void run_and_wait(Request *request)
{
    pid_t child = fork();
    if (child < 0)
        fail("cannot start a process to read a kernel's name: %s", strerror(errno));
    if (child == 0)
        run_child(request);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
        fail("out of memory");
}

DemangleStatus demangle_in_child(const Demangler *demangler, Buf *out, const char *symbol,
                                 NameForm form)
{
    Request **mapping = alloc_resource(out->scope, sizeof(Request *), unmap);
    Request *request = *mapping =
        mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (request == MAP_FAILED)
        fail("out of memory");
    request->demangler = demangler;
    request->symbol = symbol;
    request->form = form;
    request->status = DEMANGLE_TOO_LARGE; /* unless the child lives to say otherwise */
    run_and_wait(request);
    DemangleStatus status = request->status;
    buf_add(out, (Str){request->name, request->len});
    release(mapping);
    return status;
}
