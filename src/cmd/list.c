#include "cmd/run.h"

#include "base/escape.h"
#include "pipeline/describe.h"

/* Rows are streamed, so the columns cannot be fitted to them. */
enum { LINE_WIDTH = 8, CAP_WIDTH = 5, NAME_WIDTH = 36 };

typedef struct {
    const Run *run;
    const char *file;
    Outcome outcome;
    Spool rows;
    Buf scratch;
} Listing;

static void restart(void *listing)
{
    spool_clear(&((Listing *)listing)->rows);
}

static void add_json(void *context, const Kernel *kernel)
{
    Listing *listing = context;
    buf_puts(&listing->rows.tail, spool_size(&listing->rows) ? ",\n    " : "\n    ");
    kernel_json(&listing->rows.tail, kernel, listing->run->setup.policy);
    spool_write(&listing->rows, STR("}"));
}

static void put_right(Buf *out, uint64_t number, size_t width)
{
    for (uint64_t rest = number; width > 1 && rest; rest /= 10)
        width--;
    buf_repeat(out, ' ', width);
    buf_uint(out, number);
}

/* Trailing spaces are written only once something follows them. */
static void separate(Buf *out, size_t *gap)
{
    buf_repeat(out, ' ', *gap);
    *gap = 2;
}

static void add_row(void *context, const Kernel *kernel)
{
    Listing *listing = context;
    Buf *out = &listing->rows.tail, *name = &listing->scratch;
    put_right(out, kernel->place.line, LINE_WIDTH);
    put_right(out,
              kernel->target ? cap_of(kernel->tuning, &kernel->target->chip).registers
                             : REGISTERS_MAX,
              CAP_WIDTH);
    name->len = 0;
    readable_name(name, kernel->name);
    buf_add(out, STR("  "));
    escape_terminal(out, buf_str(name));
    size_t gap = 2 + NAME_WIDTH - min_size(name->len, NAME_WIDTH);
    for (size_t keyword = 0; keyword < DIRECTIVE_END; keyword++)
        if (kernel->tuning->of[keyword].keyword && keyword != KW_LANGUAGE) {
            separate(out, &gap);
            setting_put(out, &kernel->tuning->of[keyword]);
        }
    const Wanted *wanted = kernel->wanted;
    EACH (const char *, pragma, wanted->pragmas) {
        separate(out, &gap);
        buf_printf(out, ".pragma \"%s\"", *pragma);
    }
    if (wanted->target_cause && wanted->target != listing->run->setup.policy->target) {
        separate(out, &gap);
        buf_printf(out, ".target %s", wanted->target->name);
    }
    EACH (const size_t, number, wanted->rules) {
        if (number == wanted->rules.at)
            separate(out, &gap);
        buf_puts(out, number == wanted->rules.at ? "<- " : ", ");
        buf_puts(out, listing->run->setup.policy->rules.at[*number].label);
    }
    spool_write(&listing->rows, STR("\n"));
}

static void list_file(Task *task, void *context)
{
    const Run *run = context;
    Job job = run_job(run, &task->scope, task->index);
    Listing *listing = task->result = alloc(&task->scope, sizeof *listing);
    *listing = (Listing){run, job.source->name, .rows = SPOOL(&task->scope),
                         .scratch.scope = &task->scope};
    job.observer = (Observer){restart, NULL,
                              run->options->format == FORMAT_JSON ? add_json : add_row, listing};
    listing->outcome = job_run(&task->scope, &job);
    source_close(job.source);
}

static void put_version(Buf *out, const char *lead, Version version)
{
    const char *cuda = version_first_cuda(version);
    buf_printf(out, "%sPTX %u.%u", lead, VERSION_ARG(version));
    if (cuda)
        buf_printf(out, " (CUDA %s)", cuda);
}

static void put_title(Buf *out, const Listing *listing)
{
    const Outcome *outcome = &listing->outcome;
    escape_terminal(out, str_of(listing->file));
    buf_printf(out, ": %s",
               outcome->result.target ? outcome->result.target->name : "unknown target");
    put_version(out, ", ", outcome->result.version);
    if (outcome->lowest)
        put_version(out, "; needs ", outcome->lowest);
    else
        buf_puts(out, "; an unknown form hides what it needs");
    buf_puts(out, outcome->kernels ? "\n    line  cap  kernel\n" : "\n  no kernels\n");
}

static void print_file(Task *task, void *context)
{
    Run *run = context;
    Listing *listing = task->result;
    if (!run_succeeded(run, task))
        return;
    if (listing->outcome.input.version) {
        Buf title = {.scope = &task->scope};
        bool json = run->options->format == FORMAT_JSON;
        buf_puts(&title, json ? (run->listed ? ",\n  " : "\n  ") : run->listed ? "\n" : "");
        if (json)
            module_json(&title, listing->file, &listing->outcome);
        else
            put_title(&title, listing);
        printf("%s%s", buf_text(&title), json ? ", \"kernels\": [" : "");
        spool_copy(&listing->rows, stream_writer(stdout));
        fputs(json ? "]}" : "", stdout);
        run->listed = true;
    }
    if (listing->outcome.findings->list.len)
        fflush(stdout);
    run_take(run, &listing->outcome);
}

static int run_list(Scope *scope, const Options *options)
{
    bool json = options->format == FORMAT_JSON;
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    run_find_inputs(run, true);
    fputs(json ? MODULES_JSON_BEGIN : "", stdout);
    run_inputs(run, "reading", list_file, print_file, run);
    fputs(json ? MODULES_JSON_END : "", stdout);
    fflush(stdout);
    run_check_unmatched(run);
    return run_end(run);
}

const Command list_command = {
    "list",
    run_list,
    "[-p POLICY] [PATH...]",
    "Show kernels, their directives and caps, and the version a module needs.",
    COMMON_FLAGS | BIT(FLAG_FORMAT),
    TEXT_OR_JSON,
    "ptxpost list -p policy.json blur.ptx"};
