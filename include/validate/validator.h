/* Checks a module, as it will be written, from the parser's events and its name table. */
#ifndef VALIDATE_VALIDATOR_H
#define VALIDATE_VALIDATOR_H

#include "parse/event.h"
#include "validate/uses.h"

typedef struct {
    Findings *findings;
    NameTable *names;
    const char *file;
    Archs archs;        /* as asked for; may be empty */
    bool verified;      /* ptxas will see the result, and have the last word on instructions */
    bool lowest_target; /* validator_lowest_target will be called */
} ValidatorSetup;

typedef struct Validator Validator;

/* A function's header. It, and all that it points to, must last until the end of the function. */
typedef struct {
    const Function *function;  /* as it will be written */
    const Tuning *tuning;      /* likewise */
    const Tuning *before;      /* without the policy */
    const char *target_cause;  /* the rule that gives this kernel a target, or NULL */
    const char *const *causes; /* the rule that set or removed each directive; may be NULL */
    bool is_sound; /* another kernel had the same directives, and they gave no finding */
} CheckedHeader;

Validator *validator_new(Scope *scope, const ValidatorSetup *setup);
/* For EVENT_HEADER. `result` is what the header becomes. */
void validate_header(Validator *v, const Event *event, ModuleTarget result);
/* For EVENT_FUNCTION. */
void validate_function(Validator *v, const Window *in, const CheckedHeader *header);
/* For every other kind of event. */
void validate_event(Validator *v, const Event *event);
Answer validate_instruction(Validator *v, const Window *in, Instruction *instruction);
/* A pragma from the input, or with its `cause` from the policy. */
void validate_pragma(Validator *v, const Window *in, uint64_t at, PragmaUse use, const char *cause);
/* The header of a file that the policy injects from; `place` is that of what it injects. */
void validate_injected_header(Validator *v, Place place, Version version, const Target *target);

/* Whether the module uses it, and leaves it to a linker to supply. */
bool symbol_is_unresolved(const Symbol *symbol);

/* What a module needs, once all of it is read. */
typedef struct {
    const Target *target;
    uint64_t line; /* of something that rules out the target below; 0 if nothing does */
} LowestTarget;

/* Call it after the last event, and before the functions below. */
void validator_close(Validator *v);
/* The oldest on which the module is valid and means the same; NULL if that cannot be told. */
LowestTarget validator_lowest_target(const Validator *v);
Floor validator_floor(const Validator *v, const ModuleTarget *result);
/* The line of something that needs `version`, or 0. */
uint64_t validator_version_line(const Validator *v, const ModuleTarget *result, Version version);
/* Whether anything is there that the tables do not know. */
bool validator_has_unknown(const Validator *v, const ModuleTarget *result);
bool validator_has_option(const Validator *v, Option option);
/* The checks of the whole module. `version_cause` is the part of the policy behind its version. */
void validate_end(Validator *v, const char *version_cause, bool whole);

#endif
