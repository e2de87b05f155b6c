#include "cmd/wrap_module.h"

#include "base/map.h"
#include "cmd/run.h"

#include <inttypes.h>

/* Says, once for a module, that its budgets go unjudged. */
typedef struct {
    Scope *scope;
    const Lint *lint;
    Findings *findings;
} BudgetWatch;

static void restart_watch(void *context)
{
    BudgetWatch *watch = context;
    watch->findings = findings_new(watch->scope, watch->lint);
}

static void watch_kernel(void *context, const Kernel *kernel)
{
    BudgetWatch *watch = context;
    for (size_t i = 0; i < BUDGET_COUNT && !watch->findings->list.len; i++) {
        const char *cause = kernel->wanted->budget.cause[i];
        if (!cause)
            continue;
        Finding *finding = diagnose(watch->findings, RULE_NO_EFFECT, kernel->place,
                                    "its budget is not checked, since this compile makes no "
                                    "machine code of the module");
        with_cause(with_help(finding, "run 'ptxpost report' with the policy on the PTX"), cause);
    }
}

/* ptxas and fatbinary each get a copy of a module, and what is the same for both is said once. */
static bool is_news(const Orders *orders, Str text)
{
    Digest digest = digest_of(text);
    return orders_mark(orders,
                       format(orders->scope, "said-%" PRIx64 "-%" PRIx64, digest.high, digest.low));
}

static void print_new_findings(const Orders *orders, Printer *printer, const Findings *findings)
{
    Findings news = *findings;
    news.list.at = NULL;
    news.list.len = 0;
    EACH (const Finding, finding, findings->list) {
        const Place *place = &finding->place;
        const char *key =
            format(orders->scope, "%s:%" PRIu64 ":%" PRIu64 ":%s:%s", place->file, place->line,
                   place->column, finding->cause ? finding->cause : "", finding->message);
        if (is_news(orders, str_of(key)))
            PUSH(orders->scope, news.list) = *finding;
    }
    if (news.list.len)
        printer_add(printer, &news);
}

static void print_new_changes(const Orders *orders, const Spool *log)
{
    Buf text = {.scope = orders->scope};
    spool_copy(log, buf_writer(&text));
    for (Str rest = buf_str(&text); rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (is_news(orders, line))
            fprintf(stderr, "%.*s\n", STR_ARG(line));
    }
}

static void print_left_out(const Orders *orders, const Job *job, const Outcome *outcome)
{
    Scope *scope = orders->scope;
    const Target *arch = job->arch ? job->arch : outcome->result.target;
    Strings sentences = policy_left_out(scope, job->setup->policy, job->path, arch);
    EACH (const char *, sentence, sentences) {
        const char *notice = format(scope, "%s: %s", job->source->name, *sentence);
        if (is_news(orders, str_of(notice)))
            print_notice(scope, notice);
    }
}

static const Target *arch_for_when(const Policy *policy, const ModuleCopy *copy)
{
    const Target *arch = target_find(str_of(copy->arch));
    if (*copy->arch && !arch && policy->conditional)
        fail("%s: \"when\" cannot be decided for '%s', which is not an architecture that this "
             "ptxpost knows",
             policy->path, copy->arch);
    return arch;
}

/* One policy serves many files, so a rule that matches nothing here is not reported. */
int wrap_module(const Orders *orders, const ModuleCopy *copy)
{
    Scope *scope = orders->scope;
    Run *run = run_begin(scope, &orders->options, stderr, FORMAT_TEXT);
    if (run->incomplete)
        return run_end(run);
    Policy policy = *run->setup.policy;
    if (!copy->ships)
        policy.max_version = 0;
    Setup setup = run->setup;
    setup.policy = &policy;
    Spool log = SPOOL(scope);
    Job job = {&setup,
               source_open(scope, copy->from),
               copy->source,
               output_open(scope, copy->to),
               .arch = arch_for_when(&policy, copy),
               .log = orders->options.value[FLAG_VERBOSE] ? &log : NULL};
    job.source->name = copy->label;
    if (job.arch)
        PUSH(scope, setup.archs) = job.arch;
    BudgetWatch watch = {scope, &policy.lint, findings_new(scope, &policy.lint)};
    if (copy->ships && !copy->assembled)
        job.observer = (Observer){restart_watch, .kernel = watch_kernel, .context = &watch};

    Outcome outcome = job_run(scope, &job);
    findings_merge(outcome.findings, watch.findings);
    print_new_findings(orders, &run->printer, outcome.findings);
    printer_end(&run->printer);
    if (findings_fail(outcome.findings))
        return EXIT_FINDINGS;
    if (job.log) {
        print_left_out(orders, &job, &outcome);
        print_new_changes(orders, &log);
    }
    output_commit(job.output);
    return EXIT_CLEAN;
}
