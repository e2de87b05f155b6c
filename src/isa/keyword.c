#include "isa/keyword.h"

#include <strings.h>

#define DIRECTIVE(count, places) .role = ROLE_DIRECTIVE, .operands = (count), .where = (places)
#define ENTRY(count) DIRECTIVE(count, IN_ENTRY_HEADER)
#define FUNC(count) DIRECTIVE(count, IN_FUNC_HEADER | IN_PROTOTYPE)
#define DEFINITION(count) DIRECTIVE(count, IN_ENTRY_HEADER | IN_FUNC_HEADER)
#define PLAIN .role = ROLE_PLAIN
#define LINKAGE .role = ROLE_LINKAGE
#define SPACE .role = ROLE_SPACE
#define VECTOR(count) .role = ROLE_VECTOR, .size = (count)
#define TYPE(bytes) .role = ROLE_TYPE, .size = (bytes)
#define OPAQUE TYPE(8), .opaque = true

#define FEATURE(...) .feature = {.name = __VA_ARGS__}
#define X(id, gate, ...) [KW_##id] = {FEATURE gate, __VA_ARGS__},
const KeywordInfo keywords[KEYWORD_COUNT] = {[KW_NONE] = {.feature.name = ""},
                                             HEADER_DIRECTIVES(X) OTHER_KEYWORDS(X)};
#undef X

static uint32_t operand(const Setting *setting, unsigned i)
{
    return i < setting->count ? setting->value[i] : 1;
}

uint64_t setting_product(const Setting *setting)
{
    uint64_t product = (uint64_t)operand(setting, 0) * operand(setting, 1);
    return __builtin_mul_overflow(product, operand(setting, 2), &product) ? UINT64_MAX : product;
}

bool setting_equal(const Setting *a, const Setting *b)
{
    for (unsigned i = 0; i < OPERANDS_MAX; i++)
        if (operand(a, i) != operand(b, i))
            return false;
    return a->keyword == b->keyword;
}

void setting_put_operands(Buf *out, const Setting *setting)
{
    for (unsigned i = 0; i < setting->count; i++) {
        buf_add(out, i ? STR(", ") : STR(""));
        buf_uint(out, setting->value[i]);
    }
}

void setting_put(Buf *out, const Setting *setting)
{
    buf_puts(out, keyword_name(setting->keyword));
    if (setting->count)
        buf_char(out, ' ');
    setting_put_operands(out, setting);
}

const char *setting_text(Scope *scope, const Setting *setting)
{
    Buf text = {.scope = scope};
    setting_put(&text, setting);
    return buf_text(&text);
}

const char *keyword_nearest(Str word)
{
    Nearest nearest = {.word = word};
    for (Keyword keyword = KW_NONE + 1; keyword < KEYWORD_COUNT; keyword++)
        nearest_offer(&nearest, keyword_name(keyword));
    return nearest.best;
}

bool language_exists(Str name)
{
    static const char *const languages[] = {"unknown",       "ptx",           "nvvm",
                                            "cuda c++",      "cuda c++ tile", "tile ir",
                                            "python-cutile", "fortran",       "optix"};
    for (size_t i = 0; i < COUNT(languages); i++)
        if (name.len == strlen(languages[i]) && strncasecmp(name.ptr, languages[i], name.len) == 0)
            return true;
    return false;
}
