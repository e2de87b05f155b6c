/* llc has no dry run and starts no tools: its command line says what it writes. */
#include "compiler/compiler.h"

/* LLVM's tools take an option with one dash or two. */
static const char *option_value(Scope *scope, Strings words, const char *name)
{
    return words_option(words, STRINGS(name, format(scope, "-%s", name))).text;
}

static bool writes_assembly(Scope *scope, Strings words)
{
    const char *type = option_value(scope, words, "-filetype");
    if (type && strcmp(type, "asm") != 0)
        return false;
    return !words_contain(words, "--version") && !words_contain(words, "-version") &&
           !words_have_prefix(words, "--help") && !words_have_prefix(words, "-help") &&
           !words_contain(words, "-h");
}

static const char *default_output(Scope *scope, const char *input)
{
    Str stem = str_of(input);
    if (str_is(stem, "-"))
        return "-";
    if (str_ends(stem, ".ll") || str_ends(stem, ".bc"))
        stem.len -= strlen(".ll");
    else if (str_ends(stem, ".mir"))
        stem.len -= strlen(".mir");
    return format(scope, "%.*s.s", STR_ARG(stem));
}

static void inspect(Compile *compile)
{
    Scope *scope = compile->scope;
    Strings words = compile_command(compile);
    if (words_have_prefix(words, "@"))
        fail("cannot wrap llc with a response file; put its options on the command line");
    if (!writes_assembly(scope, words))
        return;
    Indexes inputs = words_inputs(
        scope, words, STRINGS(".ll", ".bc"),
        STRINGS("-o", "--o", "-load", "--load", "-pass-remarks-output", "--pass-remarks-output"));
    if (inputs.len > 1)
        fail("cannot tell whether '%s' or '%s' is llc's input; write an option's value as "
             "-OPTION=VALUE",
             words.at[inputs.at[0]], words.at[inputs.at[1]]);
    const char *input = inputs.len ? words.at[inputs.at[0]] : "-";
    const char *output = option_value(scope, words, "-o");
    if (!output)
        output = default_output(scope, input);
    PUSH(scope, compile->units) = (Unit){output, input, "", UNIT_ASSEMBLY};
    PUSH(scope, compile->outputs) = output;
}

const Compiler llc_compiler = {"llc", false, inspect};
