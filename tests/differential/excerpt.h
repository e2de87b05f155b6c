/* Cuts a module down to one statement, its neighbours, and the declarations that they need. */
#ifndef DIFFERENTIAL_EXCERPT_H
#define DIFFERENTIAL_EXCERPT_H

#include "base/buf.h"
#include "base/map.h"

typedef enum {
    PART_HEADER, /* .version, .target, .address_size, .file: in every excerpt */
    PART_LINE,   /* .loc, or data in a section */
    PART_DECLARATION,
    PART_INSTRUCTION,
    PART_LABEL,
    PART_OPEN, /* "{", with the header of its function or section if it has one */
    PART_CLOSE,
} PartKind;

/* A statement. Parts refer to each other by index; part 0 stands for the module. */
typedef struct {
    PartKind kind;
    Str text;
    Str opcode;           /* or the directive that says what it is, or else its punctuation */
    Digest form;          /* the same for parts that differ only in names and numbers */
    size_t parent, close; /* the PART_OPEN that it is in; the end of its own block, or itself */
    size_t namesake;      /* an earlier part that declares the same name, or 0 */
} Part;

typedef struct {
    VEC(Part) parts;
    VEC(size_t) headers;
    Map declared; /* from a name and its function to the last part that declares it */
} Outline;

/* `module` is NUL-terminated. */
Outline outline_of(Scope *scope, Str module);

typedef struct {
    Str text; /* NUL-terminated, with one statement on each line */
    Str line; /* within it: the statement that was asked for */
} Excerpt;

/* ptxas is likely to accept the result, but not sure to. */
Excerpt excerpt_around(Scope *scope, const Outline *outline, size_t part);

#endif
