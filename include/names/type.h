/* What a name stands for. Types are interned, so two are equal exactly if their addresses are. */
#ifndef NAMES_TYPE_H
#define NAMES_TYPE_H

#include "base/map.h"
#include "isa/operand.h"

typedef struct Type Type;

typedef struct {
    const Type *const *params; /* the results, and then the parameters */
    size_t count, results;
    Setting directives[3]; /* .noreturn, .abi_preserve and .abi_preserve_control */
} Prototype;

struct Type {
    OperandKind kind;    /* of an operand that names it */
    uint32_t number;     /* different for each type of one TypeTable */
    VarDecl decl;        /* of a register or a variable */
    Prototype prototype; /* of a function, a kernel, .callprototype or .calltargets */
};

/* A kind that needs no more description, such as a label or an integer, is its own number. */
enum { FIRST_INTERNED_TYPE = OPERAND_ELEMENT + 1 };

extern const Type label_type, branch_targets_type;

/* A symbol of the module. It counts from 1; 0 is none. */
typedef uint32_t SymbolId;

/* What a name was declared as, and where. */
typedef struct {
    const Type *type; /* NULL: it is not declared */
    uint64_t offset, line;
    SymbolId symbol; /* if it is, or has, a symbol of the module */
    bool is_range;   /* NAME<count>, which declares NAME0 to NAME(count - 1) */
    uint32_t count;
} Declaration;

/* Of one that was just made. Copying it whole would wait for the stores that made it to finish. */
static inline void declaration_copy(Declaration *to, const Declaration *from)
{
    to->type = from->type;
    to->offset = from->offset;
    to->line = from->line;
    to->symbol = from->symbol;
    to->is_range = from->is_range;
    to->count = from->count;
}

/* Start from TYPE_TABLE(). */
typedef struct {
    Map types;
    Buf key;
} TypeTable;

#define TYPE_TABLE(owner) ((TypeTable){MAP(owner, const Type *), {.scope = (owner)}})

const Type *type_by_number(const TypeTable *table, uint32_t number);
const Type *type_of_variable(TypeTable *table, const VarDecl *decl);
/* Each special register has a type of its own, since each has its own uses and gates. */
const Type *type_of_special(TypeTable *table, Str name, const VarDecl *decl);
const Type *type_of_function(TypeTable *table, OperandKind kind, const Prototype *prototype);

/* Whether ptxas takes the two for declarations of one function. */
bool prototypes_agree(const Prototype *a, const Prototype *b);
/* Whether ptxas lets `actual` be passed for, or receive, the parameter `formal`. */
bool argument_fits(const VarDecl *actual, const VarDecl *formal);

/* Appends ".param .align 8 .b8[16]". */
void decl_put(Buf *out, const VarDecl *decl);
/* A variable or a function as PTX, without the names of parameters. */
const char *type_text(Scope *scope, const Type *type, Str name);

static inline bool type_is_function(const Type *type)
{
    return type->kind == OPERAND_FUNCTION || type->kind == OPERAND_KERNEL;
}

#endif
