/* Launch bounds, with which a compiler may have deleted tests of a thread's or a block's rank. */
#include "validate/tuning.h"

/* A bound is either a limit on the product of the sizes, or the exact sizes. */
typedef struct {
    Keyword limit, exact;
    const char *bounded;
} BoundKind;

static const BoundKind bound_kinds[] = {{KW_MAXNTID, KW_REQNTID, "blocks"},
                                        {KW_MAXCLUSTERRANK, KW_REQNCTAPERCLUSTER, "clusters"}};

/* NULL if there is none. ptxas drops a bound of zero. */
static const Setting *bound_of(const Tuning *tuning, const BoundKind *kind)
{
    if (tuning_value(tuning, kind->exact))
        return &tuning->of[kind->exact];
    return tuning_value(tuning, kind->limit) ? &tuning->of[kind->limit] : NULL;
}

/* Whether every launch that `bound` admits is admitted by `old` too. */
static bool is_within(const BoundKind *kind, const Setting *bound, const Setting *old)
{
    uint64_t most = setting_product(old);
    if (old->keyword == kind->exact)
        return bound && (setting_equal(bound, old) || (setting_product(bound) == 1 && most == 1));
    return most >= keywords[kind->limit].settable || (bound && setting_product(bound) <= most);
}

static void report(const Window *in, const Function *input, const Setting *old,
                   const Setting *bound, const char *bounded, const char *cause)
{
    uint64_t at = input->name_span.from;
    EACH (const Directive, directive, input->directives)
        if (directive->setting.keyword == old->keyword)
            at = directive->span.from;
    Scope *scope = scope_child(in->scope);
    Finding *finding = diagnose_at(
        in, RULE_LOOSENED_BOUND, at,
        "%s admits launches that %s forbade, and the compiler may have relied on that bound",
        bound ? setting_text(scope, bound) : "removing the bound", setting_text(scope, old));
    release(scope);
    with_help(with_cause(finding, cause),
              "change the bound in the source, or add \"if_absent\": true to the rule; if the "
              "code is safe for such %s, add \"allow\": [\"loosened-bound\"]",
              bounded);
}

void check_loosened(const Window *in, const Function *input, const Tuning *before,
                    const Tuning *after, const char *const *causes)
{
    for (const BoundKind *kind = bound_kinds; kind < bound_kinds + COUNT(bound_kinds); kind++) {
        const Setting *old = bound_of(before, kind);
        if (!old || !setting_product(old))
            continue;
        const Setting *bound = bound_of(after, kind);
        const char *cause =
            bound && causes[bound->keyword] ? causes[bound->keyword] : causes[old->keyword];
        if (cause && !is_within(kind, bound, old))
            report(in, input, old, bound, kind->bounded, cause);
    }
}
