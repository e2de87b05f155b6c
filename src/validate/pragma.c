/* Pragmas, against the place that they are in. */
#include "validate/state.h"

static void check_unknown_pragma(Validator *v, const Window *in, uint64_t at, Str text, Where where)
{
    bool first;
    map_add(&v->unknown_pragmas, digest_with(digest_of(text), where == IN_MODULE), &first);
    if (!first)
        return;
    const char *nearest = pragma_nearest(text);
    Rule rule = where == IN_MODULE ? RULE_INVALID_PRAGMA : RULE_UNKNOWN_PRAGMA;
    if (is_newer_ptx(v)) {
        rule = RULE_NEWER_PTX;
        uses_note(&v->uses, (Use){.kind = USE_UNKNOWN, .name = text}, in, at);
    }
    Finding *finding =
        diagnose_at(in, rule, at, "ptxas does not know the pragma \"%.*s\"", WORD_ARG(text));
    if (nearest)
        with_help(finding, "did you mean \"%s\"?", nearest);
}

static const char *home_of(const Pragma *pragma)
{
    if (!(pragma->where & IN_ENTRY_BODY))
        return ".func";
    return pragma->where & IN_FUNC_BODY ? "function" : "kernel";
}

/* ptxas takes an internal pragma for an unknown one anywhere but in its own places. */
static bool is_known(const Pragma *pragma, Where where)
{
    return pragma && !pragma->ignored && (!pragma->internal || pragma->where & (where | IN_MODULE));
}

static void note_static_shared(Validator *v, const Window *in, uint64_t at, const Pragma *pragma,
                               const char *cause)
{
    if (v->debug_at.file) {
        with_help(with_cause(diagnose_at(in, RULE_INVALID_PRAGMA, at,
                                         "\"%s\" is not allowed with the debug option",
                                         pragma->feature.name),
                             cause),
                  "leave the pragma out of debug builds");
    } else if (!v->body.static_shared) {
        v->body.static_shared = alloc(v->scope, sizeof *v->body.static_shared);
        *v->body.static_shared = (StaticSharedPragma){pragma, cause, keep_place(v, in, at)};
    }
}

void validate_pragma(Validator *v, const Window *in, uint64_t at, PragmaUse use, const char *cause)
{
    const Pragma *pragma = pragma_find(use.text);
    if (cause)
        uses_note_feature(&v->uses, &keywords[KW_PRAGMA].feature, in, at, cause);
    if (pragma)
        uses_note_feature(&v->uses, &pragma->feature, in, at, cause);
    if (!is_known(pragma, use.where)) {
        check_unknown_pragma(v, in, at, use.text, use.where);
        return;
    }
    const char *name = pragma->feature.name;
    if (!(pragma->where & use.where))
        diagnose_at(in, RULE_INVALID_PRAGMA, at, "\"%s\" is allowed only inside the body of a %s",
                    name, home_of(pragma));
    else if (pragma->has_argument && str_trim(use.text).len == strlen(name))
        with_help(diagnose_at(in, RULE_INVALID_PRAGMA, at, "\"%s\" needs a number", name),
                  "write it as \"%s 4\"", name);
    else if (pragma->static_shared)
        note_static_shared(v, in, at, pragma, cause);
}
