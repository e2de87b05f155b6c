#include "differential/harness.h"

#include "io/file.h"
#include "io/temp.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *option_text(const Harness *harness, const char *name, const char *fallback)
{
    for (char **argument = harness->arguments; *argument; argument++) {
        Str value = str_of(*argument);
        if (str_is(str_cut(&value, '='), name) && value.len)
            fallback = value.ptr;
    }
    if (!fallback)
        fail("%s=... is missing", name);
    return fallback;
}

uint64_t option_number(const Harness *harness, const char *name, const char *fallback)
{
    uint64_t number;
    if (!str_to_uint(str_of(option_text(harness, name, fallback)), &number))
        fail("%s takes a number", name);
    return number;
}

void make_folder(const char *path)
{
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        fail_errno("create", path);
}

Bench bench_open(Scope *scope, const Harness *harness)
{
    return (Bench){scope, harness, temp_folder(scope)->path};
}

const char *bench_path(const Bench *bench, const char *name)
{
    return format(bench->scope, "%s/%s", bench->folder, name);
}

const char *bench_put(const Bench *bench, const char *name, Str text)
{
    const char *path = bench_path(bench, name);
    int *fd = file_descriptor(bench->scope);
    *fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (*fd < 0)
        fail_errno("create", path);
    file_write(*fd, text, path);
    release(fd);
    return path;
}

Str bench_get(const Bench *bench, const char *name)
{
    return file_read(bench->scope, bench_path(bench, name), FILE_MAX);
}

static Ending run(const Bench *bench, Strings argv)
{
    return process_run(bench->scope, argv, (Strings){0}, CAPTURE_ALL, "name it with PTXPOST=PATH");
}

Ending bench_assemble(const Bench *bench, Str module, const Target *arch, Depth depth)
{
    const char *option = format(bench->scope, "-arch=%s%s", depth == GATES_ONLY ? "compute" : "sm",
                                arch->name + strlen("sm"));
    Strings argv = STRINGS(bench->harness->ptxas->program, option, "-o", bench_path(bench, "cubin"),
                           bench_put(bench, "in.ptx", module), "-c");
    argv.len -= depth != RELOCATABLE;
    return run(bench, argv);
}

Ending bench_check(const Bench *bench, Str module, const Target *arch)
{
    return run(bench, STRINGS(bench->harness->ptxpost, "check", "--arch", arch->name,
                              bench_put(bench, "in.ptx", module)));
}

Ending bench_apply(const Bench *bench, Str module, Str policy, Str *result)
{
    Ending ending =
        run(bench,
            STRINGS(bench->harness->ptxpost, "apply", "-p", bench_put(bench, "policy.json", policy),
                    bench_put(bench, "in.ptx", module), "-o", bench_path(bench, "out.ptx")));
    if (ended_well(ending))
        *result = bench_get(bench, "out.ptx");
    return ending;
}

const char *first_error(Scope *scope, Ending ending)
{
    static const char *const marks[] = {"error: ", "error   : ", "fatal   : ", "ptxpost: "};
    for (Str rest = ending.output; rest.len;) {
        Str line = str_cut(&rest, '\n');
        for (size_t i = 0; i < COUNT(marks); i++) {
            const char *mark = str_find(line, marks[i]);
            if (mark)
                return copy_str(scope, str_after(line, (size_t)(mark - line.ptr)));
        }
    }
    return format(scope, "status %d", ending_status(ending));
}

Str other_error(Scope *scope, Str findings, const char *allowed)
{
    while (findings.len) {
        const char *line = copy_str(scope, str_cut(&findings, '\n')), *rule = strrchr(line, '[');
        if (strstr(line, ": error: ") && !(rule && strstr(allowed, rule)))
            return str_of(line);
    }
    return STR("");
}

static Version newest_version(Scope *scope, const Harness *harness)
{
    Bench bench = bench_open(scope, harness);
    const Target *arch = target_find(STR("sm_80"));
    for (Version version = version_latest(); version >= arch->since; version--) {
        const char *module = format(scope, ".version %u.%u\n.target sm_80\n", VERSION_ARG(version));
        if (ended_well(bench_assemble(&bench, str_of(module), arch, GATES_ONLY)))
            return version;
    }
    fail("'%s' refuses an empty module", harness->ptxas->program);
}

typedef struct {
    Harness harness;
    bool (*body)(Scope *, const Harness *);
    bool passed;
} Main;

static void run_main(Scope *scope, void *argument)
{
    Main *program = argument;
    Harness *harness = &program->harness;
    harness->ptxpost = option_text(harness, "PTXPOST", "ptxpost");
    harness->ptxas = ptxas_open(scope, option_text(harness, "PTXAS", "ptxas"));
    harness->jobs = (unsigned)option_number(harness, "JOBS", "0");
    harness->newest = newest_version(scope, harness);
    program->passed = program->body(scope, harness);
}

void harness_main(char **argv, bool (*body)(Scope *, const Harness *))
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    SignalCleanup cleanup;
    cleanup_init(&cleanup);
    Scope scope = {.cleanup = &cleanup};
    Main program = {{.arguments = argv + 1}, body};
    Failure failure;
    bool finished = scope_try(&scope, run_main, &program, &failure);
    scope_close(&scope);
    if (!finished)
        fprintf(stderr, "%s: %s\n", argv[0], failure.message);
    exit(finished ? !program.passed : 2);
}
