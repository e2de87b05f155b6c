/*
 * Loaded with LD_PRELOAD, this makes one call go wrong.
 *
 *   FAULT=KIND       the calls to count: alloc, or io (read, write, open, close, mkdir, rename)
 *   FAULT_AT=N       the Nth of them fails,
 *   FAULT_SIGNAL=N   or is preceded by this signal instead
 *   FAULT_MARK=FILE  is created at that moment, so that a test knows when N is past the last call
 *   FAULT_SHORT=N    reads and writes move at most N bytes, and every third is interrupted
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* Points `function` at the C library's definition of `name`. */
#define FIND(function, name) (*(void **)&(function) = dlsym(RTLD_NEXT, name))

static const char *counted, *mark;
static long fault_at, short_size;
static int fault_signal;

static long number_from(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void configure(void)
{
    counted = getenv("FAULT");
    mark = getenv("FAULT_MARK");
    fault_at = number_from("FAULT_AT");
    short_size = number_from("FAULT_SHORT");
    fault_signal = (int)number_from("FAULT_SIGNAL");
    if (fault_signal)
        signal(fault_signal, SIG_DFL); /* the tests may be running in a background job */
}

static bool fails(const char *kind, int error)
{
    static atomic_long calls;
    if (!counted || strcmp(kind, counted) != 0 || ++calls != fault_at)
        return false;
    if (mark)
        close(openat(AT_FDCWD, mark, O_WRONLY | O_CREAT, 0666));
    if (!fault_signal) {
        errno = error;
        return true;
    }
    /* The pause lets the signal land here, unless the program is holding it off. */
    kill(getpid(), fault_signal);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    return false;
}

static bool transfer_fails(struct iovec *part, int error)
{
    static atomic_long calls;
    if (short_size && part->iov_len > (size_t)short_size)
        part->iov_len = (size_t)short_size;
    if (short_size && ++calls % 3 == 0) {
        errno = EINTR;
        return true;
    }
    return fails("io", error);
}

void *malloc(size_t size)
{
    static void *(*next)(size_t);
    return fails("alloc", ENOMEM) || !(next || FIND(next, "malloc")) ? NULL : next(size);
}

void *calloc(size_t count, size_t size)
{
    void *memory = malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *realloc(void *memory, size_t size)
{
    static void *(*next)(void *, size_t);
    return fails("alloc", ENOMEM) || !(next || FIND(next, "realloc")) ? NULL : next(memory, size);
}

ssize_t read(int fd, void *into, size_t size)
{
    struct iovec part = {into, size};
    return transfer_fails(&part, EIO) ? -1 : readv(fd, &part, 1);
}

ssize_t pread(int fd, void *into, size_t size, off_t offset)
{
    struct iovec part = {into, size};
    return transfer_fails(&part, EIO) ? -1 : preadv(fd, &part, 1, offset);
}

ssize_t write(int fd, const void *from, size_t size)
{
    struct iovec part = {(void *)from, size};
    return transfer_fails(&part, ENOSPC) ? -1 : writev(fd, &part, 1);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return fails("io", EACCES) ? -1 : openat(AT_FDCWD, path, flags, mode);
}

/* A network file system reports a full disk this late. The descriptor goes all the same. */
int close(int fd)
{
    static int (*next)(int);
    int result = next || FIND(next, "close") ? next(fd) : -1;
    return fails("io", ENOSPC) ? -1 : result;
}

int mkdir(const char *path, mode_t mode)
{
    return fails("io", EROFS) ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int rename(const char *from, const char *to)
{
    return fails("io", EROFS) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
