/* The words of PTX that start with a dot, apart from instruction modifiers. */
#ifndef ISA_KEYWORD_H
#define ISA_KEYWORD_H

#include "base/buf.h"
#include "isa/feature.h"

/* clang-format off */
/*
 * The directives of a function header, in the order in which they are inserted. A row with
 * `settable` is also a policy key and a field of `list`.
 *   id, (name, first PTX version, first sm, deprecated in, removed in, advice), fields
 */
#define HEADER_DIRECTIVES(X) \
    X(MAXNTID,              (".maxntid", 13),               ENTRY(3), .positive = true, .settable = 1024, .excludes = KW_REQNTID) \
    X(REQNTID,              (".reqntid", 21),               ENTRY(3), .positive = true, .settable = 1024, .excludes = KW_MAXNTID) \
    X(MINNCTAPERSM,         (".minnctapersm", 20),          ENTRY(1), .positive = true, .settable = 32) \
    X(MAXNREG,              (".maxnreg", 13),               ENTRY(1), .positive = true, .settable = 255) \
    X(MAXCLUSTERRANK,       (".maxclusterrank", 78, 90),    ENTRY(1), .settable = 16, .excludes = KW_REQNCTAPERCLUSTER) \
    X(REQNCTAPERCLUSTER,    (".reqnctapercluster", 78, 90), ENTRY(3), .settable = 16, .excludes = KW_MAXCLUSTERRANK) \
    X(EXPLICITCLUSTER,      (".explicitcluster", 78, 90),   ENTRY(0), .settable = 1) \
    X(BLOCKSARECLUSTERS,    (".blocksareclusters", 90, 90), ENTRY(0), .settable = 1) \
    X(MAXNCTAPERSM,         (".maxnctapersm", 13, 0, 20, 21, "write .minnctapersm"), ENTRY(1)) \
    X(MINPERCTAMEMORY,      (".minperctamemory", 94, 80),   ENTRY(1)) \
    X(NORETURN,             (".noreturn", 64, 30),          FUNC(0), .rank = 0) \
    X(ABI_PRESERVE,         (".abi_preserve", 90, 80),      FUNC(1), .rank = 1, .most = 239) \
    X(ABI_PRESERVE_CONTROL, (".abi_preserve_control", 90, 80), FUNC(1), .rank = 1, .most = 11) \
    X(LOCAL_MAXNREG,        (".local_maxnreg", 88),         DEFINITION(1), .rank = 2, .positive = true) \
    X(LANGUAGE,             (".language", 92),              DEFINITION(1), .rank = 2, .most = 10) \
    X(PRAGMA,               (".pragma", 20),                ENTRY(1))

