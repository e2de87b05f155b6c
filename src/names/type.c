#include "names/type.h"

const Type label_type = {OPERAND_LABEL, OPERAND_LABEL},
           branch_targets_type = {OPERAND_BRANCH_TARGETS, OPERAND_BRANCH_TARGETS};

/* Returns the type with this key; if that is new, only its kind and number are set. */
static Type *intern(TypeTable *table, Digest key, OperandKind kind, bool *added)
{
    Type **slot = map_add(&table->types, key, added);
    if (*added) {
        *slot = alloc(table->types.scope, sizeof **slot);
        (*slot)->kind = kind;
        (*slot)->number = (uint32_t)(FIRST_INTERNED_TYPE + table->types.len - 1);
    }
    return *slot;
}

static Digest decl_key(const VarDecl *decl)
{
    const uint8_t fields[] = {(uint8_t)decl->linkage,
                              (uint8_t)decl->space,
                              (uint8_t)decl->type,
                              (uint8_t)decl->lanes,
                              (uint8_t)decl->pointee,
                              (uint8_t)decl->role,
                              decl->array,
                              decl->managed,
                              decl->initialised,
                              decl->pointer,
                              decl->aligned_late,
                              decl->unified,
                              decl->packed};
    uint64_t words[4] = {decl->align, decl->count};
    memcpy(&words[2], fields, sizeof fields);
    return digest_of((Str){(const char *)words, sizeof words});
}

const Type *type_by_number(const TypeTable *table, uint32_t number)
{
    return *(const Type **)map_at(&table->types, number - FIRST_INTERNED_TYPE);
}

const Type *type_of_variable(TypeTable *table, const VarDecl *decl)
{
    bool added;
    OperandKind kind = decl->space == KW_REG ? OPERAND_REGISTER : OPERAND_VARIABLE;
    Type *type = intern(table, decl_key(decl), kind, &added);
    if (added)
        type->decl = *decl;
    return type;
}

const Type *type_of_special(TypeTable *table, Str name, const VarDecl *decl)
{
    bool added;
    Type *type = intern(table, digest_of(name), OPERAND_SPECIAL, &added);
    type->decl = *decl;
    return type;
}

/* A prototype with few parameters and no directives fits in a key as it is. */
static bool pack_prototype(OperandKind kind, const Prototype *prototype, Digest *key)
{
    enum { PACKED_MAX = 6, NOT_TEXT = 0x80 };
    uint64_t halves[2] = {0, NOT_TEXT | prototype->count | prototype->results << 3 |
                                 (uint64_t)kind << 8};
    bool fits = prototype->count <= PACKED_MAX;
    for (size_t i = 0; i < COUNT(prototype->directives); i++)
        fits &= !prototype->directives[i].keyword;
    for (size_t i = 0; fits && i < prototype->count; i++) {
        fits = prototype->params[i]->number <= UINT16_MAX;
        halves[i / 4] |= (uint64_t)prototype->params[i]->number << (48 - i % 4 * 16);
    }
    *key = digest_of_numbers(halves[0], halves[1]);
    return fits;
}

static Digest hash_prototype(Buf *scratch, OperandKind kind, const Prototype *prototype, Str params)
{
    const uint32_t counts[] = {kind, (uint32_t)prototype->results};
    scratch->len = 0;
    buf_add(scratch, (Str){(const char *)counts, sizeof counts});
    buf_add(scratch, (Str){(const char *)prototype->directives, sizeof prototype->directives});
    buf_add(scratch, params);
    return digest_of(buf_str(scratch));
}

const Type *type_of_function(TypeTable *table, OperandKind kind, const Prototype *prototype)
{
    Str params = {(const char *)prototype->params, prototype->count * sizeof(const Type *)};
    Digest key;
    if (!pack_prototype(kind, prototype, &key))
        key = hash_prototype(&table->key, kind, prototype, params);
    bool added;
    Type *type = intern(table, key, kind, &added);
    if (added) {
        type->prototype = *prototype;
        type->prototype.params = (const Type *const *)copy_str(table->types.scope, params);
    }
    return type;
}

static bool params_agree(const VarDecl *a, const VarDecl *b)
{
    return a->space == b->space && a->type == b->type && a->lanes == b->lanes &&
           a->array == b->array && a->align == b->align && a->count == b->count;
}

bool prototypes_agree(const Prototype *a, const Prototype *b)
{
    if (a->count != b->count || a->results != b->results)
        return false;
    for (size_t i = 0; i < COUNT(a->directives); i++)
        if (!setting_equal(&a->directives[i], &b->directives[i]))
            return false;
    for (size_t i = 0; i < a->count; i++)
        if (!params_agree(&a->params[i]->decl, &b->params[i]->decl))
            return false;
    return true;
}

/* An integer stands for bits, and so does a float, but neither stands for the other. */
static bool types_mix(Keyword a, Keyword b)
{
    if (a == KW_PRED || b == KW_PRED)
        return a == b;
    return !(type_is_integer(a) && type_is_float(b)) && !(type_is_float(a) && type_is_integer(b));
}

bool argument_fits(const VarDecl *actual, const VarDecl *formal)
{
    bool any_size = formal->array && !formal->count;
    return actual->array == formal->array && actual->align == formal->align &&
           (any_size || decl_size(actual) == decl_size(formal)) &&
           (actual->lanes > 1 || types_mix(actual->type, formal->type));
}

void decl_put(Buf *out, const VarDecl *decl)
{
    buf_printf(out, "%s ", keyword_name(decl->space));
    if (decl->managed)
        buf_puts(out, ".attribute(.managed) ");
    if (decl->align != (uint64_t)keywords[decl->type].size * decl->lanes)
        buf_printf(out, ".align %zu ", (size_t)decl->align);
    if (decl->lanes > 1)
        buf_printf(out, ".v%u ", decl->lanes);
    buf_puts(out, keyword_name(decl->type));
    if (decl->array)
        buf_printf(out, "[%.0zu]", (size_t)decl->count);
}

static void put_params(Buf *out, const Prototype *prototype, size_t from, size_t to)
{
    buf_char(out, '(');
    for (size_t i = from; i < to; i++) {
        buf_puts(out, i > from ? ", " : "");
        decl_put(out, &prototype->params[i]->decl);
    }
    buf_char(out, ')');
}

const char *type_text(Scope *scope, const Type *type, Str name)
{
    Buf out = {.scope = scope};
    name = str_first(name, 60);
    if (type->kind == OPERAND_REGISTER || type->kind == OPERAND_VARIABLE) {
        decl_put(&out, &type->decl);
        buf_char(&out, ' ');
        buf_add(&out, name);
        return buf_text(&out);
    }
    const Prototype *prototype = &type->prototype;
    buf_puts(&out, type->kind == OPERAND_KERNEL ? ".entry " : ".func ");
    if (prototype->results) {
        put_params(&out, prototype, 0, prototype->results);
        buf_char(&out, ' ');
    }
    buf_add(&out, name);
    put_params(&out, prototype, prototype->results, prototype->count);
    return buf_text(&out);
}
