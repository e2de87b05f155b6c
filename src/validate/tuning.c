#include "validate/tuning.h"

#include <inttypes.h>

typedef struct {
    const Window *in;
    const Tuning *tuning;
    const Directive *of[DIRECTIVE_END]; /* the copy that counts; NULL if there is none */
    const Directive *bound;
} Checked;

/* A finding about two directives goes to the one that the policy set last, or else to the first. */
static const Directive *blame(const Directive *first, const Directive *second)
{
    if (!second || !second->cause)
        return first;
    return !first->cause || cause_is_later(second->cause, first->cause) ? second : first;
}

#define DIAGNOSE_DIRECTIVE(c, rule, directive, ...) \
    with_cause(diagnose_at((c)->in, rule, (directive)->span.from, __VA_ARGS__), (directive)->cause)

/* ptxas refuses a bad value even in a copy that does not count. */
static void check_values(const Checked *c, const Function *function)
{
    EACH (const Directive, directive, function->directives) {
        const KeywordInfo *info = &keywords[directive->setting.keyword];
        uint32_t most = info->most ? info->most : UINT32_MAX;
        for (unsigned i = 0; i < directive->setting.count; i++) {
            uint32_t value = directive->setting.value[i];
            if (value <= most && (value || !info->positive))
                continue;
            with_help(diagnose_at(c->in, RULE_INVALID_VALUE, directive->span.from,
                                  "%s cannot be %u", info->feature.name, value),
                      "use a value from %d to %u, or remove the directive", info->positive,
                      info->settable ? info->settable : most);
            break;
        }
    }
}

static void check_repeats(const Checked *c, const Function *function)
{
    EACH (const Directive, directive, function->directives) {
        Keyword keyword = directive->setting.keyword;
        if (directive == c->of[keyword] || keyword == KW_PRAGMA || keyword == KW_LANGUAGE)
            continue;
        if (keywords[keyword].where & IN_PROTOTYPE)
            with_help(DIAGNOSE_DIRECTIVE(c, RULE_SYNTAX, directive, "%s may be given only once",
                                         keyword_name(keyword)),
                      "keep one copy");
        else
            DIAGNOSE_DIRECTIVE(c, RULE_DUPLICATE_DIRECTIVE, directive,
                               "%s is repeated, and only the last copy counts",
                               keyword_name(keyword));
    }
}

static void check_conflicts(const Checked *c, const Function *function)
{
    EACH (const Directive, directive, function->directives) {
        Keyword keyword = directive->setting.keyword, rival = keywords[keyword].excludes;
        if (directive != c->of[keyword] || !c->of[rival] || c->of[rival] > directive)
            continue;
        const Directive *blamed = blame(directive, c->of[rival]);
        Keyword other = rival < keyword ? rival : keyword;
        if (blamed->cause)
            other = keywords[blamed->setting.keyword].excludes;
        with_help(DIAGNOSE_DIRECTIVE(c, RULE_CONFLICTING_DIRECTIVES, blamed,
                                     "%s and %s cannot both be given", keyword_name(rival),
                                     keyword_name(keyword)),
                  "remove one, for instance with \"%s\": null in a policy rule",
                  keyword_name(other) + 1);
    }
    const Directive *clusters = c->of[KW_BLOCKSARECLUSTERS];
    if (clusters && (!c->of[KW_REQNTID] || !tuning_value(c->tuning, KW_REQNCTAPERCLUSTER)))
        with_help(
            DIAGNOSE_DIRECTIVE(c, RULE_CONFLICTING_DIRECTIVES, clusters,
                               ".blocksareclusters needs both .reqntid and .reqnctapercluster"),
            "add what is missing, or remove .blocksareclusters");
    if (c->of[KW_NORETURN] && function->type->prototype.results)
        with_help(DIAGNOSE_DIRECTIVE(c, RULE_INVALID_DECLARATION, c->of[KW_NORETURN],
                                     ".noreturn on a function with a result"),
                  "remove .noreturn or the result");
}

static void check_zeros(const Checked *c)
{
    static const Keyword dropped[] = {KW_MAXCLUSTERRANK, KW_REQNCTAPERCLUSTER};
    for (size_t i = 0; i < COUNT(dropped); i++)
        if (c->of[dropped[i]] && !tuning_value(c->tuning, dropped[i]))
            with_help(DIAGNOSE_DIRECTIVE(c, RULE_INEFFECTIVE_DIRECTIVE, c->of[dropped[i]],
                                         "ptxas silently drops %s 0", keyword_name(dropped[i])),
                      "remove it, or give it a positive value");
    if (c->of[KW_ABI_PRESERVE] && tuning_value(c->tuning, KW_ABI_PRESERVE) < 2)
        with_help(DIAGNOSE_DIRECTIVE(c, RULE_IGNORED_DIRECTIVE, c->of[KW_ABI_PRESERVE],
                                     ".abi_preserve leaves no registers for the return address"),
                  "use 2 or more");
}

