/* What a variable or a parameter may be. Each function gives ptxas's first objection, or NULL. */
#include "parse/grammar.h"

enum { VECTOR_BYTES_MAX = 16, FUNC_ALIGN_MAX = 128 };

static const char *size_fault(const Shape *shape)
{
    bool large = keywords[shape->type].size * shape->lanes > VECTOR_BYTES_MAX;
    return large ? "a vector cannot be larger than 128 bits" : NULL;
}

static const char *storage_fault(const Shape *shape)
{
    if (shape->type == KW_PRED && shape->space != KW_REG)
        return "a predicate must be in .reg space";
    return shape->array && shape->space == KW_REG ? "an array cannot be in .reg space" : NULL;
}

const char *defined_param_fault(const Shape *shape, bool entry)
{
    if (shape->space == KW_PARAM && !shape->array && (shape->lanes > 1 || shape->type == KW_F16X2))
        return "a vector cannot be in .param space; pass an array of bytes";
    if (!entry && shape->align > FUNC_ALIGN_MAX)
        return "a function's parameter cannot be aligned to more than 128 bytes";
    return storage_fault(shape);
}

const char *param_fault(const Shape *shape, bool entry, bool last)
{
    if (entry && shape->space != KW_PARAM)
        return "a kernel's parameter must be in .param space";
    if (shape->space != KW_PARAM && shape->space != KW_REG)
        return "a function's parameter must be in .param or .reg space";
    if (shape->pointer && !entry)
        return "only a kernel's parameter can have .ptr";
    if (!shape->count && (entry || !last))
        return entry ? "a kernel's array parameter needs a size"
                     : "only the last parameter can be an array without a size";
    return size_fault(shape);
}

const char *variable_fault(const Shape *shape, bool in_body)
{
    bool external = shape->linkage == KW_EXTERN;
    if (shape->initialised && external)
        return "an .extern variable cannot have an initialiser";
    if (shape->initialised && shape->space != KW_GLOBAL && shape->space != KW_CONST)
        return "only .global and .const variables can have an initialiser";
    if (!shape->count && !shape->initialised && !external)
        return "an array that is not .extern needs a size or an initialiser";
    if (shape->linkage == KW_COMMON && shape->space != KW_GLOBAL)
        return "a .common variable must be .global";
    if (shape->space == KW_PARAM && !in_body)
        return "a .param variable cannot be at module scope";
    if (keywords[shape->type].opaque && (shape->space != KW_GLOBAL || in_body))
        return "a texture, sampler or surface must be .global, at module scope";
    if (shape->pointer || shape->aligned_late)
        return shape->pointer ? "only a kernel's parameter can have .ptr"
                              : ".align must come before the type";
    if (shape->managed && shape->space != KW_GLOBAL)
        return "a .managed variable must be .global";
    return size_fault(shape) ? size_fault(shape) : storage_fault(shape);
}
