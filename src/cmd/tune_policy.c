#include "cmd/tune_policy.h"

#include <errno.h>
#include <unistd.h>

const char *tune_destination(const Options *options)
{
    return options->value[FLAG_UPDATE] ? options->value[FLAG_UPDATE] : options->value[FLAG_OUTPUT];
}

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static void check_usage(Scope *scope, const Options *options)
{
    const char *update = options->value[FLAG_UPDATE];
    if (!update)
        return;
    if (options->value[FLAG_OUTPUT] || options->value[FLAG_POLICY])
        usage_error(scope, options->command,
                    "--update reads and writes one policy, so it cannot go with -p or -o");
    if (policy_is_inline(update) || strcmp(update, "-") == 0 ||
        !(is_missing(update) || stamp_of(update).regular))
        usage_error(scope, options->command, "--update needs the path of a regular file");
}

Run *tune_begin(Scope *scope, const Options *options, TunedPolicy **policy)
{
    check_usage(scope, options);
    Options *copy = alloc(scope, sizeof *copy);
    *copy = *options;
    if (options->value[FLAG_UPDATE] && !is_missing(options->value[FLAG_UPDATE]))
        copy->value[FLAG_POLICY] = options->value[FLAG_UPDATE];
    Run *run = run_begin(scope, copy, stderr, FORMAT_TEXT);
    const Policy *loaded = run->setup.policy;
    *policy = loaded->path ? tuned_policy_parse(scope, loaded->path, loaded->text.ptr)
                           : tuned_policy_parse(scope, "", NULL);
    run->setup.policy = (*policy)->policy;
    run->setup.archs = (Archs){0}; /* a module that one of them cannot run is only left out */
    return run;
}

/* The paths of "inject" start from the policy's folder. */
static bool would_lose_injections(Scope *scope, const Policy *policy, const char *destination)
{
    if (!policy->inject.len || strcmp(destination, "-") == 0)
        return false;
    return strcmp(path_resolve(scope, path_beside(scope, policy->path, ".")),
                  path_resolve(scope, path_beside(scope, destination, "."))) != 0;
}

void tune_check_destination(const Run *run)
{
    const Options *options = run->options;
    const char *path = tune_destination(options);
    if (!path || strcmp(path, "-") == 0)
        return;
    Protected sources = protected_new(run->scope);
    protected_add(&sources, run->inputs, "the input");
    protected_add(&sources, run->setup.policy->inject, "the injected file");
    protected_check(&sources, path);
    if (!options->value[FLAG_UPDATE] && !options->value[FLAG_FORCE] && stamp_of(path).regular)
        fail(
            "'%s' exists; change only tune's rules in it with --update, or replace it with --force",
            path);
    if (would_lose_injections(run->scope, run->setup.policy, path))
        fail("'%s' would not find the injected files of '%s'; write it in the same folder", path,
             run->setup.policy->path);
    /* Tuning can take hours, so a folder that cannot be written to is found out first. */
    if (is_missing(path) || stamp_of(path).regular)
        release(temp_beside(run->scope,
                            stamp_of(path).regular ? path_resolve(run->scope, path) : path));
}

void tune_save(const Run *run, TunedPolicy *policy, CapRules cap_rules)
{
    Scope *scope = run->scope;
    const char *path = tune_destination(run->options);
    tune_check_destination(run);
    /* It is read again, so that what was edited meanwhile stays. */
    bool updates = run->options->value[FLAG_UPDATE] && !is_missing(path);
    if (updates)
        policy = tuned_policy_parse(scope, path, file_read(scope, path, SIZE_MAX).ptr);
    Str text = tuned_policy_update(scope, policy, cap_rules);
    if (!updates || !str_equal(text, policy->text))
        output_save(scope, path, text);
}
