/* One reading of a module. Only the pipeline's own files need this. */
#ifndef PIPELINE_PASS_H
#define PIPELINE_PASS_H

#include "parse/parser.h"
#include "pipeline/job.h"
#include "pipeline/precedent.h"
#include "validate/validator.h"

/* What has to be known of a module before its first byte is written. */
typedef struct {
    ModuleTarget header; /* a version of 0 is yet to be guessed */
    ItemEdits edits;
    Patches patches;
    Map pragmas; /* a set: those that the policy wants and that bodies have already */
} Plan;

/* What one reading gives. */
typedef struct {
    Outcome outcome;
    ModuleTarget header; /* as it should have been, by all that was read */
    bool found_pragmas;  /* it added a pragma that the body has, and has put that in the plan */
    bool hopeless;       /* no other plan would do better */
} PassResult;

/* The kernel whose header or body is being read. */
typedef struct {
    KernelEdit edit;
    Tuning before, after;
    Strings added_pragmas;
    CheckedHeader checked;
} CurrentKernel;

typedef struct {
    Scope *scope;
    const Job *job;
    Plan *plan;
    PassResult result;
    NameTable *names;
    Validator *validator;
    Matcher *matcher;         /* NULL until there is a header */
    const char *first_kernel; /* to be given a target */
    CurrentKernel kernel;
    Precedents precedents;
} Pass;

/* One text that a pass reads: the module, or an item that is injected into it. */
typedef struct {
    Pass *pass;
    Parser *parser;
    Editor editor;
    const ItemEdit *splice; /* what brings an injected item in; NULL for the module */
} Reader;

/* Writes to the job's output if `writes` is set. All but the outcome is released. */
PassResult pass_run(Scope *scope, const Job *job, Plan *plan, bool writes);
/* Gives `reader`, whose other members are set and which must stay where it is, its parser. */
void reader_open(Reader *reader, Scope *scope, Source *source, Patches patches);

/* splice.c: applies an edit of whole items, which starts at the module's position. */
void pass_splice(Reader *module, const ItemEdit *edit);
/* kernel.c: for the EVENT_FUNCTION of a kernel's definition. */
void pass_kernel(Reader *reader, const Event *event);
/* For an EVENT_PRAGMA in a kernel's body. */
void pass_pragma(Pass *pass, const Event *event);

#endif
