/*
 * Each distinct thing in a module that needs a version or a target, with its first place. They are
 * judged at the end, when the module's version and target are settled.
 */
#ifndef VALIDATE_USES_H
#define VALIDATE_USES_H

#include "base/map.h"
#include "parse/window.h"
#include "policy/module_target.h"

typedef enum {
    USE_FORM, /* an instruction form or a special register */
    USE_FEATURE,
    USE_TARGET,  /* an architecture named by .target */
    USE_UNKNOWN, /* a directive or a target of a newer PTX */
    USE_MODULE,  /* the header of an injected module */
} UseKind;

typedef struct {
    UseKind kind;
    Str name;
    const Feature *feature;
    const Target *target; /* of USE_TARGET and USE_MODULE */
    Version version;      /* of USE_MODULE */
    const Target *pinned; /* by a .target in a body before it; or NULL */
    const char *cause;    /* the part of the policy that added it; or NULL */
    Place place;
    Need need; /* of a form, on `judged_on`: nearly always the only target asked about */
    const Target *judged_on;
} Use;

typedef VEC(const Target *) Archs;

typedef struct {
    Map map; /* of Use */
    Findings *findings;
    const Target *target, *pinned;
    const char *cause; /* for uses that name none themselves */
} Uses;

/* Returns the new record, for its place to be filled in, or NULL if there was one like it. */
Use *uses_note(Uses *uses, Use use, RuleSet allowed);
void uses_note_at(Uses *uses, Use use, const Window *in, uint64_t offset);
/* Only the heading's target counts here. */
Floor uses_floor(const Uses *uses, const ModuleTarget *heading, Version input);
/* With `verified`, ptxas will see the result, so an unknown form blocks nothing. */
void uses_check(const Uses *uses, const ModuleTarget *input, const ModuleTarget *result,
                bool verified);
/* Whether anything is there that the tables do not know. */
bool uses_unknown(const Uses *uses, const ModuleTarget *heading);

#endif
