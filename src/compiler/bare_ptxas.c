/* ptxas on its own is a compile of one step, for which ptxpost is started in its place. */
#include "compiler/compiler.h"

#include "compiler/program.h"

#include <stdlib.h>

static void inspect(Compile *compile)
{
    Strings words = compile_command(compile);
    Strings queries = STRINGS("--version", "-V", "--help", "-h");
    EACH (const char *, word, queries)
        if (words_contain(words, *word))
            return;
    if (words_option(words, STRINGS("-optf", "--options-file", "-ias", "--input-as-string")).text)
        fail("cannot wrap ptxas with an options file or with PTX in an argument; name its input "
             "and its options on the command line");
    compile_add_assembly(compile, program_find(compile->scope, words.at[0], getenv("PATH")), words);
}

static void redirect(const Compile *compile, const char *folder, Invocation *invocation)
{
    invocation->argv.at[compile->position] = format(compile->scope, "%s/ptxas", folder);
}

const Compiler ptxas_compiler = {"ptxas", false, inspect, redirect};
