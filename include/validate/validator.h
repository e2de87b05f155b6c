/* Checks a module, as it will be written, from the parser's events. */
#ifndef VALIDATE_VALIDATOR_H
#define VALIDATE_VALIDATOR_H

#include "validate/symbols.h"
#include "validate/tuning.h"

/* What is known of the function whose body is being read. */
typedef struct {
    size_t symbol; /* its number + 1; 0 outside a body */
    bool entry;
    Cap cap;
    bool fixed_registers;  /* it has what setmaxnreg needs */
    const char *cap_cause; /* the policy's, until a call has been reported */
    bool setmaxnreg_seen;
    uint64_t most_raised, most_lowered; /* operands of setmaxnreg.inc and setmaxnreg.dec */
    Place lowered_at;
    const Pragma *static_shared; /* a pragma that rules out dynamic shared memory */
    const char *pragma_cause;
    Place pragma_at;
} Body;

typedef struct {
    Scope *scope;
    Findings *findings;
    ModuleTarget input, result;
    Archs archs;  /* as asked for; may be empty */
    Archs limits; /* whose limits count: `archs`, or else the target */
    Uses uses;
    const Feature *recent[2][64]; /* noted for the input, and for the policy */
    Symbols symbols;
    const Symbol *alias;               /* of the .alias being read, if it is a good one */
    Map files, unknown_pragmas;        /* sets */
    unsigned options;                  /* of .target, as bits; the input's, whether kept or not */
    Place target_at, debug_at, loc_at; /* `file` is NULL until there is one */
    const Target *last_target;
    bool any_section, debug_info, debug_abbrev;
    bool dynamic_shared; /* the module declares some */
    bool static_shared;  /* a pragma, perhaps from the policy, may rule it out for some kernel */
    Body body;
} Validator;

Validator *validator_new(Scope *scope, Findings *findings, Archs archs);
void validate_header(Validator *v, const Event *event, ModuleTarget result);
/* `function` is the header as it will be written. */
void validate_function(Validator *v, const Window *in, const Function *function,
                       const Tuning *tuning);
/* A pragma in `where`, from the input or from the policy. */
void validate_pragma(Validator *v, const Window *in, uint64_t at, Str text, Where where,
                     const char *cause);
/* Takes any event but the two above. */
void validate_event(Validator *v, const Event *event);
/* Whether some check needs EVENT_REFERENCE from here on. */
bool validator_wants_names(const Validator *v);
Floor validator_floor(const Validator *v, const ModuleTarget *heading);
/* `whole`: the parser skipped nothing. `verified`: ptxas will see the result. */
void validate_end(Validator *v, bool whole, bool verified);

/* module.c */
void validate_targets(Validator *v, const Event *event);
void validate_module_end(Validator *v, bool whole);
/* body.c */
void validate_call(Validator *v, const Event *event);
void validate_reference(Validator *v, const Event *event);
void validate_setmaxnreg(Validator *v, const Event *event);
void validate_body_end(Validator *v);

/* That of the function whose body is being read, or NULL. */
static inline Symbol *current_symbol(const Validator *v)
{
    return v->body.symbol ? map_at(&v->symbols, v->body.symbol - 1) : NULL;
}

#endif
