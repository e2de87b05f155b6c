/* The names of one function: parameters, registers, variables and labels, in nested blocks. */
#ifndef NAMES_LOCALS_H
#define NAMES_LOCALS_H

#include "names/block_labels.h"

/* A name, taken apart once for all the tables that it is looked up in. */
typedef struct {
    Str text;
    Digest digest;
} Name;

static inline Name name_from(Str text)
{
    return (Name){text, digest_of(text)};
}

/* Splits "%r12" into "%r" and 12. Returns false if the name does not end in a digit. */
bool name_split(Str text, Str *prefix, uint32_t *index);

/*
 * The innermost ranges, for a look-up in a few instructions. A short name is read as a big-endian
 * integer, so that its digits are the low bytes and compare as their number does:
 *
 *   %rd<120> gives   prefix 0x257264 ("%rd")   limit 0x313230 ("120")
 *   %rd97     has    prefix 0x257264           digits  0x3937 ("97"), which is below the limit
 */
typedef struct {
    uint64_t prefix, limit; /* the limit is 0 while no such range is in scope */
    uint32_t type_number;
    uint32_t steady; /* its number among the steady ranges, or 0 */
} RangeSlot;

/* Compilers give a prefix the same type in every function. The first few such pairs are steady. */
typedef struct {
    uint64_t prefix;
    const Type *type;
} SteadyRange;

enum { RANGE_SLOT_BITS = 7, STEADY_MAX = 16 };

static inline size_t range_slot_of(uint64_t prefix)
{
    return prefix * GOLDEN >> (64 - RANGE_SLOT_BITS);
}

typedef struct {
    Declaration declaration;
    uint32_t spelling;
    uint32_t hides;    /* the local of the same spelling in an outer block, counting from 1 */
    uint32_t hides_in; /* likewise, the range that has a name like this one */
    uint32_t hiders;   /* of a range: the locals that have it as `hides_in` */
} Local;

/* A use of a name that is not declared yet, and so has to be a label further down. */
typedef struct {
    uint64_t offset;
    uint32_t spelling;
    uint32_t earlier; /* the unresolved use of that name before this one, counting from 1 */
    bool resolved;
} ForwardUse;

typedef struct {
    size_t first_local, first_forward;
} Block;

typedef struct {
    Scope *scope;
    Map spellings; /* each distinct name, with its innermost declarations */
    Buf text;      /* of the spellings */
    VEC(Local) stack;
    VEC(Block) blocks;
    /* Open blocks inside those, which get a Block only once they declare or await a name. */
    size_t bare_blocks;
    VEC(ForwardUse) forward;
    BlockLabels labels;
    /* A bit for the first byte of each range, and of each other name that ends in a digit. */
    uint64_t range_initials, numbered_initials;
    RangeSlot ranges[1 << RANGE_SLOT_BITS];
    /* These count from 1. A limit is its RangeSlot's, or 0; the unused first has no limit. */
    SteadyRange steady[STEADY_MAX];
    uint64_t steady_limits[STEADY_MAX];
} Locals;

void locals_init(Locals *locals, Scope *scope);
/* Opens the outermost block. */
void locals_begin_function(Locals *locals);
/* Closes every block, and drops the forward uses. */
void locals_end_function(Locals *locals);

static inline void locals_open_block(Locals *locals)
{
    locals->bare_blocks++;
}

/* How many are open inside the outermost. */
static inline size_t locals_depth(const Locals *locals)
{
    return locals->blocks.len - 1 + locals->bare_blocks;
}

/* Returns false, and does nothing, if only the outermost is open. */
bool locals_close_block(Locals *locals);
/* If the innermost block has the name already, adds nothing and returns that declaration. */
const Declaration *locals_declare(Locals *locals, const Name *name, const Declaration *declaration);
/* The result holds until the next declaration. NULL if no open block declares the name. */
const Declaration *locals_find(const Locals *locals, const Name *name);
/* The innermost range with this prefix, or NULL. */
const Declaration *locals_find_range(const Locals *locals, Str prefix);
/* The label that the name is to be, if it is a block's; or else NULL, for locals_use_forward. */
BlockLabel *locals_await_block(Locals *locals, Str name);
void locals_use_forward(Locals *locals, const Name *name, uint64_t offset);
const char *locals_spelling(const Locals *locals, uint32_t spelling);
/* Offers each name that is in scope, other than ranges. */
void locals_offer(const Locals *locals, Nearest *nearest);

#endif
