#include "tool/ptxas.h"

#include "io/temp.h"
#include "tool/process.h"
#include "tool/ptxas_message.h"

#include <unistd.h>

static Ending run(Scope *scope, Strings argv)
{
    Ending ending =
        process_run(scope, argv, (Strings){0}, CAPTURE_ALL,
                    "install the CUDA toolkit and put ptxas on PATH, or name it with --ptxas");
    /* ptxas 12.0 crashes just after saying this. */
    const char *old = str_find(ending.output, "Unsupported .version");
    if (old)
        fail("'%s' is too old for this module (%.*s); use a newer one, or set \"max_version\" in "
             "the policy",
             argv.at[0], (int)strcspn(old, "\n"), old);
    if (ending.signal)
        fail("'%s' crashed (%s); try another release with --ptxas", argv.at[0],
             strsignal(ending.signal));
    return ending;
}

const Ptxas *ptxas_open(Scope *scope, const char *program)
{
    Ptxas *ptxas = alloc(scope, sizeof *ptxas);
    ptxas->program = program ? program : "ptxas";
    ptxas->supports = alloc(scope, target_count);
    bool any = false;
    Str help = run(scope, STRINGS(ptxas->program, "--help")).output;
    for (const char *at = help.ptr; (at = strstr(at, "'sm_")); at++) {
        const Target *target = target_find((Str){at + 1, strcspn(at + 1, "'")});
        if (target)
            any = ptxas->supports[target - targets] = true;
    }
    if (!any)
        fail("'%s' does not behave like ptxas: its --help names no architecture", ptxas->program);
    return ptxas;
}

/* Whether `word` is this option, alone or with "=VALUE". */
static bool is_option(const char *word, const char *brief, const char *full)
{
    Str rest = str_of(word), name = str_cut(&rest, '=');
    return str_is(name, brief) || str_is(name, full);
}

static Strings command_line(Scope *scope, const Ptxas *ptxas, Strings arguments)
{
    Strings argv = {0};
    PUSH(scope, argv) = ptxas->program;
    EACH (const char *, argument, arguments)
        PUSH(scope, argv) = *argument;
    EACH (const char *, option, ptxas->options)
        PUSH(scope, argv) = *option;
    return argv;
}

static noreturn void refuse_options(const Ptxas *ptxas, Str reason)
{
    fail("'%s' refuses a --ptxas-option (%.*s); each is passed on as one word", ptxas->program,
         STR_ARG(reason));
}

const Ptxas *ptxas_with_options(Scope *scope, const Ptxas *ptxas, Strings options)
{
    if (!options.len)
        return ptxas;
    EACH (const char *, option, options) {
        if (is_option(*option, "-arch", "--gpu-name"))
            fail("--ptxas-option cannot be '%s'; name architectures with --arch", *option);
        if (is_option(*option, "-o", "--output-file"))
            fail("--ptxas-option cannot be '%s', since ptxpost keeps no machine code", *option);
    }
    Ptxas *copy = alloc(scope, sizeof *copy);
    *copy = *ptxas;
    copy->options = options;
    /* ptxas knows an unknown option before it prints its version, and a bad value only later. */
    Ending ending = run(scope, command_line(scope, copy, STRINGS("--version")));
    if (!ended_well(ending))
        refuse_options(ptxas, ptxas_first_error(scope, ending.output));
    return copy;
}

const Target *ptxas_nearest_arch(const Ptxas *ptxas, const Target *target)
{
    for (const Target *arch = target; arch < targets + target_count; arch++)
        if (ptxas->supports[arch - targets] && target_runs_on(target, arch))
            return arch;
    return NULL;
}

const Target *ptxas_arch(const Ptxas *ptxas, const Target *target, const Target *asked)
{
    if (asked && !ptxas->supports[asked - targets])
        fail("'%s' does not support %s; name another release with --ptxas", ptxas->program,
             asked->name);
    if (asked)
        return asked;
    if (!target)
        fail("the module's target is unknown to ptxpost; name an architecture with --arch");
    const Target *arch = ptxas_nearest_arch(ptxas, target);
    if (!arch)
        fail("'%s' is too old for %s; name a newer one with --ptxas", ptxas->program, target->name);
    return arch;
}

/* The error that -c would lift; empty if there is none. Fails on an error in the user's options. */
static Str linking_error(Scope *scope, const Ptxas *ptxas, Str output)
{
    PtxasMessages messages = ptxas_messages(scope, output);
    EACH (const PtxasMessage, message, messages) {
        Str text = message->text;
        if (!message->error)
            continue;
        if (str_find(text, "Unresolved extern function") || str_find(text, "'--compile-only'"))
            return text;
        if (ptxas->options.len && !message->line && str_find(text, "for option '"))
            refuse_options(ptxas, text);
    }
    return STR("");
}

static bool asks_for_unlinked(const Ptxas *ptxas)
{
    EACH (const char *, option, ptxas->options)
        if (is_option(*option, "-c", "--compile-only"))
            return true;
    return false;
}

static Assembly assemble_once(Scope *scope, const Ptxas *ptxas, const char *path,
                              const Target *arch, bool unlinked)
{
    Temp *cubin = temp_file(scope, ".cubin");
    const char *input = path[0] == '-' ? format(scope, "./%s", path) : path;
    Strings arguments = STRINGS("-v", "-arch", arch->name, "-o", cubin->path, input, "-c");
    arguments.len -= !unlinked;
    Ending ending = run(scope, command_line(scope, ptxas, arguments));
    Assembly assembly = {ended_well(ending), unlinked, .output = ending.output};
    if (assembly.accepted && access(cubin->path, F_OK) == 0)
        assembly.cubin = file_read(scope, cubin->path, SIZE_MAX);
    release(cubin);
    return assembly;
}

Assembly ptxas_assemble(Scope *scope, const Ptxas *ptxas, const char *path, const Target *arch,
                        bool unlinked)
{
    Assembly first = assemble_once(scope, ptxas, path, arch, unlinked || asks_for_unlinked(ptxas));
    Str reason = first.accepted ? STR("") : linking_error(scope, ptxas, first.output);
    if (first.unlinked || !reason.len)
        return first;
    Assembly second = assemble_once(scope, ptxas, path, arch, true);
    second.needs_linking = reason;
    return second;
}
