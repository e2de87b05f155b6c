#include "io/output_guard.h"

#include "base/signal_cleanup.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path;
    struct stat before; /* zeroed if there was no file, or if it is to go in any case */
} Guarded;

struct OutputGuard {
    Undo undo;
    size_t count;
    Guarded files[];
};

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool unchanged(const struct stat *before, const struct stat *now)
{
    return same_file(before, now) && before->st_size == now->st_size &&
           before->st_mtime == now->st_mtime;
}

static void remove_written(void *record, int signal)
{
    (void)signal;
    const OutputGuard *guard = record;
    for (const Guarded *file = guard->files; file < guard->files + guard->count; file++) {
        struct stat now;
        if (lstat(file->path, &now) == 0 && S_ISREG(now.st_mode) && !unchanged(&file->before, &now))
            unlink(file->path);
    }
}

static void finalize_guard(void *record)
{
    remove_written(record, 0);
    cleanup_remove(&((OutputGuard *)record)->undo);
}

static bool is_one_of(const struct stat *file, Strings paths)
{
    struct stat other;
    EACH (const char *, path, paths)
        if (stat(*path, &other) == 0 && same_file(file, &other))
            return true;
    return false;
}

OutputGuard *output_guard_new(Scope *scope, Strings outputs, Strings inputs)
{
    cleanup_start(scope);
    OutputGuard *guard =
        alloc_resource(scope, sizeof *guard + outputs.len * sizeof(Guarded), finalize_guard);
    EACH (const char *, path, outputs) {
        Guarded file = {*path};
        bool exists = lstat(*path, &file.before) == 0;
        if (strcmp(*path, "-") != 0 && !(exists && is_one_of(&file.before, inputs)))
            guard->files[guard->count++] = file;
    }
    cleanup_add(scope->cleanup, &guard->undo, remove_written, guard);
    return guard;
}

void output_guard_include_stale(OutputGuard *guard)
{
    for (size_t i = 0; i < guard->count; i++)
        guard->files[i].before = (struct stat){0};
}

void output_guard_dismiss(OutputGuard *guard)
{
    cleanup_remove(&guard->undo);
    guard->count = 0;
}
