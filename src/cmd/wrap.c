#include "cmd/hook.h"
#include "cmd/run.h"
#include "io/depfile.h"
#include "tool/process.h"

#include <unistd.h>

static void check_marks(Scope *scope, const Compile *compile, const char *folder, Strings argv)
{
    size_t done = hook_count(scope, folder);
    if (done >= compile->hooked)
        return;
    size_t output = words_find(argv, "-o");
    if (output)
        temp_claim(scope, argv.at[output]); /* or the next build would take it for up to date */
    fail(scope,
         "'%s' compiled device code, but the policy was applied to only %zu of its %zu module%s; "
         "call the compiler directly, not through a cache or a script that changes its options",
         argv.at[0], done, compile->hooked, plural(compile->hooked));
}

static int run_compiler(Scope *scope, const Options *options, const Compile *compile)
{
    Strings argv = options->operands, settings = {0};
    const char *folder = compile->hooked ? hook_install(scope, options, compile, &settings) : NULL;
    if (folder)
        compile_redirect(scope, compile, folder, &argv, &settings);
    int status = ending_status(
        process_run(scope, argv, settings, CAPTURE_NONE, "name the compiler after --"));
    if (status == EXIT_CLEAN && !compile->understood)
        fail(scope, "'%s' ran, but its dry run failed, so the policy was not applied", argv.at[0]);
    if (status == EXIT_CLEAN && folder)
        check_marks(scope, compile, folder, argv);
    return status;
}

static void extend_depfiles(Scope *scope, const Policy *policy, Strings depfiles)
{
    Strings paths = {0};
    for (size_t i = 0; i <= policy->inject.len && depfiles.len; i++) {
        const char *path = path_resolve(scope, i ? policy->inject.at[i - 1] : policy->path);
        PUSH(scope, paths) = path;
    }
    for (size_t i = 0; i < depfiles.len; i++) {
        bool skip = strcmp(depfiles.at[i], "-") == 0 || access(depfiles.at[i], F_OK) != 0;
        for (size_t j = 0; j < i; j++)
            skip |= strcmp(depfiles.at[i], depfiles.at[j]) == 0;
        if (!skip)
            depfile_extend(scope, depfiles.at[i], paths);
    }
}

int wrap_command(Scope *scope, const Options *options)
{
    if (!options->value[FLAG_POLICY] || !options->operands.len)
        usage_error(scope, options->command,
                    "wrap needs -p POLICY, and a compiler command after --");
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    const Policy *policy = run->setup.policy;
    if (run->incomplete)
        return run_end(run);
    if (policy->target || policy->kernel_targets)
        fail(scope,
             "%s: wrap cannot change the target, since the compiler would still label and assemble "
             "the code for its own; "
             "choose targets with -gencode, and use \"when\" in the rules",
             policy->path);
    Compile compile = compile_inspect(scope, options->operands);
    int status = run_compiler(scope, options, &compile);
    for (size_t i = 0; i < compile.outputs.len && status == EXIT_CLEAN; i += 2) {
        const char *path = compile.outputs.at[i];
        Temp *unedited = temp_claim(scope, path);
        status = hook_rewrite(scope, options, path, path, compile.outputs.at[i + 1]);
        if (status == EXIT_CLEAN)
            temp_commit(unedited);
    }
    if (status == EXIT_CLEAN)
        extend_depfiles(scope, policy, compile.depfiles);
    return status;
}
