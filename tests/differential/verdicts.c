/* Each line of the file is "DIGEST ANSWER MESSAGE". */
#include "differential/verdicts.h"

#include "base/map.h"
#include "io/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>

struct Verdicts {
    const char *path;
    int *fd;
    Digest release;
    pthread_mutex_t lock; /* over `known` and its scope */
    Map known;
};

static Verdict remember(Verdicts *verdicts, Str line)
{
    Digest key = digest_of(str_cut(&line, ' '));
    uint64_t answer;
    if (!str_to_uint(str_cut(&line, ' '), &answer) || answer > CRASHES)
        fail("'%s' is damaged; remove it", verdicts->path);
    pthread_mutex_lock(&verdicts->lock);
    Verdict verdict = {(unsigned)answer, copy_str(verdicts->known.scope, line)};
    *(Verdict *)map_add(&verdicts->known, key, NULL) = verdict;
    pthread_mutex_unlock(&verdicts->lock);
    return verdict;
}

Verdicts *verdicts_open(Scope *scope, const Harness *harness, const char *path)
{
    Ending version = process_run(scope, STRINGS(harness->ptxas->program, "--version"), (Strings){0},
                                 CAPTURE_ALL, "name it with PTXAS=PATH");
    Verdicts *verdicts = alloc(scope, sizeof *verdicts);
    *verdicts = (Verdicts){path, file_descriptor(scope), digest_of(version.output),
                           PTHREAD_MUTEX_INITIALIZER, MAP(scope_child(scope), Verdict)};
    *verdicts->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (*verdicts->fd < 0)
        fail_errno("open", path);
    for (Str rest = file_read(scope, path, FILE_MAX); rest.len;)
        remember(verdicts, str_cut(&rest, '\n'));
    return verdicts;
}

static bool recall(Verdicts *verdicts, const char *key, Verdict *verdict)
{
    pthread_mutex_lock(&verdicts->lock);
    const Verdict *known = map_find(&verdicts->known, digest_of(str_of(key)));
    if (known)
        *verdict = *known;
    pthread_mutex_unlock(&verdicts->lock);
    return known;
}

static const char *ask_ptxas(const Bench *bench, Str module, const Target *arch, Depth depth)
{
    Ending ending = bench_assemble(bench, module, arch, depth);
    if (depth == WHOLE_PROGRAM && str_find(ending.output, "Unresolved extern"))
        ending = bench_assemble(bench, module, arch, RELOCATABLE);
    if (ended_well(ending))
        return format(bench->scope, "%d ", ACCEPTS);
    Str message = str_of(first_error(bench->scope, ending));
    str_cut(&message, ':');
    return format(bench->scope, "%d %.*s", ending.signal ? CRASHES : REJECTS,
                  STR_ARG(str_trim(message)));
}

Verdict verdict_of(Verdicts *verdicts, const Bench *bench, Str module, const Target *arch,
                   Depth depth)
{
    Digest digest = digest_with(digest_of(module), verdicts->release.low);
    digest = digest_with(digest_with(digest, digest_of(str_of(arch->name)).low), depth);
    const char *key = format(bench->scope, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
    Verdict verdict;
    if (recall(verdicts, key, &verdict))
        return verdict;
    Str line = str_of(format(bench->scope, "%s %s\n", key, ask_ptxas(bench, module, arch, depth)));
    file_write(*verdicts->fd, line, verdicts->path);
    return remember(verdicts, str_first(line, line.len - 1));
}
