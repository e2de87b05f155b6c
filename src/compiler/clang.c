/* clang looks for its tools in the folders of COMPILER_PATH before those of the CUDA toolkit. */
#include "compiler/compiler.h"

#include "compiler/program.h"
#include "compiler/tool_command.h"

#include <stdlib.h>

/* The input of a -cc1 command is its last word. */
static void read_device_step(Compile *compile, Strings words)
{
    const char *input = words.at[words.len - 1];
    const Unit *earlier = compile_read_unit(compile, input);
    Unit unit = {words_value(words, "-o"), earlier ? earlier->source : input,
                 words_value(words, "-target-cpu"), UNIT_TEXT};
    if (words_have_prefix(words, "-emit-llvm"))
        unit.kind = UNIT_BITCODE;
    else if (words_contain(words, "-S"))
        unit.kind = UNIT_PTX;
    PUSH(compile->scope, compile->units) = unit;
}

/* Such as clang-offload-bundler, or a linker that is given PTX. */
static void refuse_other_reader(const Compile *compile, Strings words)
{
    EACH (const char *, word, words) {
        bool is_ptx = str_ends(str_of(*word), ".ptx") && !words_contain(compile->outputs, *word);
        EACH (const Unit, unit, compile->units)
            is_ptx |= unit->kind == UNIT_PTX && str_ends(str_of(*word), unit->path);
        if (is_ptx)
            fail("cannot wrap this command: clang hands PTX to '%s', which ptxpost cannot stand in "
                 "for; write the PTX with -S, and go on from there",
                 words.at[0]);
    }
}

static void read_step(Compile *compile, Strings words)
{
    compile_add_outputs(compile, words);
    if (*words_value(words, "-dependency-file"))
        PUSH(compile->scope, compile->depfiles) = words_value(words, "-dependency-file");
    if (words_contain(words, "-cc1")) {
        if (str_starts(str_of(words_value(words, "-triple")), "nvptx"))
            read_device_step(compile, words);
    } else if (words_contain(words, "--gpu-name")) {
        compile_add_assembly(compile, words.at[0], words);
    } else if (tool_kind(words.at[0]) == TOOL_EMBEDDER) {
        compile_add_embedding(compile, words.at[0], words);
    } else {
        refuse_other_reader(compile, words);
    }
}

static void inspect(Compile *compile)
{
    if (words_contain(compile->argv, "-###"))
        return;
    for (Str rest = compile_dry_run(compile, "-###", "\nTarget: "); rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (str_starts(line, " \""))
            read_step(compile, words_split(compile->scope, line));
    }
    EACH (const Unit, unit, compile->units)
        if (unit->kind == UNIT_BITCODE && !unit->read)
            refuse_intermediate_form("link-time optimisation or -emit-llvm");
}

/*
 * A --ptxas-path of the user's wins over COMPILER_PATH. It is not added otherwise, since clang 22
 * passes it on to nvlink, misspelt.
 */
static bool names_own_ptxas(const Compile *compile)
{
    bool assembles = false;
    EACH (const Unit, unit, compile->units)
        assembles |= unit->assembled;
    return assembles && words_have_prefix(compile->argv, "--ptxas-path");
}

static void redirect(const Compile *compile, const char *folder, Invocation *invocation)
{
    Scope *scope = compile->scope;
    const char *path = search_setting(scope, "COMPILER_PATH", folder, getenv("COMPILER_PATH"));
    PUSH(scope, invocation->settings) = path;
    if (!names_own_ptxas(compile))
        return;
    /* The last --ptxas-path counts, but only files may follow "--". */
    size_t end = compile->position;
    while (end < invocation->argv.len && strcmp(invocation->argv.at[end], "--") != 0)
        end++;
    const char *option = format(scope, "--ptxas-path=%s/ptxas", folder);
    invocation->argv = words_insert(scope, invocation->argv, end, STRINGS(option));
}

const Compiler clang_compiler = {"clang", true, inspect, redirect};
