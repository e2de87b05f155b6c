/* Globs and regular expressions for kernel names and paths. */
#ifndef POLICY_PATTERN_H
#define POLICY_PATTERN_H

#include "base/demangle.h"

/* One kernel's name, with each form worked out when it is first needed. */
typedef struct {
    const char *symbol;
    Buf text[NAME_FORM_COUNT], squeezed[NAME_FORM_COUNT]; /* squeezed: without spaces */
    unsigned made, squeezed_made;                         /* bits, by form */
    void *match_data;
    Scope *scope;
} KernelName;

KernelName *name_new(Scope *scope);
void name_set(KernelName *name, const char *symbol);

typedef struct {
    const char *text; /* without spaces; if `exact`, also without escapes */
    bool exact;
    bool symbol_only; /* it is not tried on readable names */
    Str clue;         /* what the symbol of any kernel that it matches must hold; may be empty */
} Glob;

/* `text` must last as long as the glob. */
Glob glob_compile(Scope *scope, const char *text);
bool glob_matches(const Glob *glob, KernelName *name);
/* Appends a glob that matches just `text`. */
void glob_quote(Buf *out, Str text);
/* Whether `glob` matches `path`, or what follows one of its slashes. */
bool path_matches(const char *glob, const char *path);

typedef struct Regex Regex;

/* Returns NULL, and says why in `*error`, if `text` is not a regex. */
Regex *regex_compile(Scope *scope, const char *text, const char **error);
/* Fails, naming `label`, if the search cannot finish. */
bool regex_matches(const Regex *regex, KernelName *name, const char *label);

/* Exact names to numbers, so that thousands of them cost one look-up for each kernel. */
typedef struct PatternIndex PatternIndex;
typedef VEC(size_t) Numbers;

PatternIndex *pattern_index_new(Scope *scope);
void pattern_index_add(PatternIndex *index, const Glob *exact, size_t number);
/* Appends, on the name's scope, the number of each glob that matches. */
void pattern_index_find(const PatternIndex *index, KernelName *name, Numbers *found);

#endif
