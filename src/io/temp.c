#include "io/temp.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(void *temp, int signal)
{
    (void)signal;
    nftw(((Temp *)temp)->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void remove_one(void *temp, int signal)
{
    (void)signal;
    remove(((Temp *)temp)->path);
}

static void finalize_temp(void *memory)
{
    Temp *temp = memory;
    if (temp->fd >= 0)
        close(temp->fd);
    if (temp->exists)
        temp->undo.run(temp, 0);
    cleanup_remove(&temp->undo);
}

/* One block holds both paths, so that a Temp can move to another scope. */
static Temp *begin_temp(Scope *scope, char *path, const char *destination)
{
    cleanup_start(scope);
    size_t size = strlen(path) + 1, more = destination ? strlen(destination) + 1 : 0;
    Temp *temp = alloc_resource(scope, sizeof *temp + size + more, finalize_temp);
    temp->fd = -1;
    memcpy(temp->path, path, size);
    if (destination)
        temp->destination = memcpy(temp->path + size, destination, more);
    release(path);
    cleanup_enter(scope->cleanup);
    return temp;
}

/* No signal comes between begin_temp and here, where the file would exist unguarded. */
static bool end_temp(const Scope *scope, Temp *temp, bool created, void (*undo)(void *, int))
{
    temp->exists = created;
    temp->undo.run = undo;
    if (created)
        cleanup_add(scope->cleanup, &temp->undo, undo, temp);
    cleanup_leave(scope->cleanup);
    return created;
}

static const char *temp_root(void)
{
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

static noreturn void fail_temp_root(void)
{
    fail("cannot create a temporary file in '%s': %s; set TMPDIR to a writable folder", temp_root(),
         strerror(errno));
}

/* Unlike mkstemp, this lets the umask decide the permissions, and keeps the suffix. */
static Temp *create_unique(Scope *scope, const char *stem, const char *suffix, mode_t mode,
                           const char *destination)
{
    for (unsigned attempt = 0;; attempt++) {
        /* The address of a live block tells this file from the program's others. */
        char *path = format(scope, "%s%ld-%zx-%u%s", stem, (long)getpid(),
                            (size_t)((uintptr_t)stem >> 4 & 0xffffff), attempt, suffix);
        Temp *temp = begin_temp(scope, path, destination);
        temp->fd = open(temp->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (end_temp(scope, temp, temp->fd >= 0, remove_one))
            return temp;
        if (errno != EEXIST)
            return NULL;
        release(temp);
    }
}

Temp *temp_file(Scope *scope, const char *suffix)
{
    Temp *temp =
        create_unique(scope, format(scope, "%s/ptxpost-", temp_root()), suffix, 0600, NULL);
    if (!temp)
        fail_temp_root();
    return temp;
}

Temp *temp_folder(Scope *scope)
{
    Temp *temp = begin_temp(scope, format(scope, "%s/ptxpost-XXXXXX", temp_root()), NULL);
    if (!end_temp(scope, temp, mkdtemp(temp->path) != NULL, remove_tree))
        fail_temp_root();
    return temp;
}

Temp *temp_beside(Scope *scope, const char *destination)
{
    struct stat old;
    bool replaces = stat(destination, &old) == 0;
    const char *stem = path_beside(scope, destination, ".ptxpost-");
    Temp *temp = create_unique(scope, stem, ".tmp", replaces ? 0600 : 0666, destination);
    if (!temp)
        fail_errno("write", destination);
    /* Only root may give a file away; anyone else can at best keep its group. */
    if (replaces && fchown(temp->fd, old.st_uid, old.st_gid) != 0 &&
        fchown(temp->fd, (uid_t)-1, old.st_gid) != 0)
        old.st_mode &= 0777;
    if (replaces && fchmod(temp->fd, old.st_mode & 07777) != 0)
        fail_errno("keep the permissions of", destination);
    return temp;
}

Temp *temp_new_folder(Scope *scope, const char *path)
{
    Temp *temp = begin_temp(scope, copy_str(scope, str_of(path)), NULL);
    if (end_temp(scope, temp, mkdir(path, 0777) == 0, remove_one))
        return temp;
    if (errno != EEXIST)
        fail_errno("create the folder", path);
    return NULL;
}

void temp_close(Temp *temp)
{
    int fd = temp->fd;
    temp->fd = -1;
    if (close(fd) != 0)
        fail_errno("write", temp->destination ? temp->destination : temp->path);
}

bool temp_commit(Temp *temp)
{
    if (temp->destination && rename(temp->path, temp->destination) != 0)
        return false;
    temp->exists = false;
    cleanup_remove(&temp->undo);
    return true;
}

/* A second name for what `temp` is to replace; NULL if there is nothing to replace. */
static Temp *back_up(Scope *scope, const Temp *temp)
{
    if (!temp->destination || access(temp->destination, F_OK) != 0)
        return NULL;
    Temp *backup = begin_temp(scope, format(scope, "%s.old", temp->path), temp->destination);
    end_temp(scope, backup, link(temp->destination, backup->path) == 0, remove_one);
    return backup;
}

void temps_commit(Scope *scope, Temps temps, bool undo)
{
    Temp **backups = alloc(scope, temps.len * sizeof(Temp *));
    for (size_t i = 0; undo && i < temps.len; i++)
        backups[i] = back_up(scope, temps.at[i]);
    cleanup_enter(scope->cleanup);
    size_t done = 0;
    while (done < temps.len && temp_commit(temps.at[done]))
        done++;
    int error = errno;
    for (size_t i = done; undo && done < temps.len && i--;) {
        if (backups[i])
            temp_commit(backups[i]); /* fails only where there are no hard links */
        else if (temps.at[i]->destination)
            remove(temps.at[i]->destination);
        else
            temps.at[i]->exists = true; /* a new folder goes when it is released */
    }
    cleanup_leave(scope->cleanup);
    errno = error;
    if (done < temps.len)
        fail_errno("replace", temps.at[done]->destination);
}
