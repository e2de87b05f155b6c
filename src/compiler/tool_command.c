#include "compiler/tool_command.h"

#include "compiler/command_line.h"
#include "io/file.h"

static const struct {
    const char *name;
    ToolKind kind;
} tools[] = {
    {"ptxas", TOOL_ASSEMBLER},
    {"fatbinary", TOOL_EMBEDDER},
    {"llvm-offload-binary", TOOL_EMBEDDER},
    {"clang-offload-packager", TOOL_EMBEDDER},
    {"nvlink", TOOL_LINKER},
};

ToolKind tool_kind(const char *program)
{
    for (size_t i = 0; i < COUNT(tools); i++)
        if (str_is(path_name(program), tools[i].name))
            return tools[i].kind;
    return TOOL_NONE;
}

PtxasCommand ptxas_command_read(Scope *scope, Strings words)
{
    Indexes inputs = words_inputs(scope, words, STRINGS(".ptx", ".s"),
                                  STRINGS("-o", "--output-file", "-arch", "--gpu-name", "-e",
                                          "--entry", "-optf", "--options-file"));
    if (inputs.len != 1)
        fail("cannot wrap ptxas with %zu input files; name exactly one on its command line",
             inputs.len);
    const char *arch = words_option(words, STRINGS("-arch", "--gpu-name")).text;
    const char *output = words_option(words, STRINGS("-o", "--output-file")).text;
    PtxasCommand command = {inputs.at[0], arch ? arch : "", output ? output : "elf.o"};
    if (str_starts(str_of(command.arch), "compute_"))
        command.output = NULL;
    return command;
}

Str embedded_file(const char *word)
{
    /* LLVM's tools take "--image=file=k.s,triple=...". For fatbinary the file comes last. */
    static const char first[] = "--image=file=", last[] = ",file=";
    const char *end = strstr(word, ",triple="), *key = strstr(word, last);
    if (str_starts(str_of(word), first) && end)
        return str_after((Str){word, (size_t)(end - word)}, strlen(first));
    if (str_starts(str_of(word), "--image") && key)
        return str_of(key + strlen(last));
    return (Str){0};
}
