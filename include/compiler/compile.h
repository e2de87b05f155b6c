/*
 * Getting between a compiler and its PTX. A dry run shows which modules the compiler would write
 * and which tools would read them. In the real run it finds ptxpost in the place of those tools,
 * and each tool gets a copy of the module that is rewritten for its purpose. A module that is left
 * when the compiler ends is rewritten where it is.
 */
#ifndef COMPILER_COMPILE_H
#define COMPILER_COMPILE_H

#include "base/scope.h"

/* A file of device code. */
typedef struct {
    const char *path;   /* in the dry run; a temporary file has another in the real run */
    const char *source; /* the file that it comes from, as the user named it */
    const char *arch;   /* that the compiler was asked for; "" if it is not known */
    enum {
        UNIT_PTX,
        UNIT_GIVEN_PTX, /* the user's own file, which is never written */
        UNIT_ASSEMBLY,  /* of llc, which has other targets too */
        UNIT_TEXT,      /* preprocessed source */
        UNIT_BITCODE,
    } kind;
    bool read;      /* by a later step */
    bool assembled; /* into machine code */
    bool embedded;  /* as PTX, in a fatbin or an offload image */
} Unit;

/* One time that a tool reads a module, or that nvlink links. */
typedef struct {
    const char *hook; /* the name under which the compiler will look for the tool */
    const char *tool; /* its path */
    size_t unit;      /* NO_UNIT for nvlink */
    const char *arch; /* of ptxas; "" for the others */
} Step;

#define NO_UNIT SIZE_MAX

typedef struct Compiler Compiler;

/* What one command would do. */
typedef struct {
    Scope *scope;
    const Compiler *compiler; /* NULL for a host tool */
    Strings argv;
    size_t position; /* of the compiler in `argv`, which may start with a launcher */
    bool understood; /* false: the dry run failed, and the real one should say why */
    VEC(Unit) units;
    VEC(Step) steps;
    Strings outputs; /* of all the steps */
    Strings depfiles;
    Strings profile; /* for nvcc: "NAME=VALUE" for what its nvcc.profile sets */
} Compile;

/* A command to run, with "NAME=VALUE" settings for its environment. */
typedef struct {
    Strings argv, settings;
} Invocation;

/* Whether `program` is a host compiler, assembler, linker or archiver. */
bool is_host_tool(const char *program);
/* Fails on a command that could make device code which the policy would not see. */
Compile compile_inspect(Scope *scope, Strings argv);
/* The command, changed so that the compiler finds the tools of its steps in `folder`. */
Invocation compile_redirect(const Compile *compile, const char *folder);
/* Makes the command write to `path` in place of its one output. */
void compile_divert(const Compile *compile, Invocation *invocation, const char *path);
/* Whether the compiler labels and assembles its PTX for the target that it was asked for. */
bool compile_fixes_target(const Compile *compile);
/* The last part of `path`, less what differs between two runs in the name of a temporary file. */
const char *compile_stable_name(Scope *scope, const char *path);

#endif
