/* Globs and regular expressions for kernel names and paths. */
#ifndef POLICY_PATTERN_H
#define POLICY_PATTERN_H

#include "policy/kernel_name.h"

/* Runs of text that a name must hold, every one, for a pattern to match. Case and spaces aside. */
typedef struct {
    Buf text;    /* each run ends in a NUL; they are in lower case, without spaces, and not empty */
    size_t open; /* where the run that is being added starts */
} Literals;

typedef struct {
    const char *text;  /* without spaces; if `exact`, also without escapes */
    Str clue;          /* what the symbol of any kernel that it matches must hold; may be empty */
    bool exact;        /* it has no wildcard */
    bool only_stars;   /* it has no ?, [ or backslash */
    uint8_t spellings; /* how many of a name's it is tried on; 1 is the symbol alone */
} Glob;

/* `text` must last as long as the glob. */
Glob glob_compile(Scope *scope, const char *text);
/* The same, into `room`, which has space for a copy of `text`. */
Glob glob_compile_into(char *room, const char *text);
/* Matches the one kernel with this symbol, which must last as long as the glob. */
Glob glob_of_symbol(const char *symbol);
bool glob_matches(const Glob *glob, KernelName *name);
/* Whether it might match the readable name that no demangler gave for this kernel. */
bool glob_is_untried(const Glob *glob, KernelName *name);
void glob_literals(const Glob *glob, Literals *literals);
/* Appends a glob that matches just `text`. */
void glob_quote(Buf *out, Str text);
/* Whether `glob` matches `path`, or what follows one of its slashes. */
bool path_matches(const char *glob, const char *path);

typedef struct Regex Regex;

/* Returns NULL, and says why in `*error`, if `text` is not a regex. */
Regex *regex_compile(Scope *scope, const char *text, const char **error);
/* Fails, naming `label`, if the search cannot finish. */
bool regex_matches(const Regex *regex, KernelName *name, const char *label);
/* The part of a valid regex that regex_literals reads; empty if it uses syntax that hides them. */
Str regex_branches(const char *text);
/* Removes the first branch of "a|b|c" from `*branches`, and adds its literals. */
void regex_literals(Str *branches, Literals *literals);

void literals_add(Literals *literals, char c);
/* Ends the run that is being added. */
void literals_break(Literals *literals);

#endif