static void check_block(const Checked *c, const Function *function)
{
    if (!c->bound) {
        if (c->of[KW_MINNCTAPERSM] && tuning_value(c->tuning, KW_MINNCTAPERSM))
            with_help(
                DIAGNOSE_DIRECTIVE(c, RULE_IGNORED_DIRECTIVE, c->of[KW_MINNCTAPERSM],
                                   "ptxas ignores .minnctapersm without .maxntid or .reqntid"),
                "add a thread bound, or cap the registers with .maxnreg instead");
        if (findings_want(c->in->findings, RULE_MISSING_BOUNDS, &c->in->subject))
            diagnose_at(c->in, RULE_MISSING_BOUNDS, function->name_span.from,
                        "there is no .maxntid or .reqntid");
        return;
    }
    const Setting *bound = &c->bound->setting;
    uint64_t threads = setting_product(bound);
    bool required = bound->keyword == KW_REQNTID;
    if (threads > BLOCK_THREADS_MAX)
        with_help(DIAGNOSE_DIRECTIVE(c, required ? RULE_UNLAUNCHABLE : RULE_UNREACHABLE_BOUND,
                                     c->bound,
                                     "%s is for %" PRIu64 " threads, but a block holds at most %d",
                                     keyword_name(bound->keyword), threads, BLOCK_THREADS_MAX),
                  "give the size of the largest block that the kernel is launched with");
    else if (required && bound->count == 3 && bound->value[2] > BLOCK_Z_MAX)
        DIAGNOSE_DIRECTIVE(c, RULE_UNLAUNCHABLE, c->bound,
                           ".reqntid requires %u threads in z, but a block holds at most %d",
                           bound->value[2], BLOCK_Z_MAX);
}

static void check_blocks_per_sm(const Checked *c, const Target *arch, Cap cap)
{
    const Directive *blocks = c->of[KW_MINNCTAPERSM];
    if (blocks && blocks->setting.value[0] && cap.bound_honoured && !cap.blocks_honoured)
        with_help(DIAGNOSE_DIRECTIVE(
                      c, RULE_IGNORED_DIRECTIVE, blame(blocks, c->bound),
                      "ptxas ignores .minnctapersm %u on %s, where at most %u block%s of %" PRIu64
                      " threads can fit",
                      blocks->setting.value[0], arch->name, cap.blocks_max, plural(cap.blocks_max),
                      setting_product(&c->bound->setting)),
                  "use .minnctapersm %u or less for this architecture", cap.blocks_max);
}

static void check_maxnreg(const Checked *c, const Target *arch, Cap cap)
{
    const Directive *maxnreg = c->of[KW_MAXNREG];
    unsigned asked = maxnreg->setting.value[0], fewest = arch->chip.min_registers;
    uint64_t threads = c->bound ? setting_product(&c->bound->setting) : 0;
    if (asked > REGISTERS_MAX || asked < fewest)
        with_help(DIAGNOSE_DIRECTIVE(c, RULE_IGNORED_DIRECTIVE, maxnreg,
                                     "ptxas takes .maxnreg %u as %u on %s", asked,
                                     asked < fewest ? fewest : REGISTERS_MAX, arch->name),
                  "use a value from %u to %d", fewest, REGISTERS_MAX);
    else if (asked > cap.implied && cap.blocks_honoured)
        with_help(DIAGNOSE_DIRECTIVE(
                      c, RULE_INEFFECTIVE_DIRECTIVE,
                      blame(blame(maxnreg, c->of[KW_MINNCTAPERSM]), c->bound),
                      ".maxnreg %u has no effect: %" PRIu64
                      " threads with .minnctapersm %u already cap the registers at %u",
                      asked, threads, tuning_value(c->tuning, KW_MINNCTAPERSM), cap.implied),
                  "use %u or less; or, for more registers, lower .minnctapersm or the thread bound",
                  cap.implied);
    else if (asked > cap.implied && threads <= BLOCK_THREADS_MAX)
        with_help(
            DIAGNOSE_DIRECTIVE(
                c, RULE_UNREACHABLE_BOUND, blame(maxnreg, c->bound),
                "a block of %" PRIu64
                " threads cannot launch if the kernel uses the %u registers that .maxnreg permits",
                threads, asked),
            "use .maxnreg %u or less, or a smaller thread bound", cap.implied);
}

void tuning_check(const Window *in, const Function *function, const Tuning *tuning, Archs archs)
{
    Checked c = {.in = in, .tuning = tuning};
    EACH (const Directive, directive, function->directives)
        c.of[directive->setting.keyword] = directive;
    c.bound = c.of[KW_REQNTID] ? c.of[KW_REQNTID] : c.of[KW_MAXNTID];
    check_values(&c, function);
    check_repeats(&c, function);
    check_conflicts(&c, function);
    check_zeros(&c);
    if (!function->entry || !function->defined)
        return;
    check_block(&c, function);
    EACH (const Target *, arch, archs) {
        Cap cap = cap_of(tuning, &(*arch)->chip);
        check_blocks_per_sm(&c, *arch, cap);
        if (c.of[KW_MAXNREG] && tuning_value(tuning, KW_MAXNREG))
            check_maxnreg(&c, *arch, cap);
    }
}

const char *tuning_cap_cause(const Function *function, Cap cap)
{
    const Directive *of[DIRECTIVE_END] = {0};
    EACH (const Directive, directive, function->directives)
        of[directive->setting.keyword] = directive;
    const Directive *bound = of[KW_REQNTID] ? of[KW_REQNTID] : of[KW_MAXNTID];
    if (cap.registers == REGISTERS_MAX)
        return NULL;
    if (of[KW_MAXNREG] && (cap.registers < cap.implied || !cap.blocks_honoured))
        return of[KW_MAXNREG]->cause;
    const Directive *blocks = cap.blocks_honoured ? of[KW_MINNCTAPERSM] : NULL;
    const Directive *blamed = blocks ? blame(blocks, bound) : bound;
    return blamed ? blamed->cause : NULL;
}
