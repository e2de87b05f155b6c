/* One reading of a module. Only job.c and splice.c need this. */
#ifndef PIPELINE_PASS_H
#define PIPELINE_PASS_H

#include "parse/parser.h"
#include "pipeline/job.h"
#include "validate/validator.h"

/* What a reading goes by; one that turns out wrong is done again with what it learnt. */
typedef struct {
    ModuleTarget heading; /* a version of 0 is yet to be guessed */
    ItemEdits cuts;
    Map pragmas; /* that the policy wants and that bodies turned out to have */
    bool writes;
} Plan;

typedef struct {
    Scope *scope;
    const Job *job;
    Plan *plan;
    Outcome outcome;
    ModuleTarget wanted; /* by the end of the reading, what the heading should have been */
    bool stale;          /* a pragma was added that the body has already */
    bool mixed;          /* kernels were given different targets */

    Parser *parser; /* these three are those of the injected text while there is a `cut` */
    Editor *editor;
    const ItemEdit *cut;
    Validator *validator;
    Matcher *matcher;
    const char *first_kernel; /* to be given a target */
    Function result;          /* the header being written */
    Strings added;            /* the pragmas it is given */
} Pass;

/* The findings and the usage go to `scope`, and all else is released. */
void pass_run(Pass *pass, Scope *scope, const Job *job, Plan *plan);
/* The Listener of every parser in a pass; `context` is the Pass. */
void pass_event(void *context, const Event *event);
/* Applies a cut at the parser's position. */
void pass_splice(Pass *pass, const ItemEdit *cut);
void pass_kernel(Pass *pass, const Event *event, const Function *function);
/* Notes a pragma in a kernel's body. */
void pass_pragma(Pass *pass, Str text);

#endif
