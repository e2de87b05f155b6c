#include "compiler/compiler.h"

#include "compiler/tool_command.h"
#include "io/file.h"
#include "tool/process.h"

/* The compiler answers these and stops, before it has listed any step. */
static bool is_query(Strings command)
{
    Strings prefixes = STRINGS("--version", "-V", "--help", "-h", "--list-", "-arch-ls", "-code-ls",
                               "--print-", "-print-", "-dump");
    EACH (const char *, prefix, prefixes)
        if (words_have_prefix(command, *prefix))
            return true;
    return false;
}

Str compile_dry_run(Compile *compile, const char *option, const char *signature)
{
    Strings argv =
        words_insert(compile->scope, compile->argv, compile->position + 1, STRINGS(option));
    Ending dry = process_run(compile->scope, argv, STRINGS("CCACHE_DISABLE=1"), CAPTURE_ALL,
                             "name the compiler after --");
    compile->understood = ended_well(dry);
    if (!compile->understood)
        return STR("");
    if (!str_find(dry.output, signature) && !is_query(compile_command(compile)))
        fail("cannot wrap '%s': it does not answer %s as %s does; wrap the compiler itself",
             compile->argv.at[0], option, compile->compiler->name);
    return dry.output;
}

void compile_add_outputs(Compile *compile, Strings words)
{
    OptionValue output = words_option(words, STRINGS("-o", "--output-file", "--create"));
    if (output.text)
        PUSH(compile->scope, compile->outputs) = output.text;
}

Unit *compile_read_unit(Compile *compile, const char *path)
{
    for (size_t i = compile->units.len; i--;) {
        Unit *unit = &compile->units.at[i];
        if (strcmp(unit->path, path) == 0) {
            unit->read = true;
            return unit;
        }
    }
    return NULL;
}

/* PTX that no earlier step wrote is the user's. */
static Unit *read_ptx(Compile *compile, const char *path)
{
    Unit *unit = compile_read_unit(compile, path);
    if (unit && unit->kind == UNIT_TEXT)
        unit->kind = UNIT_PTX; /* a .S file after the preprocessor */
    if (unit)
        return unit;
    unit = &PUSH(compile->scope, compile->units);
    *unit = (Unit){path, path, "", UNIT_GIVEN_PTX, .read = true};
    return unit;
}

static size_t unit_number(const Compile *compile, const Unit *unit)
{
    return (size_t)(unit - compile->units.at);
}

void compile_add_assembly(Compile *compile, const char *tool, Strings words)
{
    PtxasCommand command = ptxas_command_read(compile->scope, words);
    Unit *unit = read_ptx(compile, words.at[command.input]);
    unit->assembled |= command.output != NULL;
    PUSH(compile->scope, compile->steps) =
        (Step){"ptxas", tool, unit_number(compile, unit), command.arch};
    if (command.output)
        PUSH(compile->scope, compile->outputs) = command.output;
}

void compile_add_embedding(Compile *compile, const char *tool, Strings words)
{
    EACH (const char *, word, words) {
        Str file = embedded_file(*word);
        if (!file.ptr)
            continue;
        const char *path = copy_str(compile->scope, file);
        Unit *unit =
            str_ends(file, ".ptx") ? read_ptx(compile, path) : compile_read_unit(compile, path);
        if (!unit)
            continue;
        if (unit->kind == UNIT_BITCODE)
            refuse_intermediate_form("link-time optimisation");
        unit->embedded = true;
        PUSH(compile->scope, compile->steps) =
            (Step){path_name(tool).ptr, tool, unit_number(compile, unit), ""};
    }
}

noreturn void refuse_intermediate_form(const char *cause)
{
    fail("cannot wrap %s: device code is then made from an intermediate form, which the "
         "policy never sees; compile without it",
         cause);
}
