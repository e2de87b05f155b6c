/* What is particular to each compiler that can be wrapped, and what their readers share. */
#ifndef COMPILER_COMPILER_H
#define COMPILER_COMPILER_H

#include "compiler/command_line.h"
#include "compiler/compile.h"

struct Compiler {
    const char *name;
    bool has_dry_run;
    /* Fills in the units, steps, outputs and depfiles. */
    void (*inspect)(Compile *compile);
    /* Needed only if there are steps. */
    void (*redirect)(const Compile *compile, const char *folder, Invocation *invocation);
};

extern const Compiler nvcc_compiler, clang_compiler, llc_compiler, ptxas_compiler;

/* The compiler and its arguments, without the launcher. */
static inline Strings compile_command(const Compile *compile)
{
    return (Strings){compile->argv.at + compile->position, compile->argv.len - compile->position};
}

/*
 * Runs the command with `option` added, and returns what it prints; nothing if it fails. A real
 * compiler's answer has `signature` in it.
 */
Str compile_dry_run(Compile *compile, const char *option, const char *signature);
/* Notes the files that the command `words` writes. */
void compile_add_outputs(Compile *compile, Strings words);
/* The latest unit at `path`, which is marked as read; NULL if there is none. */
Unit *compile_read_unit(Compile *compile, const char *path);
/* Adds the step for a ptxas command, whose program is at `tool`. */
void compile_add_assembly(Compile *compile, const char *tool, Strings words);
/* Adds a step for each module that a command such as fatbinary embeds. */
void compile_add_embedding(Compile *compile, const char *tool, Strings words);
noreturn void refuse_intermediate_form(const char *cause);

#endif
