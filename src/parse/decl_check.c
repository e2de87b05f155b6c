/* What a variable or a parameter may be. Each function gives ptxas's first objection, or NULL. */
#include "parse/grammar.h"

enum { VECTOR_BYTES_MAX = 16, FUNC_ALIGN_MAX = 128 };

static const char *size_fault(const VarDecl *decl)
{
    if (decl->align > UINT32_MAX)
        return "an alignment must fit in 32 bits";
    bool large = keywords[decl->type].size * decl->lanes > VECTOR_BYTES_MAX;
    return large ? "a vector cannot be larger than 128 bits" : NULL;
}

/* ptxas does not look at the type of an array's elements unless the array is `laid_out`. */
static const char *storage_fault(const VarDecl *decl, bool laid_out)
{
    if (decl->packed && (laid_out || !decl->array))
        return PACKED_TYPE_FAULT;
    if (decl->type == KW_PRED && decl->lanes > 1)
        return "a predicate cannot be a vector";
    if (decl->type == KW_PRED && decl->space != KW_REG)
        return "a predicate must be in .reg space";
    return decl->array && decl->space == KW_REG ? "an array cannot be in .reg space" : NULL;
}

const char *defined_param_fault(const VarDecl *decl)
{
    if (decl->space == KW_PARAM && !decl->array && (decl->lanes > 1 || decl->type == KW_F16X2))
        return "a vector cannot be in .param space; pass an array of bytes";
    if (decl->role != KERNEL_PARAM && decl->align > FUNC_ALIGN_MAX)
        return "a function's parameter cannot be aligned to more than 128 bytes";
    return storage_fault(decl, decl->role == KERNEL_PARAM);
}

const char *param_fault(const VarDecl *decl, bool last)
{
    bool entry = decl->role == KERNEL_PARAM;
    if (entry && decl->space != KW_PARAM)
        return "a kernel's parameter must be in .param space";
    if (decl->space != KW_PARAM && decl->space != KW_REG)
        return "a function's parameter must be in .param or .reg space";
    if (decl->pointer && !entry)
        return "only a kernel's parameter can have .ptr";
    if (!decl->count && (entry || !last))
        return entry ? "a kernel's array parameter needs a size"
                     : "only the last parameter can be an array without a size";
    return size_fault(decl);
}

static bool may_be_opaque(const VarDecl *decl)
{
    return decl->space == KW_GLOBAL ||
           (decl->array && (decl->space == KW_SHARED || decl->space == KW_CONST));
}

const char *variable_fault(const VarDecl *decl, bool in_body)
{
    bool external = decl->linkage == KW_EXTERN;
    if (decl->initialised && external)
        return "an .extern variable cannot have an initialiser";
    if (decl->initialised && decl->space != KW_GLOBAL && decl->space != KW_CONST)
        return "only .global and .const variables can have an initialiser";
    if (!decl->count && !decl->initialised && !external)
        return "an array that is not .extern needs a size or an initialiser";
    if (decl->linkage == KW_COMMON && decl->space != KW_GLOBAL)
        return "a .common variable must be .global";
    if (decl->space == KW_PARAM && !in_body)
        return "a .param variable cannot be at module scope";
    if (keywords[decl->type].opaque && (in_body || !may_be_opaque(decl)))
        return "a texture, sampler or surface must be .global, at module scope";
    if (decl->pointer || decl->aligned_late)
        return decl->pointer ? "only a kernel's parameter can have .ptr"
                             : ".align must come before the type";
    if (decl->managed && decl->space != KW_GLOBAL)
        return "a .managed variable must be .global";
    /* Shared memory at module scope is laid out only if it is used: see check_symbols. */
    return size_fault(decl) ? size_fault(decl)
                            : storage_fault(decl, in_body || decl->space != KW_SHARED);
}
