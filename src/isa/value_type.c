#include "isa/value_type.h"

typedef struct {
    char name[12];
    unsigned char len, class, bits;
} NamedType;

/* clang-format off */
#define TYPE(name, class, bits) {#name, sizeof #name - 1, CLASS_##class, bits},
#define SIZED(bits) TYPE(b##bits, BITS, bits) TYPE(u##bits, INTEGER, bits) TYPE(s##bits, INTEGER, bits)
#define PACKED(name, bits) TYPE(name, PACKED, bits)

/* The commonest come first. */
static const NamedType types[] = {
    SIZED(32) SIZED(64) TYPE(f32, FLOAT, 32) TYPE(f64, FLOAT, 64) TYPE(pred, PREDICATE, 1)
    SIZED(16) SIZED(8) TYPE(f16, HALF, 16) TYPE(f16x2, HALF, 32) TYPE(b128, BITS, 128)
    PACKED(bf16, 16)   PACKED(bf16x2, 32) PACKED(tf32, 32)   PACKED(f32x2, 64)
    PACKED(u16x2, 32)  PACKED(s16x2, 32)  PACKED(u8x4, 32)   PACKED(s8x4, 32)
    PACKED(e4m3, 8)    PACKED(e4m3x2, 16) PACKED(e4m3x4, 32)
    PACKED(e5m2, 8)    PACKED(e5m2x2, 16) PACKED(e5m2x4, 32)
    PACKED(e3m2, 8)    PACKED(e3m2x2, 16) PACKED(e3m2x4, 32)
    PACKED(e2m3, 8)    PACKED(e2m3x2, 16) PACKED(e2m3x4, 32)
    PACKED(e2m1, 4)    PACKED(e2m1x2, 8)  PACKED(e2m1x4, 16) PACKED(e2m1p4x4, 32)
    PACKED(ue8m0, 8)   PACKED(ue8m0x2, 16) PACKED(ue8m0x4, 32)
    PACKED(ue4m3, 8)   PACKED(ue5m3, 8)   PACKED(ue5m3x2, 16) PACKED(s2f6x2, 16)
    SIZED(4) SIZED(2) TYPE(b1, BITS, 1)
};
/* clang-format on */

/* Turns away most other modifiers without a search. */
static bool looks_like_type(Str name)
{
    return name.len >= 2 && (is_digit(name.ptr[1]) || (name.len > 2 && is_digit(name.ptr[2])) ||
                             str_is(name, "pred"));
}

bool value_type_find(Str name, ValueType *type)
{
    if (!looks_like_type(name))
        return false;
    for (const NamedType *row = types; row < types + COUNT(types); row++) {
        if (row->name[0] == name.ptr[0] && row->name[1] == name.ptr[1] &&
            str_equal(name, (Str){row->name, row->len})) {
            *type = (ValueType){(TypeClass)row->class, row->bits};
            return true;
        }
    }
    return false;
}

ValueType value_type_of(const VarDecl *decl)
{
    const KeywordInfo *info = &keywords[decl->type];
    unsigned bits = 8 * info->size;
    if (info->opaque)
        return (ValueType){CLASS_OPAQUE, bits};
    if (decl->type == KW_PRED)
        return (ValueType){CLASS_PREDICATE, 1};
    if (decl->type == KW_F16 || decl->type == KW_F16X2)
        return (ValueType){CLASS_HALF, bits};
    if (decl->type == KW_F32 || decl->type == KW_F64)
        return (ValueType){CLASS_FLOAT, bits};
    return (ValueType){keyword_name(decl->type)[1] == 'b' ? CLASS_BITS : CLASS_INTEGER, bits};
}

bool value_type_fits(ValueType held, ValueType wanted, bool may_be_wider)
{
    if (held.class == CLASS_PREDICATE || wanted.class == CLASS_PREDICATE)
        return held.class == wanted.class;
    if (held.class == CLASS_OPAQUE || held.bits < wanted.bits)
        return false;
    if (held.bits > wanted.bits && (!may_be_wider || wanted.class == CLASS_PACKED))
        return false;
    if (held.class == CLASS_BITS || wanted.class == CLASS_BITS)
        return true;
    if (wanted.class == CLASS_INTEGER)
        return held.class == CLASS_INTEGER;
    return held.class == wanted.class && held.bits == wanted.bits;
}
