#include "tune/naming.h"

#include "policy/pattern.h"

#include <ctype.h>

typedef struct {
    Digest kernel;
    bool shared;
} Owner;

/*
 * Some namespaces end in what a build puts there: its architectures in CUB_300001_SM_800_900, and a
 * hash of the source's path in _INTERNAL_8f1b_4_k_cu. Returns the length of the part before that,
 * or 0 for any other word.
 */
static size_t stable_prefix(Str word)
{
    static const char *const libraries[] = {"CUB_", "THRUST_", "_V_"};
    if (str_starts(word, "_INTERNAL_"))
        return strlen("_INTERNAL_");
    for (size_t i = 0; i < COUNT(libraries); i++) {
        if (!str_starts(word, libraries[i]))
            continue;
        Str rest = str_after(word, strlen(libraries[i])), version = str_cut(&rest, '_');
        uint64_t number;
        if (rest.len && version.len >= strlen("200000") && str_to_uint(version, &number))
            return word.len - rest.len;
    }
    return 0;
}

/* A glob for `name` that still matches in another folder, or with another -gencode. */
static void quote_name(Buf *out, Str name)
{
    while (name.len) {
        Str word = {name.ptr, 0};
        while (word.len < name.len &&
               (isalnum((unsigned char)name.ptr[word.len]) || name.ptr[word.len] == '_'))
            word.len++;
        word.len += !word.len;
        name = str_after(name, word.len);
        size_t prefix = str_starts(name, "::") ? stable_prefix(word) : 0;
        glob_quote(out, prefix ? str_first(word, prefix) : word);
        buf_puts(out, prefix ? "*" : "");
    }
}

/* NULL if the symbol has no such form. */
static const char *glob_in_form(Scope *scope, const char *symbol, NameForm form)
{
    Buf name = {.scope = scope}, glob = {.scope = scope};
    if (!demangle(&name, symbol, form))
        return NULL;
    quote_name(&glob, buf_str(&name));
    return buf_text(&glob);
}

/* Spaces do not matter in a glob. */
static Digest glob_key(Scope *scope, const char *glob)
{
    return digest_of(str_of(glob_compile(scope, glob).text));
}

Digest kernel_copy_key(Scope *scope, const char *symbol)
{
    Scope *working = scope_child(scope);
    const char *signature = glob_in_form(working, symbol, NAME_SIGNATURE);
    Digest key = digest_of(str_of(signature ? signature : symbol));
    release(working);
    return key;
}

Namesakes namesakes_new(Scope *scope)
{
    return (Namesakes){MAP(scope, Owner)};
}

void namesakes_add(Namesakes *namesakes, const char *symbol)
{
    if (map_find(&namesakes->owners, digest_of(str_of(symbol))) && is_mangled(symbol))
        return;
    Scope *working = scope_child(namesakes->owners.scope);
    Digest kernel = kernel_copy_key(working, symbol);
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++) {
        const char *glob = glob_in_form(working, symbol, form);
        if (!glob)
            continue;
        bool added;
        Owner *owner = map_add(&namesakes->owners, glob_key(working, glob), &added);
        owner->shared |= !added && !digest_equal(owner->kernel, kernel);
        owner->kernel = kernel;
    }
    release(working);
}

/* Never the bare name of a template, which would also match instances that were not measured. */
const char *namesakes_glob(Scope *scope, const Namesakes *namesakes, const char *symbol)
{
    static const NameForm forms[] = {NAME_INSTANCE, NAME_SIGNATURE, NAME_SYMBOL};
    for (size_t i = 0; i < COUNT(forms); i++) {
        const char *glob = glob_in_form(scope, symbol, forms[i]);
        const Owner *owner = glob ? map_find(&namesakes->owners, glob_key(scope, glob)) : NULL;
        if (owner && !owner->shared)
            return glob;
    }
    return NULL;
}
