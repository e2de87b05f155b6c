#include "cmd/wrap_cache.h"

#include "base/map.h"
#include "cmd/wrap_compile.h"
#include "compiler/ccache.h"
#include "io/output.h"

#include <inttypes.h>

enum { KEYED_SIZE_MAX = 64 << 20 };

static void add_digest(Buf *key, Str text)
{
    Digest digest = digest_of(text);
    buf_printf(key, "%" PRIx64 " %" PRIx64 "\n", digest.high, digest.low);
}

static bool goes_by_path(const Policy *policy)
{
    EACH (const PolicyRule, rule, policy->rules)
        if (rule->files.len)
            return true;
    return false;
}

/* It holds no path unless a rule has "files", so that two checkouts can share a cache. */
static Str cache_key(Scope *scope, const Options *options, const char *source)
{
    const Policy *policy = options_policy(scope, options);
    const char *argument = options->value[FLAG_POLICY];
    Buf key = {.scope = scope};
    buf_printf(&key, "strict %d, verbose %d\n", options->value[FLAG_STRICT] != NULL,
               options->value[FLAG_VERBOSE] != NULL);
    add_digest(&key,
               policy->is_inline ? str_of(argument) : file_read(scope, argument, KEYED_SIZE_MAX));
    EACH (const char *, path, policy->inject)
        add_digest(&key, file_read(scope, *path, KEYED_SIZE_MAX));
    if (goes_by_path(policy))
        buf_puts(&key, source);
    return buf_str(&key);
}

/* "" if there are several or none, in which case ccache stores nothing. */
static const char *only_source(const Compile *compile)
{
    const char *source = compile->units.len ? compile->units.at[0].source : "";
    EACH (const Unit, unit, compile->units)
        if (strcmp(unit->source, source) != 0)
            return "";
    return source;
}

int wrap_through_cache(const Options *options, const Compile *compile, const char *ccache)
{
    Scope *scope = compile->scope;
    Orders orders = orders_new(scope, options);
    const char *source = only_source(compile), *key = orders_path(&orders, "key");
    PUSH(scope, orders.list) = (Order){CACHE_HOOK, "", "", "", source, ""};
    output_save(scope, key, cache_key(scope, options, source));
    /* The link is hashed as well, since another ptxpost may write other code. */
    Strings settings = ccache_settings(
        scope, ccache, STRINGS(key, orders_path(&orders, CACHE_HOOK)), orders.folder, CACHE_HOOK);
    PUSH(scope, settings) = orders_publish(&orders);
    return wrap_start(scope, (Invocation){compile->argv, settings});
}

int wrap_cache_miss(const Orders *orders, Strings argv)
{
    Scope *scope = orders->scope;
    if (!argv.len || orders->list.len != 1)
        fail(ORDERS_VARIABLE " is for 'ptxpost wrap' alone; unset it");
    /* nvcc's host compiler may be behind ccache too, and then inherits the prefix. */
    ccache_drop_prefix();
    if (is_host_tool(argv.at[0]))
        return wrap_start(scope, (Invocation){argv});
    const char *source = orders->list.at[0].source;
    Compile compile = compile_inspect(scope, argv);
    /* With a base_dir ccache makes paths relative, but "files" goes by the path as it was typed. */
    if (*source)
        EACH (Unit, unit, compile.units)
            unit->source = source;
    OutputGuard *guard = wrap_guard_outputs(&compile);
    int status = wrap_compile(&orders->options, &compile, guard);
    if (status != EXIT_CLEAN)
        return status;
    Str key = file_read(scope, orders_path(orders, "key"), KEYED_SIZE_MAX);
    if (!str_equal(key, cache_key(scope, &orders->options, source)))
        fail("the policy or an injected file changed during the compile; build again");
    output_guard_dismiss(guard);
    return EXIT_CLEAN;
}
