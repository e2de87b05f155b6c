/* The hand-written PTX that a policy injects. Once loaded it does not change. */
#ifndef REWRITE_INJECT_LOAD_H
#define REWRITE_INJECT_LOAD_H

#include "rewrite/graph.h"
#include "rewrite/item_edit.h"

/* How a function or a variable is laid out. */
typedef struct {
    bool function, entry, defined;
    Keyword linkage;
    VEC(VarDecl) shapes; /* results, then parameters; of a variable, its own */
    size_t results;
    uint32_t exact; /* equal where ptxas takes two declarations for the same */
} Signature;

/* From EVENT_FUNCTION or EVENT_VARIABLE. */
Signature signature_of(Scope *scope, const Event *event);
/* Whether `ours`, which is injected, can stand in for `theirs`. */
bool signatures_agree(const Signature *ours, const Signature *theirs);
/* As PTX, without parameter names. */
const char *signature_text(Scope *scope, const Signature *signature, const char *name);

typedef struct {
    Injected injected; /* its definition or, if it has none, its declaration */
    Signature signature;
    NodeId node;
} InjectedSymbol;

typedef struct {
    NodeId caller;
    Digest callee;
    Place place;
} InjectedCall;

typedef struct {
    Graph *graph; /* over all the files */
    VEC(InjectedSymbol) offers;
    Map by_name;             /* an offer's index */
    VEC(InjectedCall) calls; /* the direct ones */
} Injection;

/* Fails on a file that cannot be read; faults in its PTX are findings. */
Injection *injection_load(Scope *scope, Strings paths, Findings *findings);
/* The offer's index + 1, or 0. */
size_t injection_find(const Injection *injection, Digest name);
/* `used` has a flag for each offer. Flags the definitions that no module took. */
void injection_report(const Injection *injection, const bool *used, Findings *findings);

#endif
