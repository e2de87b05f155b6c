#include "cmd/run.h"
#include "cmd/wrap_cache.h"
#include "cmd/wrap_compile.h"
#include "compiler/ccache.h"
#include "compiler/command_line.h"
#include "compiler/program.h"
#include "io/depfile.h"

#include <stdlib.h>
#include <sys/stat.h>

/* They judge a whole build, or belong to another command. */
static const Rule idle_rules[] = {RULE_UNMATCHED_RULE, RULE_POLICY_DRIFT, RULE_REGRESSION,
                                  RULE_NO_IMAGE, RULE_NEEDS_DRIVER};

static void check_usage(Scope *scope, const Options *options)
{
    const char *policy = options->value[FLAG_POLICY];
    if (!policy || !options->operands.len)
        usage_error(scope, options->command,
                    "wrap needs -p POLICY, and a compiler command after --");
    struct stat status;
    if (stat(policy, &status) == 0 && !S_ISREG(status.st_mode))
        fail("wrap reads the policy again for each module, so '%s' must be a regular file", policy);
}

static bool is_assignment(const char *word)
{
    return word[0] != '-' && word[0] != '=' && strchr(word, '=');
}

/* "env NAME=VALUE..." is carried out here, where it cannot undo what leads to the hooks. */
static Strings take_environment(Scope *scope, Strings argv)
{
    if (!str_is(path_name(argv.at[0]), "env"))
        return argv;
    size_t program = 1;
    while (program < argv.len && is_assignment(argv.at[program]))
        program++;
    if (program == argv.len || argv.at[program][0] == '-')
        return argv;
    for (size_t i = 1; i < program; i++) {
        Str value = str_of(argv.at[i]), name = str_cut(&value, '=');
        if (setenv(copy_str(scope, name), copy_str(scope, value), true) != 0)
            fail_errno("set", argv.at[i]);
    }
    return take_environment(scope, (Strings){argv.at + program, argv.len - program});
}

static void check_policy_fits(const Policy *policy, const Compile *compile)
{
    bool retargets = policy->target_cause || policy->kernel_targets;
    if (retargets && compile_fixes_target(compile))
        fail("%s: wrap cannot change the target, since the compiler would still label and assemble "
             "the code for its own; choose targets with -gencode, and use \"when\" in the rules",
             policy->path);
    EACH (const Step, step, compile->steps)
        if (policy->conditional && strcmp(step->hook, "ptxas") == 0 && !*step->arch)
            fail("%s: \"when\" goes by the architecture, so give ptxas its -arch", policy->path);
}

static bool report_idle_rules(Run *run)
{
    const Policy *policy = run->setup.policy;
    Findings *findings = findings_new(run->scope, &policy->lint);
    for (size_t i = 0; i < COUNT(idle_rules); i++) {
        Rule rule = idle_rules[i];
        if (policy->lint.levels[rule] > LEVEL_OFF)
            diagnose(findings, RULE_NO_EFFECT, (Place){policy->path},
                     "\"lint\" asks for %s, which wrap never reports", rules[rule].name);
    }
    printer_add(&run->printer, findings);
    return !findings_fail(findings);
}

static bool ships_ptx(const Compile *compile)
{
    EACH (const Unit, unit, compile->units)
        if (unit->embedded || (!unit->read && unit->kind != UNIT_TEXT))
            return true;
    return false;
}

/* These two are usual in a policy that other commands share, so only -v mentions them. */
static void note_idle_keys(Scope *scope, const Policy *policy, const Compile *compile)
{
    if (policy->max_version && !ships_ptx(compile))
        print_notice(scope, "\"max_version\" has no effect here, since this compile ships no PTX");
    bool has_launch = false, has_budget = false;
    EACH (const PolicyRule, rule, policy->rules) {
        has_launch |= rule->launch != NULL;
        has_budget |= rule->budget && rule->budget->cause[BUDGET_OCCUPANCY];
    }
    if (has_launch && !has_budget)
        print_notice(scope, "\"launch\" changes no code, and no occupancy budget goes by it");
}

static void extend_depfiles(Scope *scope, const Policy *policy, Strings depfiles)
{
    Strings paths = policy->inject, extended = {0};
    if (!policy->is_inline)
        paths = words_insert(scope, paths, 0, STRINGS(policy->path));
    EACH (const char *, depfile, depfiles) {
        struct stat status;
        bool is_file =
            strcmp(*depfile, "-") != 0 && stat(*depfile, &status) == 0 && S_ISREG(status.st_mode);
        if (!paths.len || !is_file || words_contain(extended, *depfile))
            continue;
        depfile_extend(scope, *depfile, paths);
        PUSH(scope, extended) = *depfile;
    }
}

static int run_compiler(const Options *options, const Compile *compile, OutputGuard *guard)
{
    if (compile->understood && !compile->units.len && !compile->steps.len)
        return wrap_start(compile->scope, (Invocation){compile->argv});
    const char *ccache = ccache_behind(compile->scope, compile->argv.at[0]);
    if (ccache && compile->understood)
        return wrap_through_cache(options, compile, ccache);
    return wrap_compile(options, compile, guard);
}

static int run_wrap(Scope *scope, const Options *options)
{
    check_usage(scope, options);
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    const Policy *policy = run->setup.policy;
    if (run->incomplete)
        return run_end(run);
    Options own = *options;
    own.program = path_resolve(scope, program_find(scope, options->program, getenv("PATH")));
    Compile compile = compile_inspect(scope, take_environment(scope, options->operands));
    check_policy_fits(policy, &compile);
    if (compile.units.len && !report_idle_rules(run))
        return run_end(run);
    if (compile.units.len && options->value[FLAG_VERBOSE])
        note_idle_keys(scope, policy, &compile);

    OutputGuard *guard = wrap_guard_outputs(&compile);
    int status = run_compiler(&own, &compile, guard);
    if (status != EXIT_CLEAN)
        return status;
    extend_depfiles(scope, policy, compile.depfiles);
    output_guard_dismiss(guard);
    return EXIT_CLEAN;
}

const Command wrap_command = {"wrap",
                              run_wrap,
                              "-p POLICY -- COMPILER [ARG...]",
                              "Apply a policy inside an ordinary nvcc, clang or llc compile.",
                              BIT(FLAG_POLICY) | BIT(FLAG_STRICT) | BIT(FLAG_VERBOSE),
                              0,
                              "ptxpost wrap -p policy.json -- nvcc -arch=sm_86 -c blur.cu"};
