#include "io/stamp.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static Digest digest_of_pair(uint64_t first, uint64_t second)
{
    return digest_with(digest_with((Digest){0}, first), second);
}

static Digest digest_of_time(struct timespec time)
{
    return digest_of_pair((uint64_t)time.tv_sec, (uint64_t)time.tv_nsec);
}

static Stamp stamp_from(const struct stat *file)
{
    if (!S_ISREG(file->st_mode))
        return (Stamp){0};
    return (Stamp){true, digest_of_pair((uint64_t)file->st_dev, (uint64_t)file->st_ino),
                   digest_with(digest_of_time(file->st_mtim), (uint64_t)file->st_size),
                   digest_of_time(file->st_ctim)};
}

Stamp stamp_of_descriptor(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 ? stamp_from(&file) : (Stamp){0};
}

Stamp stamp_of(const char *path)
{
    struct stat file;
    if (strcmp(path, "-") == 0)
        return stamp_of_descriptor(STDIN_FILENO);
    return stat(path, &file) == 0 ? stamp_from(&file) : (Stamp){0};
}

bool stamp_same_file(Stamp a, Stamp b)
{
    return a.regular && b.regular && digest_equal(a.identity, b.identity);
}

bool stamp_is_stale(Stamp stamp, const char *path)
{
    Stamp now = stamp_of(path);
    return !digest_equal(stamp.identity, now.identity) ||
           !digest_equal(stamp.content, now.content) || !digest_equal(stamp.status, now.status);
}

typedef struct {
    const char *role, *path;
} ProtectedFile;

Protected protected_new(Scope *scope)
{
    return (Protected){MAP(scope, ProtectedFile)};
}

void protected_add(Protected *set, Strings paths, const char *role)
{
    EACH (const char *, path, paths) {
        Stamp stamp = *path ? stamp_of(*path) : (Stamp){0};
        if (stamp.regular && !map_find(&set->files, stamp.identity))
            *(ProtectedFile *)map_add(&set->files, stamp.identity, NULL) =
                (ProtectedFile){role, *path};
    }
}

void protected_check(const Protected *set, const char *destination)
{
    Stamp stamp = strcmp(destination, "-") == 0 ? (Stamp){0} : stamp_of(destination);
    const ProtectedFile *file = stamp.regular ? map_find(&set->files, stamp.identity) : NULL;
    if (file)
        fail("the output would replace %s '%s'; write it somewhere else", file->role,
             strcmp(file->path, "-") == 0 ? destination : file->path);
}