#define OTHER_KEYWORDS(X) \
    X(VERSION, (".version"), PLAIN)     X(TARGET, (".target"), PLAIN)   X(ADDRESS_SIZE, (".address_size", 23), PLAIN) \
    X(ENTRY, (".entry"), PLAIN)         X(FUNC, (".func"), PLAIN)       X(ALIAS, (".alias", 63, 30), PLAIN) \
    X(FILE, (".file"), PLAIN)           X(LOC, (".loc"), PLAIN)         X(SECTION, (".section", 20), PLAIN) \
    X(LOC_INTERMEDIATE, (".loc_intermediate", 94), PLAIN) \
    X(SOURCE_SECTION, (".nv_intermediate_source_section", 94), PLAIN) \
    X(CALLPROTOTYPE, (".callprototype", 21, 20), PLAIN) \
    X(CALLTARGETS, (".calltargets", 21, 20), PLAIN) \
    X(BRANCHTARGETS, (".branchtargets", 51, 30), PLAIN) \
    X(VISIBLE, (".visible"), LINKAGE)   X(EXTERN, (".extern"), LINKAGE) \
    X(WEAK, (".weak", 31), LINKAGE)     X(COMMON, (".common", 50), LINKAGE) \
    X(ALIGN, (".align"), PLAIN)         X(PTR, (".ptr", 22), PLAIN)     X(ATTRIBUTE, (".attribute", 40), PLAIN) \
    X(MANAGED, (".managed", 40, 30), PLAIN)                             X(UNIFIED, (".unified", 80, 90), PLAIN) \
    X(REG, (".reg"), SPACE)             X(PARAM, (".param"), SPACE)     X(LOCAL, (".local"), SPACE) \
    X(SHARED, (".shared"), SPACE)       X(CONST, (".const"), SPACE)     X(GLOBAL, (".global"), SPACE) \
    X(TEX, (".tex", 0, 0, 0, 15, "declare a .global .texref"), SPACE) \
    X(V2, (".v2"), VECTOR(2))           X(V4, (".v4"), VECTOR(4)) \
    X(B8, (".b8"), TYPE(1))   X(B16, (".b16"), TYPE(2))   X(B32, (".b32"), TYPE(4))   X(B64, (".b64"), TYPE(8)) \
    X(U8, (".u8"), TYPE(1))   X(U16, (".u16"), TYPE(2))   X(U32, (".u32"), TYPE(4))   X(U64, (".u64"), TYPE(8)) \
    X(S8, (".s8"), TYPE(1))   X(S16, (".s16"), TYPE(2))   X(S32, (".s32"), TYPE(4))   X(S64, (".s64"), TYPE(8)) \
    X(PRED, (".pred"), TYPE(1))   X(F16, (".f16"), TYPE(2))   X(F32, (".f32"), TYPE(4))   X(F64, (".f64"), TYPE(8)) \
    X(F16X2, (".f16x2", 42, 53), TYPE(4))                 X(B128, (".b128", 83, 70), TYPE(16)) \
    X(TEXREF, (".texref", 15), OPAQUE)  X(SURFREF, (".surfref", 15), OPAQUE) \
    X(SAMPLERREF, (".samplerref", 15), OPAQUE)
/* clang-format on */

#define X(id, ...) KW_##id,
typedef enum { KW_NONE, HEADER_DIRECTIVES(X) OTHER_KEYWORDS(X) KEYWORD_COUNT } Keyword;
#undef X

/* Header directives are the keywords from KW_NONE + 1 up to, but not including, this. */
enum { DIRECTIVE_END = KW_VERSION, OPERANDS_MAX = 3 };

typedef enum { ROLE_PLAIN, ROLE_DIRECTIVE, ROLE_LINKAGE, ROLE_SPACE, ROLE_VECTOR, ROLE_TYPE } Role;

typedef struct {
    Feature feature;
    Role role;
    unsigned size;     /* of a type, in bytes; of a vector, in elements */
    bool opaque;       /* a type that has no bytes of its own */
    unsigned where;    /* the headers that take this directive */
    unsigned operands; /* at most; there is at least one unless this is zero */
    bool positive;     /* ptxas refuses a zero operand */
    uint32_t most;     /* ptxas refuses a larger operand; 0: no limit */
    uint32_t settable; /* the largest value, or product, that any GPU allows; 0: not a policy key */
    unsigned rank;     /* on a .func, lower ranks come first */
    Keyword excludes;
} KeywordInfo;

extern const KeywordInfo keywords[KEYWORD_COUNT];

/* With its dot. */
static inline const char *keyword_name(Keyword keyword)
{
    return keywords[keyword].feature.name;
}

static inline bool type_is_integer(Keyword type)
{
    return type >= KW_U8 && type <= KW_S64;
}

/* ptxas takes .f16x2 for plain bits. */
static inline bool type_is_float(Keyword type)
{
    return type >= KW_F16 && type <= KW_F64;
}

/* A header directive and its operands. Those left out are 1, as they are to ptxas. */
typedef struct {
    Keyword keyword; /* KW_NONE: the directive is absent */
    unsigned count;
    uint32_t value[OPERANDS_MAX];
} Setting;

/* Saturates. */
uint64_t setting_product(const Setting *setting);
bool setting_equal(const Setting *a, const Setting *b);
/* Appends "16, 16". */
void setting_put_operands(Buf *out, const Setting *setting);
/* Appends ".reqntid 16, 16". */
void setting_put(Buf *out, const Setting *setting);
const char *setting_text(Scope *scope, const Setting *setting);
const char *keyword_nearest(Str word);
bool language_exists(Str name);

#endif
