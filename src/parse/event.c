#include "parse/event.h"

#include "base/map.h"

Tuning function_tuning(const Function *function)
{
    Tuning tuning = {0};
    EACH (const Directive, directive, function->directives)
        if (directive->setting.keyword != KW_PRAGMA)
            tuning.of[directive->setting.keyword] = directive->setting;
    return tuning;
}

uint32_t function_signature(const Function *function)
{
    Digest digest = digest_with((Digest){1, 1}, function->results);
    EACH (const VarDecl, decl, function->params) {
        uint64_t kind =
            decl->space | decl->type << 8 | decl->lanes << 16 | (unsigned)decl->array << 24;
        digest = digest_with(digest_with(digest, kind | decl->align << 32), decl->count);
    }
    uint64_t directives = 0; /* a sum, since they may come in either order */
    EACH (const Directive, directive, function->directives)
        if (keywords[directive->setting.keyword].where & IN_PROTOTYPE)
            directives += (uint64_t)(directive->setting.value[0] + 1)
                          << directive->setting.keyword % 4 * 16;
    return (uint32_t)digest_with(digest, directives).low;
}

bool function_has_pragma(const Function *function, const Window *in, const char *text)
{
    EACH (const Directive, directive, function->directives)
        if (directive->setting.keyword == KW_PRAGMA &&
            str_is(window_text(in, directive->text), text))
            return true;
    return false;
}
