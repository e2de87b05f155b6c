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
    USE_UNKNOWN, /* a directive, a target or an instruction that the tables lack */
    USE_MODULE,  /* the header of an injected module */
} UseKind;

typedef struct {
    UseKind kind;
    Str name;
    const Feature *feature;
    const Target *target;     /* of USE_TARGET and USE_MODULE */
    Version version;          /* of USE_MODULE */
    const Target *pinned;     /* by a .target in a body before it; or NULL */
    const char *cause;        /* the part of the policy that added it; or NULL */
    const char *target_cause; /* the rule that gave its kernel a target; or NULL */
    Place place;
    Need need; /* of a form, on `judged_on`: nearly always the only target asked about */
    const Target *judged_on;
} Use;

typedef VEC(const Target *) Archs;

typedef struct {
    Map map; /* of Use */
    Findings *findings;
    const Target *target, *pinned;
    const char *target_cause;
    const Feature *recent[2][64]; /* noted lately: for the input, and for the policy */
} Uses;

/* Returns false if this kernel allows a finding about `use`: the next must note it again. */
bool uses_note(Uses *uses, Use use, const Window *in, uint64_t offset);
void uses_note_feature(Uses *uses, const Feature *feature, const Window *in, uint64_t offset,
                       const char *cause);
/* One that is not in the window; its `place` is set. */
void uses_add(Uses *uses, Use use);

static inline const Use *use_at(const Uses *uses, size_t number)
{
    return map_at(&uses->map, number);
}

/* What it asks of a module whose header is `header`. */
Need use_need(const Use *use, const ModuleTarget *header);
/* The same, if every .target were replaced by `target`. */
Need use_need_on(const Use *use, const Target *target);
/* The target that it is judged on. */
const Target *use_target(const Use *use, const ModuleTarget *header);
/* As `need.since`, but a version that no manual lists only if the module has it already. */
Version use_since(const Use *use, Need need, Version input);
/* The first form that fits an instruction_matches pattern, or NULL. */
const Use *uses_find(const Uses *uses, const char *pattern);

#endif
