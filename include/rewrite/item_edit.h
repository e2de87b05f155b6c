/* Whole items that leave a module or come into it. */
#ifndef REWRITE_ITEM_EDIT_H
#define REWRITE_ITEM_EDIT_H

#include "diag/finding.h"
#include "isa/cap.h"

/* A function or variable in a file that the policy injects. */
typedef struct {
    const char *name;
    const char *path; /* of the file */
    Str file;         /* its text, with all that is not PTX blanked */
    Span span;
    uint64_t line, column;  /* that the span starts on, and the bytes before it there */
    uint64_t prototype_end; /* 0 for a variable */
    Keyword linkage;
    Version version;      /* what the file's header asks for, if it has one */
    const Target *target; /* likewise */
    Place place;
} Injected;

/* What an injected function takes over from the one it replaces. */
typedef struct {
    Keyword linkage;
    Tuning tuning;
    bool nounroll;
} InheritedAttrs;

typedef struct {
    uint64_t after;           /* it applies when the parser has got this far: an Item's `after` */
    Span old;                 /* the text that goes; may be empty */
    const Injected *injected; /* what comes in its place; or NULL */
    bool prototype;           /* only a declaration of it comes */
    const InheritedAttrs *inherited; /* or NULL */
    bool drops_body;                 /* `old` defines a function */
} ItemEdit;

/* In order. */
typedef VEC(ItemEdit) ItemEdits;

#endif
