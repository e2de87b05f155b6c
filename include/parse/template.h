/*
 * The instructions that the grammar and its listener have accepted, as templates. A template is
 * the text of a statement with each name replaced by its type, and each number by its kind:
 *
 *   @%p1 ld.global.f32 %f7, [%rd12+64];     @<.pred> ld.global.f32 <.f32>, [<.b64>+<integer>];
 *
 * A module has millions of statements but a few hundred templates. This knows nothing of the
 * grammar: it only tells whether a statement has the template of one that was parsed before.
 */
#ifndef PARSE_TEMPLATE_H
#define PARSE_TEMPLATE_H

#include "parse/parser.h"

typedef struct Templates Templates;

/* What is kept with a template: its InstructionTag, and IS_CALL. */
typedef uint16_t TemplateNote;
enum { IS_CALL = TAG_MAX + 1 };

/* A word that a template has replaced. */
typedef struct {
    Str text;
    uint32_t class;        /* the number of its Type; a kind of number is its own number */
    const RangeSlot *slot; /* set for a register that this slot vouches for */
} Hole;

/* A label or a symbol of the module, which the name table must hear of if the template is known. */
typedef struct {
    Name name;
    Declaration declaration;
} NameUse;

enum { HOLES_KEPT = 10, USES_MAX = 4, NO_CLASS = UINT32_MAX >> 1 };

typedef struct {
    size_t count;
    NameUse at[USES_MAX + 1]; /* the one after the last is where a name is looked up */
} NameUses;

/* One statement, taken apart. */
typedef struct {
    TemplateNote note;
    Str mnemonic;
    size_t hole_count; /* of these, the first HOLES_KEPT are in `holes` */
    Hole holes[HOLES_KEPT];
    NameUses uses;
} Match;

/* `large`: many templates are to be expected. */
Templates *templates_new(Scope *scope, bool large);
void templates_clear(Templates *table);
/* Both take a statement in the window, from `at`, a word or an "@", to its semicolon at `end`. */
bool templates_match(Templates *table, Parser *p, size_t at, size_t end, Match *match);
/* Its operands are p->operands. */
void templates_add(Templates *table, Parser *p, size_t at, size_t end, TemplateNote note);

/* The class of a name, or NO_CLASS. A label or a symbol is added to `uses`. */
uint32_t name_class(NameTable *names, Str text, NameUses *uses);

#endif
