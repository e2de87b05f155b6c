#include "measure/identity.h"

#include "base/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STABLE_NAME_MAX = 100, KEY_DIGITS = 16 };

static const char key_mark[] = "...#";
enum { KEY_SUFFIX_LEN = sizeof key_mark - 1 + KEY_DIGITS };

/* How each begins; '9' stands for a digit. */
static const char *const unstable_namespaces[] = {
    "CUB_9",      /* CUB_300001_SM_860_890 */
    "THRUST_9",   /* THRUST_200200_860_NS */
    "__9",        /* cuda::std::__4, std::__1 */
    "_INTERNAL_", /* nvcc's, around what is static, with a hash of the source's path */
    "_GLOBAL__N", /* an anonymous one that the demangler leaves as it is */
};

static bool is_unstable(Str name)
{
    for (size_t i = 0; i < COUNT(unstable_namespaces); i++) {
        const char *start = unstable_namespaces[i];
        size_t at = 0;
        while (start[at] && at < name.len &&
               (start[at] == '9' ? is_digit(name.ptr[at]) : start[at] == name.ptr[at]))
            at++;
        if (!start[at])
            return true;
    }
    return false;
}

static bool is_identifier_byte(char c)
{
    return is_digit(c) || c == '_' || c == '$' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

void drop_unstable_namespaces(Buf *out, const char *name)
{
    const char *copied = name;
    for (const char *scope = name; (scope = strchr(scope, ':')); scope++) {
        if (scope[1] != ':')
            continue;
        const char *word = scope;
        while (word > copied && is_identifier_byte(word[-1]))
            word--;
        if (is_unstable((Str){word, (size_t)(scope - word)})) {
            buf_add(out, (Str){copied, (size_t)(word - copied)});
            copied = scope + strlen("::");
        }
        scope++;
    }
    buf_puts(out, copied);
}

static uint64_t key_of(Buf *scratch, const char *name)
{
    scratch->len = 0;
    drop_unstable_namespaces(scratch, name);
    char *text = buf_text(scratch);
    size_t len = 0;
    for (const char *c = text; *c; c++) {
        text[len] = *c;
        len += *c != ' ';
    }
    return digest_of((Str){text, len}).low;
}

Identities identities_new(Scope *scope)
{
    return (Identities){MAP(scope, const Identity *), {.scope = scope}};
}

/* One block holds the record and both names. */
static const Identity *identity_new(Buf *text, const char *symbol)
{
    text->len = 0;
    readable_name(text, symbol);
    buf_char(text, '\0');
    size_t signature = text->len;
    if (!demangle(text, symbol, NAME_SIGNATURE))
        buf_puts(text, symbol);
    Identity *identity = alloc(text->scope, sizeof *identity + text->len + 1);
    identity->name = memcpy(identity + 1, text->ptr, text->len);
    identity->signature = identity->name + signature;
    identity->key = key_of(text, identity->name);
    identity->signature_key = key_of(text, identity->signature);
    return identity;
}

const Identity *identity_of(Identities *identities, const char *symbol)
{
    const Identity **known =
        (const Identity **)map_add(&identities->by_symbol, digest_of(str_of(symbol)), NULL);
    if (!*known)
        *known = identity_new(&identities->scratch, symbol);
    return *known;
}

Digest name_on_arch(uint64_t key, const ArchName *arch)
{
    return digest_with((Digest){key, arch->sm}, (uint8_t)arch->suffix);
}

void stable_name(Buf *out, const char *readable)
{
    uint64_t key = key_of(out, readable);
    out->len = 0;
    drop_unstable_namespaces(out, readable);
    if (out->len <= STABLE_NAME_MAX)
        return;
    out->len = STABLE_NAME_MAX - KEY_SUFFIX_LEN;
    buf_printf(out, "%s%0*" PRIx64, key_mark, KEY_DIGITS, key);
}

uint64_t stable_name_key(Buf *scratch, const char *stable)
{
    size_t len = strlen(stable);
    if (len < KEY_SUFFIX_LEN || !str_starts(str_of(stable + len - KEY_SUFFIX_LEN), key_mark))
        return key_of(scratch, stable);
    return strtoull(stable + len - KEY_DIGITS, NULL, 16);
}

Str path_tail(const char *path, unsigned depth)
{
    Str whole = str_of(path);
    size_t start = whole.len;
    while (depth && start && (path[start - 1] != '/' || --depth))
        start--;
    return str_after(whole, start);
}
