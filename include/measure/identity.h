/* Recognising a kernel from one build to the next, though its symbol changes. */
#ifndef MEASURE_IDENTITY_H
#define MEASURE_IDENTITY_H

#include "base/buf.h"
#include "base/map.h"
#include "binary/image.h"

/*
 * The keys ignore spaces, and the namespaces that change with the build folder, a library's version
 * or the list of architectures. Baselines store them, so they must never change.
 */
typedef struct Identity {
    const char *name, *signature; /* readable, without parameters and with them */
    uint64_t key, signature_key;
} Identity;

/* Demangles each symbol once. Start from identities_new. */
typedef struct {
    Map by_symbol;
    Buf scratch;
} Identities;

Identities identities_new(Scope *scope);
const Identity *identity_of(Identities *identities, const char *symbol);

/* A key of an Identity on one architecture, for a Map. */
Digest name_on_arch(uint64_t key, const ArchName *arch);

/* Appends `name` without the namespaces that the keys ignore. */
void drop_unstable_namespaces(Buf *out, const char *name);
/* Sets `out` to a name or a signature as baselines hold it: if long, its start and its key. */
void stable_name(Buf *out, const char *readable);
/* The key of what stable_name wrote. */
uint64_t stable_name_key(Buf *scratch, const char *stable);

/* How many of a path's last components may tell two kernels of one name apart. */
enum { PATH_DEPTH_MAX = 8 };

/* The last `depth` components of `path`, or all of them; none if `depth` is 0. */
Str path_tail(const char *path, unsigned depth);

#endif
