/* The types that an instruction can name, and the registers that hold them. */
#ifndef ISA_VALUE_TYPE_H
#define ISA_VALUE_TYPE_H

#include "isa/var_decl.h"

typedef enum {
    CLASS_BITS,
    CLASS_INTEGER,
    CLASS_FLOAT,
    CLASS_HALF,   /* .f16 and .f16x2, which have registers but no literals */
    CLASS_PACKED, /* .bf16, .e4m3x2 and the like, which only a .b register holds */
    CLASS_PREDICATE,
    CLASS_OPAQUE, /* a texture, a sampler or a surface */
} TypeClass;

typedef struct {
    TypeClass class;
    unsigned bits;
} ValueType;

/* `name` has no dot. Returns false if it is not a type. */
bool value_type_find(Str name, ValueType *type);
/* Of one lane or element. */
ValueType value_type_of(const VarDecl *decl);
/* Whether a register of type `held` can be an operand of type `wanted`. */
bool value_type_fits(ValueType held, ValueType wanted, bool may_be_wider);

#endif
