/* What a declaration says about a register, a variable or a parameter. */
#ifndef ISA_VAR_DECL_H
#define ISA_VAR_DECL_H

#include "isa/keyword.h"

/* Where a parameter is in its function's header. */
typedef enum { NOT_PARAM, KERNEL_PARAM, FUNC_PARAM, FUNC_RESULT } ParamRole;

typedef struct {
    Keyword linkage, space, type;
    unsigned lanes;        /* 1, or the length of a vector type */
    uint64_t align, count; /* count: elements of an array, 0 if its size is left open; else 1 */
    bool array, managed, initialised;
    bool pointer, aligned_late; /* it has .ptr; its .align follows its type */
    bool unified;
    bool packed; /* its type is one that only instructions and prototypes take, such as .u16x2 */
    ParamRole role;
    Keyword pointee; /* the space after .ptr */
} VarDecl;

#define PACKED_TYPE_FAULT "only an instruction can have this type; declare a .b type of its size"

/* A .param variable that a body declares, for an argument or the result of a call. */
static inline bool decl_is_call_param(const VarDecl *decl)
{
    return decl->space == KW_PARAM && decl->role == NOT_PARAM;
}

static inline uint64_t decl_size(const VarDecl *decl)
{
    return (uint64_t)keywords[decl->type].size * decl->lanes * decl->count;
}

#endif
