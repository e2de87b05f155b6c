/* nvcc finds its tools on PATH, in front of which its nvcc.profile puts the toolkit's own. */
#include "compiler/compiler.h"

#include "compiler/program.h"
#include "compiler/tool_command.h"
#include "io/file.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static const char **find_setting(const Compile *compile, Str name)
{
    EACH (const char *, setting, compile->profile)
        if (strncmp(*setting, name.ptr, name.len) == 0 && (*setting)[name.len] == '=')
            return setting;
    return NULL;
}

static const char *profile_value(const Compile *compile, const char *name)
{
    const char **setting = find_setting(compile, str_of(name));
    if (!setting)
        fail("cannot wrap '%s': its profile does not set %s", compile->argv.at[compile->position],
             name);
    return *setting + strlen(name) + 1;
}

/* A name comes again as the profile adds to it, and the last value stands. */
static void read_setting(Compile *compile, Str name, Str line)
{
    if (str_starts(name, "NVCC_"))
        return; /* the user's own, shown with quotes that they do not have */
    const char *text = copy_str(compile->scope, line), **earlier = find_setting(compile, name);
    if (earlier)
        *earlier = text;
    else
        PUSH(compile->scope, compile->profile) = text;
}

static void read_cicc_step(Compile *compile, Strings words)
{
    if (words_have_prefix(words, "-olto") || words_have_prefix(words, "-lto") ||
        words_have_prefix(words, "--emit-llvm"))
        refuse_intermediate_form("-dlto");
    if (words_have_prefix(words, "--emit-optix-ir"))
        refuse_intermediate_form("--optix-ir");
    PUSH(compile->scope, compile->units) =
        (Unit){words_value(words, "-o"), words_value(words, "--orig_src_file_name"),
               words_value(words, "-arch"), UNIT_PTX};
}

/* Under -t, each command ends in "> FILE 2>FILE". */
static Strings without_redirection(Strings words)
{
    if (words.len > 3 && strcmp(words.at[words.len - 3], ">") == 0)
        words.len -= 3;
    return words;
}

static void read_step(Compile *compile, Strings words)
{
    compile_add_outputs(compile, words);
    if (str_is(path_name(words.at[0]), "cicc"))
        read_cicc_step(compile, words);
    ToolKind kind = tool_kind(words.at[0]);
    if (kind == TOOL_NONE)
        return;
    const char *tool = program_find(compile->scope, words.at[0], profile_value(compile, "PATH"));
    if (kind == TOOL_ASSEMBLER)
        compile_add_assembly(compile, tool, words);
    else if (kind == TOOL_EMBEDDER)
        compile_add_embedding(compile, tool, words);
    else
        PUSH(compile->scope, compile->steps) = (Step){"nvlink", tool, NO_UNIT, ""};
}

/* `line` is a setting, a command, or the step in which nvcc itself writes the depfile. */
static void read_line(Compile *compile, Str line)
{
    static const char filter[] = "-- Filter Dependencies -- > ";
    Str name = str_first(line, strspn(line.ptr, NAME_CHARACTERS));
    if (str_starts(line, filter)) {
        const char *path = copy_str(compile->scope, str_trim(str_after(line, strlen(filter))));
        PUSH(compile->scope, compile->depfiles) = path;
    } else if (name.len && str_starts(str_after(line, name.len), "=")) {
        read_setting(compile, name, line);
    } else if (str_trim(line).len) {
        read_step(compile, without_redirection(words_split(compile->scope, line)));
    }
}

static void inspect(Compile *compile)
{
    static const char prompt[] = "#$ ";
    if (words_contain(compile->argv, "--dryrun") || words_contain(compile->argv, "-dryrun"))
        return;
    for (Str rest = compile_dry_run(compile, "--dryrun", prompt); rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (str_starts(line, prompt))
            read_line(compile, str_after(line, strlen(prompt)));
    }
}

/* The profile would win over the environment, so it is switched off and its settings are passed. */
static void redirect(const Compile *compile, const char *folder, Invocation *invocation)
{
    Scope *scope = compile->scope;
    EACH (const char *, setting, compile->profile)
        if (!str_starts(str_of(*setting), "PATH="))
            PUSH(scope, invocation->settings) = *setting;
    const char *path = search_setting(scope, "PATH", folder, profile_value(compile, "PATH"));
    PUSH(scope, invocation->settings) = path;
    if (words_contain(compile->argv, "--dont-use-profile") ||
        words_contain(compile->argv, "-noprof"))
        return;
    invocation->argv = words_insert(scope, invocation->argv, compile->position + 1,
                                    STRINGS("--dont-use-profile", "--libdevice-directory",
                                            profile_value(compile, "NVVMIR_LIBRARY_DIR")));
}

const Compiler nvcc_compiler = {"nvcc", true, inspect, redirect};
