#include "cmd/hook.h"
#include "cmd/run.h"
#include "io/depfile.h"
#include "tool/process.h"

#include <sys/stat.h>
#include <unistd.h>

/* The next build would take what the compiler wrote for up to date, so it goes. */
static void check_applied(Scope *scope, const Compile *compile, size_t done, const char *compiler)
{
    if (compile->understood && done >= compile->hooked)
        return;
    EACH (const char *, path, compile->outputs)
        temp_claim(scope, *path);
    if (!compile->understood)
        fail("'%s' ran, but its dry run failed, so the policy was not applied", compiler);
    fail("'%s' compiled device code, but the policy was applied to only %zu of its %zu module%s; "
         "call the compiler directly, not through a cache or a script that changes its options",
         compiler, done, compile->hooked, plural(compile->hooked));
}

static int run_compiler(Scope *scope, const Options *options, const Compile *compile)
{
    Strings argv = options->operands, settings = {0};
    const char *folder = compile->hooked ? hook_install(scope, options, compile, &settings) : NULL;
    if (folder)
        compile_redirect(scope, compile, folder, &argv, &settings);
    int status = ending_status(
        process_run(scope, argv, settings, CAPTURE_NONE, "name the compiler after --"));
    if (status == EXIT_CLEAN)
        check_applied(scope, compile, folder ? hook_count(scope, folder) : 0, argv.at[0]);
    return status;
}

/* No tool reads what clang -S writes, so there is no hook for it. It is kept only once edited. */
static int rewrite_products(Scope *scope, const Options *options, const Compile *compile)
{
    int status = EXIT_CLEAN;
    VEC(Temp *) unedited = {0};
    EACH (const Product, product, compile->products) {
        bool final = product->stage == STAGE_PTX && !product->read;
        Temp *file = final ? temp_claim(scope, product->path) : NULL;
        PUSH(scope, unedited) = file;
    }
    for (size_t i = 0; i < unedited.len && status == EXIT_CLEAN; i++) {
        const Product *product = &compile->products.at[i];
        if (!unedited.at[i] || strcmp(product->path, "/dev/null") == 0)
            continue;
        status = hook_rewrite(scope, options, product->path, product->path, product->source);
        if (status == EXIT_CLEAN)
            temp_commit(unedited.at[i]);
    }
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

static int run_wrap(Scope *scope, const Options *options)
{
    if (!options->value[FLAG_POLICY] || !options->operands.len)
        usage_error(scope, options->command,
                    "wrap needs -p POLICY, and a compiler command after --");
    struct stat policy_file;
    if (stat(options->value[FLAG_POLICY], &policy_file) == 0 && !S_ISREG(policy_file.st_mode))
        fail("wrap reads the policy again for each module, so '%s' must be a regular file",
             options->value[FLAG_POLICY]);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    const Policy *policy = run->setup.policy;
    if (run->incomplete)
        return run_end(run);
    if (policy->target || policy->kernel_targets)
        fail("%s: wrap cannot change the target, since the compiler would still label and assemble "
             "the code for its own; choose targets with -gencode, and use \"when\" in the rules",
             policy->path);
    Compile compile = compile_inspect(scope, options->operands);
    int status = run_compiler(scope, options, &compile);
    if (status == EXIT_CLEAN)
        status = rewrite_products(scope, options, &compile);
    if (status == EXIT_CLEAN)
        extend_depfiles(scope, policy, compile.depfiles);
    return status;
}

const Command wrap_command = {"wrap",
                              run_wrap,
                              "-p POLICY -- COMPILER [ARG...]",
                              "Apply a policy inside an ordinary nvcc or clang compile.",
                              BIT(FLAG_POLICY) | BIT(FLAG_STRICT) | BIT(FLAG_VERBOSE),
                              0,
                              "ptxpost wrap -p policy.json -- nvcc -arch=sm_86 -c blur.cu"};
