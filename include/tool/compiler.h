/*
 * Getting between a CUDA compiler and its PTX. A dry run shows what the compiler would do; the real
 * run then finds ptxpost in the place of one of its tools: cicc, which writes PTX for nvcc, or
 * ptxas, which reads it for clang.
 */
#ifndef TOOL_COMPILER_H
#define TOOL_COMPILER_H

#include "base/scope.h"

/* A file of device code that clang makes, and the source file that it comes from. */
typedef struct {
    const char *path, *source;
    enum { STAGE_TEXT, STAGE_BITCODE, STAGE_PTX } stage;
    bool read; /* by a later step: for PTX, by ptxas and so by the hook */
} Product;

typedef struct {
    bool understood;  /* false: the dry run failed, and the real one should say why */
    size_t position;  /* of the compiler in the command, which may start with a launcher */
    size_t hooked;    /* the times that the hook has to run */
    const char *hook; /* the name under which ptxpost stands in */
    const char *tool; /* the path of what it stands in for */
    Strings outputs;  /* of all the steps */
    Strings depfiles;
    VEC(Product) products; /* for clang */
    Strings settings;      /* for nvcc: what its profile sets */
    const char *libdevice;
} Compile;

/* Fails on a command whose device code the hook would not see. */
Compile compile_inspect(Scope *scope, Strings argv);
/* Changes `argv` and `settings` so that the compiler finds its hook in `folder`. */
void compile_redirect(Scope *scope, const Compile *compile, const char *folder, Strings *argv,
                      Strings *settings);

/* The index of the word after the last `option`; 0 if there is none. */
size_t words_find(Strings words, const char *option);

#endif
