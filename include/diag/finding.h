/* What was found in one input, kept until it is printed. */
#ifndef DIAG_FINDING_H
#define DIAG_FINDING_H

#include "base/scope.h"
#include "diag/rule.h"

/* The kernel that a place is in. */
typedef struct {
    const char *kernel; /* its symbol; NULL outside a kernel */
    RuleSet allowed;    /* what the policy silences for it */
} Subject;

/* As the last .loc gave it; line 0 if there was none. */
typedef struct {
    uint32_t file, line;
} SourceLine;

typedef struct {
    const char *file;
    uint64_t line, column; /* from 1; the column counts characters. Machine code has line 0. */
    Str before, after;     /* the line on both sides of the caret, clipped; both empty if unknown */
    bool clipped_before, clipped_after;
    Subject subject;
    SourceLine source_line;
} Place;

/* A copy whose text belongs to `scope`. */
Place place_keep(Scope *scope, Place place);
/* Frees the text of such a copy early, and zeroes it. Does nothing to a zeroed place. */
void place_release(Place *place);
/* The length of the word at the caret, at least 1. */
size_t place_width(const Place *place);

typedef struct {
    Rule rule;
    bool error;
    bool provisional; /* an instruction table's error, kept as a warning until ptxas has judged */
    Place place;
    const char *message, *help;
    const char *cause; /* the part of the policy that brought it about, or NULL */
    const char *note;  /* more to know, such as the source line; or NULL */
    Scope *scope;
    size_t order;
} Finding;

typedef struct {
    Level levels[RULE_COUNT];
    bool strict; /* warnings fail the run, though they are still shown as warnings */
} Lint;

typedef struct {
    Scope *scope;
    const Lint *lint;
    VEC(Finding) list;
    size_t errors, warnings; /* including the warnings that were too many to keep */
    size_t bytes[2];         /* kept for warnings, and for errors */
    bool full;               /* there were too many errors, and no more findings count */
} Findings;

Findings *findings_new(Scope *scope, const Lint *lint);
/* Whether a finding of `rule` about `subject` would count. */
bool findings_want(const Findings *findings, Rule rule, const Subject *subject);
bool findings_fail(const Findings *findings);
/* Puts them in order of place and drops repeats. */
void findings_sort(Findings *findings);
/* Moves all of `from`, whose scope must last as long, into `into`. */
void findings_merge(Findings *into, const Findings *from);

/* Returns NULL if the finding is not kept. The result is valid until the next finding. */
Finding *diagnose(Findings *findings, Rule rule, Place place, const char *format, ...) PRINTF(4, 5);
Finding *vdiagnose(Findings *findings, Rule rule, Place place, const char *format,
                   va_list arguments) PRINTF(4, 0);
/* Makes an error a provisional warning, since ptxas will have the last word on it. */
Finding *findings_defer(Findings *findings, Finding *finding);
/* These take NULL, and return their argument. */
Finding *with_help(Finding *finding, const char *format, ...) PRINTF(2, 3);
Finding *with_note(Finding *finding, const char *format, ...) PRINTF(2, 3);
Finding *with_cause(Finding *finding, const char *cause);

/* At most the first 60 bytes of a user's word, for "%.*s" in a message. */
#define WORD_ARG(s) (int)min_size((s).len, 60), (s).ptr

#endif
