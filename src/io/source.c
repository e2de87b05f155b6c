#include "io/source.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough that a chunk and its bitmaps stay in the L2 cache. */
enum { CHUNK = 64 << 10, CHUNKS_WHEN_LARGE = 16 };

Source *source_memory(Scope *scope, const char *name, Str content)
{
    Source *source = alloc(scope, sizeof *source);
    *source = (Source){name, CHUNK, content, .fd = -1, .size = content.len, .spool = SPOOL(scope)};
    return source;
}

const char *source_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

Source *source_open(Scope *scope, const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    Source *source = source_memory(scope, source_name(path), STR(""));
    int *owned = source->owned = file_descriptor(scope);
    source->fd = standard ? STDIN_FILENO : (*owned = open(path, O_RDONLY | O_CLOEXEC));
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        fail_errno("read", source->name);
    source->seekable = S_ISREG(status.st_mode);
    source->size = source->seekable ? (uint64_t)status.st_size : 0;
    if (S_ISFIFO(status.st_mode))
        widen_pipe(source->fd);
    if (source->seekable && standard)
        source->origin = (uint64_t)lseek(source->fd, 0, SEEK_CUR);
    return source;
}

void source_close(Source *source)
{
    spool_clear(&source->spool);
    release(source->owned);
    source->owned = NULL;
    source->fd = -1;
}

bool source_is_large(const Source *source)
{
    return source->size / source->chunk >= CHUNKS_WHEN_LARGE;
}

static size_t read_descriptor(const Source *source, uint64_t offset, char *into, size_t size)
{
    ssize_t got;
    do
        got = source->seekable ? pread(source->fd, into, size, (off_t)(source->origin + offset))
                               : read(source->fd, into, size);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        fail_errno("read", source->name);
    return (size_t)got;
}

static size_t read_pipe(Source *source, uint64_t offset, char *into, size_t size)
{
    if (offset < source->consumed)
        return spool_read(&source->spool, offset, into, size);
    if (source->ended)
        return 0; /* and nothing changes, so any thread may now read it */
    size_t got = read_descriptor(source, offset, into, size);
    source->ended = got == 0;
    source->consumed += got;
    if (source->reread)
        spool_write(&source->spool, (Str){into, got});
    return got;
}

size_t source_read(Source *source, uint64_t offset, char *into, size_t size)
{
    size = min_size(size, source->chunk);
    if (source->fd >= 0)
        return source->seekable ? read_descriptor(source, offset, into, size)
                                : read_pipe(source, offset, into, size);
    Str part = str_first(str_after(source->memory, min_size(offset, source->memory.len)), size);
    memcpy(into, part.ptr, part.len);
    return part.len;
}

Str source_peek(Source *source, char *into, size_t size)
{
    bool reread = source->reread;
    source->reread = true;
    size_t len = 0;
    for (size_t got; len < size && (got = source_read(source, len, into + len, size - len));)
        len += got;
    source->reread = reread;
    return (Str){into, len};
}

void source_drain(Source *source, uint64_t most)
{
    char block[2 * CHUNK];
    source->reread = true;
    while (source_is_pipe(source) && !source->ended && source->consumed < most)
        read_pipe(source, source->consumed, block, sizeof block);
    if (source->ended)
        source->size = source->consumed;
}

void source_copy(Source *source, uint64_t from, uint64_t to, Writer writer)
{
    char block[CHUNK];
    for (size_t got;
         from < to && (got = source_read(source, from, block, min_size(to - from, CHUNK)));
         from += got)
        writer.write(writer.context, (Str){block, got});
}

Str source_stem(Str name)
{
    const size_t suffix = strlen(".ptx");
    if (name.len >= suffix && strncasecmp(name.ptr + name.len - suffix, ".ptx", suffix) == 0)
        name.len -= suffix;
    return name;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *folder)
{
    if (*(DIR **)folder)
        closedir(*(DIR **)folder);
}

/* Where CMake tries the compiler: CMakeFiles/3.28.3, CMakeFiles/CMakeScratch and so on. */
static bool is_cmake_probe(const char *path)
{
    Str name = path_name(path), parent = path_folder(path);
    if (str_is(name, "CompilerIdCUDA"))
        return true;
    if (!str_is(parent, "CMakeFiles/") && !str_ends(parent, "/CMakeFiles/"))
        return false;
    bool is_version = is_digit(name.ptr[0]) && !str_ends(name, ".dir");
    return is_version || str_is(name, "CMakeScratch") || str_is(name, "CMakeTmp");
}

/* In order of name. Returns false if the folder cannot be read. */
static bool list_folder(Scope *scope, const char *path, Strings *children)
{
    DIR **folder = alloc_resource(scope, sizeof(DIR *), close_folder);
    *folder = opendir(path);
    if (!*folder)
        return false;
    const char *slash = str_ends(str_of(path), "/") ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(*folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            const char *child = format(scope, "%s%s%s", path, slash, entry->d_name);
            PUSH(scope, *children) = child;
        }
    release(folder);
    if (children->len)
        qsort(children->at, children->len, sizeof *children->at, by_name);
    return true;
}

/* A broken link counts, so that reading it reports it. */
static bool is_file(const char *path, struct stat *own)
{
    return S_ISREG(own->st_mode) || stat(path, own) != 0 || S_ISREG(own->st_mode);
}

/* A folder that cannot be read is listed itself, so that reading it reports why. */
static void find_below(Scope *scope, const char *path, bool only_ptx, Strings *paths)
{
    Strings children = {0};
    if (!list_folder(scope, path, &children))
        PUSH(scope, *paths) = path;
    EACH (const char *, child, children) {
        struct stat status;
        bool wanted = !only_ptx || source_stem(str_of(*child)).len < strlen(*child);
        /* Links to folders are not followed: they may loop, or lead to the same files again. */
        if (lstat(*child, &status) != 0 || S_ISDIR(status.st_mode)) {
            if (!is_cmake_probe(*child))
                find_below(scope, *child, only_ptx, paths);
        } else if (wanted && is_file(*child, &status)) {
            PUSH(scope, *paths) = *child;
        } else {
            release((char *)*child);
        }
    }
    release(children.at);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void source_find(Scope *scope, const char *path, Strings *paths)
{
    if (is_folder(path))
        find_below(scope, path, true, paths);
    else
        PUSH(scope, *paths) = path;
}

void source_find_all(Scope *scope, const char *path, Strings *paths)
{
    if (is_folder(path))
        find_below(scope, path, false, paths);
}
