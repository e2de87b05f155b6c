/* Command lines of other programs, as lists of words. */
#ifndef COMPILER_COMMAND_LINE_H
#define COMPILER_COMMAND_LINE_H

#include "base/scope.h"

/* Splits a line of a dry run at the spaces that are outside double quotes, as a shell would. */
Strings words_split(Scope *scope, Str line);
bool words_contain(Strings words, const char *word);
bool words_have_prefix(Strings words, const char *prefix);
/* A copy of `words` with `more` in front of the word at `index`. */
Strings words_insert(Scope *scope, Strings words, size_t index, Strings more);

/* The value of an option: the text at `offset` in the word at `index`. Zeroed if there is none. */
typedef struct {
    size_t index, offset;
    const char *text;
} OptionValue;

/* Finds the last "NAME VALUE" or "NAME=VALUE", for any of `names`. */
OptionValue words_option(Strings words, Strings names);
/* The same for one name; "" if it is not there. */
const char *words_value(Strings words, const char *name);

/*
 * The indexes of the input files of a program that has too many options to list: "-", and words
 * that end in one of `suffixes` or name a file, unless they follow one of `options`. A file
 * with another suffix that follows some other option counts only if nothing else does.
 */
typedef VEC(size_t) Indexes;
Indexes words_inputs(Scope *scope, Strings words, Strings suffixes, Strings options);

#endif
