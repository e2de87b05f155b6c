#include "compiler/compiler.h"

#include "io/file.h"

static const Compiler *const compilers[] = {&nvcc_compiler, &clang_compiler, &llc_compiler,
                                            &ptxas_compiler};

static const char *const launchers[] = {"ccache", "sccache", "distcc", "icecc", "nice", "time"};

/* They start no CUDA compiler, so a build may send all its commands through wrap. */
static const char *const host_tools[] = {"cc",     "c++",  "gcc", "g++",    "gfortran", "icx",
                                         "icpx",   "as",   "ld",  "lld",    "ld.lld",   "ld.gold",
                                         "ld.bfd", "mold", "ar",  "ranlib", "strip",    "objcopy"};

/* A triple and a version may surround the name, as in "x86_64-linux-gnu-gcc-12". */
static bool names_program(const char *word, const char *name)
{
    Str file = path_name(word);
    while (file.len && strchr("0123456789.", file.ptr[file.len - 1]))
        file.len--;
    if (str_ends(file, "-"))
        file.len--;
    if (!str_ends(file, name))
        return false;
    file.len -= strlen(name);
    return !file.len || str_ends(file, "-");
}

static bool names_any(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names_program(word, names[i]))
            return true;
    return false;
}

/* A script such as "nvcc_wrapper" may stand for a compiler whose dry run can confirm that. */
static const Compiler *compiler_named(const char *word)
{
    for (size_t i = 0; i < COUNT(compilers); i++) {
        const Compiler *compiler = compilers[i];
        if (compiler->has_dry_run ? str_find(path_name(word), compiler->name) != NULL
                                  : names_program(word, compiler->name))
            return compiler;
    }
    return NULL;
}

bool is_host_tool(const char *program)
{
    return names_any(program, host_tools, COUNT(host_tools));
}

/* As "nvcc_test.o", "CC=nvcc" and "-fuse-clang" are, but not "nvcc-12.9". */
static bool is_argument(const char *word)
{
    Str extension = path_name(word);
    str_cut(&extension, '.');
    return word[0] == '-' || strchr(word, '=') || (extension.len && !is_digit(extension.ptr[0]));
}

/* A launcher that is not in the list is believed only if the compiler's dry run gets through it. */
static bool find_program(Compile *compile)
{
    Strings argv = compile->argv;
    compile->position = argv.len > 1 && names_any(argv.at[0], launchers, COUNT(launchers));
    const char *program = argv.at[compile->position];
    compile->compiler = compiler_named(program);
    if (compile->compiler || is_host_tool(program))
        return true;
    if (argv.len < 2 || is_argument(argv.at[1]))
        return false;
    compile->position = 1;
    compile->compiler = compiler_named(argv.at[1]);
    return compile->compiler && compile->compiler->has_dry_run;
}

/* Whether a host tool is given CUDA, or is a GCC that makes PTX. */
static bool has_device_code(Strings command)
{
    const char *language = words_option(command, STRINGS("-x", "--x")).text;
    bool found = (language && str_starts(str_of(language), "cu")) ||
                 words_have_prefix(command, "-xcu") || str_find(path_name(command.at[0]), "nvptx");
    EACH (const char *, word, command) {
        Str text = str_of(*word);
        found |=
            str_ends(text, ".cu") || (str_starts(text, "-foffload") && str_find(text, "nvptx"));
    }
    return found;
}

Compile compile_inspect(Scope *scope, Strings argv)
{
    Compile compile = {scope, .argv = argv, .understood = true};
    if (!find_program(&compile))
        fail("cannot wrap '%s': it is not nvcc, clang, llc, ptxas or a host compiler, so the "
             "policy might not be applied; put 'ptxpost wrap' right before the compiler, as in "
             "NVCC='ptxpost wrap -p POLICY -- nvcc'",
             argv.at[0]);
    if (compile.compiler)
        compile.compiler->inspect(&compile);
    else if (has_device_code(compile_command(&compile)))
        fail("cannot wrap '%s' for device code: only nvcc, clang, llc and ptxas are known; call "
             "the compiler by one of those names",
             argv.at[compile.position]);
    compile_add_outputs(&compile, compile_command(&compile));
    return compile;
}

Invocation compile_redirect(const Compile *compile, const char *folder)
{
    Invocation invocation = {words_insert(compile->scope, compile->argv, 0, (Strings){0})};
    if (compile->steps.len)
        compile->compiler->redirect(compile, folder, &invocation);
    return invocation;
}

void compile_divert(const Compile *compile, Invocation *invocation, const char *path)
{
    Strings *argv = &invocation->argv;
    OptionValue output = words_option(*argv, STRINGS("-o", "--o", "--output", "--output-file"));
    if (output.text) {
        argv->at[output.index] =
            format(compile->scope, "%.*s%s", (int)output.offset, argv->at[output.index], path);
        return;
    }
    *argv = words_insert(compile->scope, *argv, argv->len, STRINGS("-o", path));
}

bool compile_fixes_target(const Compile *compile)
{
    return compile->compiler == &nvcc_compiler || compile->compiler == &clang_compiler;
}

/*
 * nvcc has its process id in "tmpxft_00003c8a_00000000-7_k.ptx", and clang has six random digits in
 * "k-sm_80-6dae60.s".
 */
const char *compile_stable_name(Scope *scope, const char *path)
{
    static const char nvcc_prefix[] = "tmpxft_00003c8a_", clang_suffix[] = "-6dae60.s";
    Str name = path_name(path);
    if (str_starts(name, "tmpxft_") && name.len > strlen(nvcc_prefix))
        return name.ptr + strlen(nvcc_prefix);
    if (name.len <= strlen(clang_suffix) || !str_ends(name, ".s"))
        return name.ptr;
    Str stem = str_first(name, name.len - strlen(clang_suffix));
    const char *suffix = name.ptr + stem.len;
    if (suffix[0] == '-' && strspn(suffix + 1, "0123456789abcdef") == strlen("6dae60"))
        return format(scope, "%.*s.s", STR_ARG(stem));
    return name.ptr;
}
