/* The command lines of the tools that read PTX for a compiler. */
#ifndef COMPILER_TOOL_COMMAND_H
#define COMPILER_TOOL_COMMAND_H

#include "base/scope.h"

typedef enum { TOOL_NONE, TOOL_ASSEMBLER, TOOL_EMBEDDER, TOOL_LINKER } ToolKind;

/* By the last part of its path. */
ToolKind tool_kind(const char *program);

typedef struct {
    size_t input;       /* the index of the word that names the PTX */
    const char *arch;   /* "" if it is not given */
    const char *output; /* NULL if there is no machine code, as for a virtual architecture */
} PtxasCommand;

/* Fails unless there is exactly one input. */
PtxasCommand ptxas_command_read(Scope *scope, Strings words);

/* The file in a word such as "--image3=kind=ptx,sm=80,file=k.ptx"; its `ptr` is NULL if none. */
Str embedded_file(const char *word);

#endif
