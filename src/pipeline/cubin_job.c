/*
 * A cubin keeps a kernel's thread bound and cluster directives, but of .maxnreg and .minnctapersm
 * only the register cap that came of them. So drift is reported where no source that obeys the
 * policy could have given that cap.
 */
#include "pipeline/cubin_job.h"

typedef struct {
    const Chip *chip; /* NULL for an unknown architecture */
    const CubinKernel *kernel;
    const Wanted *wanted;
    Place place;
    Findings *findings;
} Comparison;

static bool is_kept(Keyword keyword)
{
    return keywords[keyword].settable && keyword != KW_MAXNREG && keyword != KW_MINNCTAPERSM;
}

/* For "if_absent", a directive that the source may have had counts as present. */
static Tuning assumed_tuning(const CubinKernel *kernel, const Chip *chip)
{
    Tuning tuning = kernel->tuning;
    if (!chip || kernel->register_cap != cap_of(&tuning, chip).registers)
        tuning.of[KW_MAXNREG] = (Setting){KW_MAXNREG, 1, {kernel->register_cap}};
    if (tuning_bound(&tuning))
        tuning.of[KW_MINNCTAPERSM] = (Setting){KW_MINNCTAPERSM, 1, {1}};
    return tuning;
}

/* Returns false if it differs. */
static bool compare_directive(const Comparison *c, Keyword keyword)
{
    Scope *scope = c->findings->scope;
    const Setting *built = &c->kernel->tuning.of[keyword], *wanted = &c->wanted->tuning.of[keyword];
    if (!c->wanted->causes[keyword] || (!built->keyword && !wanted->keyword) ||
        setting_equal(built, wanted))
        return true;
    Finding *finding =
        diagnose(c->findings, RULE_POLICY_DRIFT, c->place,
                 "it was built with %s%s, but the policy wants %s", built->keyword ? "" : "no ",
                 built->keyword ? setting_text(scope, built) : keyword_name(keyword),
                 wanted->keyword ? setting_text(scope, wanted) : "none");
    with_cause(finding, c->wanted->causes[keyword]);
    return false;
}

/* Whether the built cap comes of `tuning` with some .minnctapersm that the source may have had. */
static bool some_blocks_give_cap(const Comparison *c, Tuning tuning)
{
    for (uint32_t blocks = 0; blocks <= c->chip->blocks; blocks++) {
        tuning.of[KW_MINNCTAPERSM] = (Setting){KW_MINNCTAPERSM, 1, {blocks}};
        if (cap_of(&tuning, c->chip).registers == c->kernel->register_cap)
            return true;
    }
    return false;
}

static void compare_cap(const Comparison *c)
{
    const Wanted *wanted = c->wanted;
    Tuning tuning = c->kernel->tuning;
    tuning.of[KW_MAXNREG] = wanted->tuning.of[KW_MAXNREG];
    tuning.of[KW_MINNCTAPERSM] = wanted->tuning.of[KW_MINNCTAPERSM];
    Cap cap = cap_of(&tuning, c->chip);
    unsigned built = c->kernel->register_cap;
    Keyword asked = tuning.of[KW_MAXNREG].keyword ? KW_MAXNREG : KW_MINNCTAPERSM;
    bool agrees;
    if (asked == KW_MINNCTAPERSM) /* the source's own .maxnreg may lower it */
        agrees = !cap.blocks_honoured || built <= cap.registers;
    else if (wanted->causes[KW_MINNCTAPERSM])
        agrees = built == cap.registers;
    else
        agrees = some_blocks_give_cap(c, tuning);
    if (agrees)
        return;
    Finding *finding =
        diagnose(c->findings, RULE_POLICY_DRIFT, c->place,
                 "it was built with a cap of %u registers, but the policy's %s gives %u", built,
                 setting_text(c->findings->scope, &tuning.of[asked]), cap.registers);
    with_cause(finding, wanted->causes[asked]);
}

static void compare(const Comparison *c)
{
    bool agrees = true;
    for (Keyword keyword = KW_NONE + 1; keyword < (Keyword)DIRECTIVE_END; keyword++)
        if (is_kept(keyword))
            agrees &= compare_directive(c, keyword);
    if (agrees && c->chip && c->kernel->register_cap != UNKNOWN)
        compare_cap(c);
}

Outcome cubin_job_run(Scope *scope, const CubinJob *job)
{
    const Policy *policy = job->setup->policy;
    const Target *target = job->cubin->target;
    Matcher *matcher = matcher_new(scope, policy, job->path, target);
    Comparison c = {target ? &target->chip : NULL, .findings = findings_new(scope, &policy->lint)};
    EACH (const CubinKernel, kernel, job->cubin->kernels) {
        Tuning assumed = assumed_tuning(kernel, c.chip);
        c.kernel = kernel;
        c.wanted = matcher_run(matcher, kernel->symbol, &assumed);
        c.place = (Place){job->image->name, .subject = {kernel->symbol, c.wanted->allow}};
        if (c.wanted->untried)
            wanted_report_untried(c.wanted, c.findings, c.place);
        if (job->setup->lint_input && c.wanted->rules.len)
            compare(&c);
        if (job->kernel)
            job->kernel(job->context, kernel, c.wanted);
    }
    return (Outcome){.findings = c.findings,
                     .usage = matcher->usage,
                     .kernels = job->cubin->kernels.len,
                     .complete = true};
}
