#include "cmd/run.h"

#include "base/escape.h"
#include "cmd/list_binary.h"
#include "cmd/list_ptx.h"
#include "pipeline/cubin_job.h"
#include "pipeline/describe.h"

typedef struct {
    Run *run;
    bool is_json;
    Buf out;
    JsonWriter json;     /* onto `out` */
    Buf binaries;        /* the JSON that follows the modules */
    JsonWriter appendix; /* onto `binaries` */
    bool listed;         /* a module has been printed */

    /* For the input in progress. */
    Scope *input_scope;
    Map matched; /* as list_binary_text takes it */
    Map said;    /* the sentences in `left_out` */
    Buf left_out;
} Lister;

typedef struct {
    Digest kernel;
    size_t rule;
} RuleMatch;

/* Of one image. In text a binary has no rows: its kernels are listed once, at its end. */
typedef struct {
    Scope *scope;
    const Run *run;
    bool is_json;
    Outcome outcome;
    Cubin cubin;
    ImageContents contents;
    VEC(RuleMatch) matches;
    Strings left_out; /* a sentence for each rule that "when" or "files" left out */
    Spool rows;
    JsonWriter json; /* onto the rows */
    Buf scratch;
} Listing;

static void restart(void *context)
{
    Listing *listing = context;
    spool_clear(&listing->rows);
    listing->json.after_value = false;
    listing->contents.symbols.len = listing->matches.len = 0;
}

static void note_kernel(Listing *listing, const char *symbol, const Wanted *wanted)
{
    const char *copy = copy_str(listing->scope, str_of(symbol));
    PUSH(listing->scope, listing->contents.symbols) = copy;
    EACH (const size_t, rule, wanted->rules)
        PUSH(listing->scope, listing->matches) = (RuleMatch){digest_of(str_of(symbol)), *rule};
}

static void end_json_row(Listing *listing, char *demangled)
{
    json_end_object(&listing->json);
    spool_settle(&listing->rows);
    release(demangled);
}

static void add_ptx_kernel(void *context, const Kernel *kernel)
{
    Listing *listing = context;
    bool embedded = listing->contents.image->artifact->binary;
    if (embedded)
        note_kernel(listing, kernel->name, kernel->wanted);
    if (listing->is_json) {
        char *demangled = full_name(listing->scope, kernel->name);
        json_next_line(&listing->json, 4);
        describe_kernel(&listing->json, kernel, demangled, kernel_cap(kernel),
                        listing->run->setup.policy);
        end_json_row(listing, demangled);
    } else if (!embedded) {
        list_ptx_row(&listing->rows.tail, &listing->scratch, kernel, listing->run->setup.policy);
        spool_settle(&listing->rows);
    }
}

static void add_cubin_kernel(void *context, const CubinKernel *kernel, const Wanted *wanted)
{
    Listing *listing = context;
    note_kernel(listing, kernel->symbol, wanted);
    if (!listing->is_json)
        return;
    char *demangled = full_name(listing->scope, kernel->symbol);
    json_next_line(&listing->json, 4);
    describe_cubin_kernel(&listing->json, &listing->cubin, kernel, demangled, wanted,
                          listing->run->setup.policy);
    end_json_row(listing, demangled);
}

/* What the checker could not make out may need any version and any target. */
static bool hides_its_needs(const Outcome *outcome)
{
    EACH (const Finding, finding, outcome->findings->list)
        if (finding->rule == RULE_UNKNOWN_INSTRUCTION || finding->rule == RULE_INVALID_MODIFIER)
            return true;
    return !outcome->complete;
}

static void list_ptx(Listing *listing, const Image *image)
{
    Job job = run_image_job(listing->run, listing->scope, image);
    job.porter = run_porter(listing->run, listing->run->images.len);
    job.observer = (Observer){.restart = restart, .kernel = add_ptx_kernel, .context = listing};
    listing->outcome = job_run(listing->scope, &job);
    listing->contents.version = listing->outcome.input.version;
    source_close(job.source);
    if (hides_its_needs(&listing->outcome)) {
        listing->outcome.lowest = 0;
        listing->outcome.lowest_line = 0;
        listing->outcome.lowest_target = (LowestTarget){0};
    }
    /* A library's warnings would bury the few lines about it. They are for `check`. */
    if (image->artifact->binary && !listing->outcome.findings->errors)
        listing->outcome.findings = findings_new(listing->scope, &job.setup->policy->lint);
}

static void list_cubin(Listing *listing, const Image *image)
{
    const Run *run = listing->run;
    listing->cubin = cubin_read(listing->scope, image);
    listing->outcome = cubin_job_run(
        listing->scope, &(CubinJob){&run->setup, image, &listing->cubin, run_image_path(run, image),
                                    add_cubin_kernel, listing});
    listing->contents.version = listing->cubin.toolkit;
}

static void list_image(Task *task, void *context)
{
    const Lister *lister = context;
    Scope *scope = &task->scope;
    const Image *image = lister->run->images.at[task->index];
    Listing *listing = task->result = alloc(scope, sizeof *listing);
    *listing = (Listing){scope,
                         lister->run,
                         lister->is_json,
                         .contents.image = image,
                         .rows = SPOOL(scope),
                         .json.out = &listing->rows.tail,
                         .scratch.scope = scope};
    if (image->kind == IMAGE_PTX)
        list_ptx(listing, image);
    else
        list_cubin(listing, image);
    const Target *target =
        image->kind == IMAGE_PTX ? listing->outcome.result.target : listing->cubin.target;
    listing->left_out = policy_left_out(scope, lister->run->setup.policy,
                                        run_image_path(lister->run, image), target);
}

static void flush(Lister *lister)
{
    fputs(buf_text(&lister->out), stdout);
    lister->out.len = 0;
}

static void begin_paragraph(Lister *lister)
{
    buf_puts(&lister->out, lister->listed ? "\n" : "");
    lister->listed = true;
}

static void print_rows(Lister *lister, const Listing *listing)
{
    flush(lister);
    spool_copy(&listing->rows, stream_writer(stdout));
}

static void print_json(Lister *lister, const Listing *listing)
{
    JsonWriter *json = &lister->json;
    const Image *image = listing->contents.image;
    json_next_line(json, 2);
    if (image->kind == IMAGE_PTX)
        describe_ptx(json, image, &listing->outcome, NULL, 0);
    else
        describe_cubin(json, image, &listing->cubin);
    describe_reach(json, &listing->outcome, listing->left_out);
    json_array(json, "kernels");
    print_rows(lister, listing);
    json_end_array(json);
    json_end_object(json);
}

static void keep_matches(Lister *lister, const Listing *listing)
{
    EACH (const RuleMatch, match, listing->matches) {
        Numbers *numbers = map_add(&lister->matched, match->kernel, NULL);
        bool known = false;
        EACH (const size_t, rule, *numbers)
            known |= *rule == match->rule;
        if (!known)
            PUSH(lister->matched.scope, *numbers) = match->rule;
    }
}

/* Each sentence once for an input, though many of its images may give it. */
static void keep_left_out(Lister *lister, const Listing *listing)
{
    EACH (const char *, sentence, listing->left_out) {
        bool added;
        map_add(&lister->said, digest_of(str_of(*sentence)), &added);
        if (added) {
            buf_puts(&lister->left_out, "  ");
            escape_terminal(&lister->left_out, str_of(*sentence));
            buf_char(&lister->left_out, '\n');
        }
    }
}

static void print_image(Lister *lister, const Listing *listing)
{
    const Image *image = listing->contents.image;
    if (image->kind == IMAGE_PTX && !listing->outcome.input.version)
        return;
    if (lister->is_json) {
        print_json(lister, listing);
        return;
    }
    keep_left_out(lister, listing);
    if (image->artifact->binary) {
        keep_matches(lister, listing);
    } else {
        begin_paragraph(lister);
        list_ptx_title(&lister->out, image->name, &listing->outcome);
        print_rows(lister, listing);
        buf_add(&lister->out, buf_str(&lister->left_out));
    }
}

static void print_binary(Lister *lister, const Inventory *inventory)
{
    if (lister->is_json) {
        json_next_line(&lister->appendix, 2);
        list_binary_json(&lister->appendix, inventory);
    } else {
        begin_paragraph(lister);
        list_binary_text(&lister->out, inventory, &lister->matched, lister->run->setup.policy);
        buf_add(&lister->out, buf_str(&lister->left_out));
        flush(lister);
    }
}

static void begin_input(Lister *lister)
{
    Scope *scope = lister->input_scope;
    scope_close(scope);
    lister->matched = MAP(scope, Numbers);
    lister->said = MAP(scope, char);
    lister->left_out = (Buf){.scope = scope};
}

static void take_image(Task *task, void *context)
{
    Lister *lister = context;
    Run *run = lister->run;
    const Listing *listing = task->result;
    if (run_begins_artifact(run, task->index))
        begin_input(lister);
    if (run_succeeded(run, task)) {
        print_image(lister, listing);
        flush(lister);
        if (listing->outcome.findings->list.len)
            fflush(stdout);
        run_take(run, &listing->outcome);
    }
    if (run_gather(run, task, task->error ? NULL : &listing->contents) && run->inventory)
        print_binary(lister, run->inventory);
}

static void begin_document(JsonWriter *json)
{
    json_object(json, NULL);
    json_uint(json, "version", 1);
    json_array(json, "modules");
}

static void end_document(Lister *lister)
{
    JsonWriter *json = &lister->json;
    json_last_line(json, 0);
    json_end_array(json);
    json_array(json, "binaries");
    buf_add(json->out, buf_str(&lister->binaries));
    if (lister->binaries.len)
        json_last_line(json, 0);
    json_end_array(json);
    json_end_object(json);
    buf_char(json->out, '\n');
}

static int run_list(Scope *scope, const Options *options)
{
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    Lister lister = {run,
                     options->format == FORMAT_JSON,
                     .out.scope = scope,
                     .json.out = &lister.out,
                     .binaries.scope = scope,
                     .appendix.out = &lister.binaries,
                     .input_scope = scope_child(scope)};
    run->setup.finds_lowest = true;
    run_find_images(run);
    if (lister.is_json)
        begin_document(&lister.json);
    run_images(run, "reading", list_image, take_image, &lister);
    if (lister.is_json)
        end_document(&lister);
    flush(&lister);
    fflush(stdout);
    run_check_unmatched(run);
    return run_end(run);
}

const Command list_command = {
    "list",
    run_list,
    "[-p POLICY] [PATH...]",
    "Show kernels and their directives, and the GPUs and driver that code needs.",
    COMMON_FLAGS | BIT(FLAG_FORMAT),
    TEXT_OR_JSON,
    "ptxpost list -p policy.json blur.ptx"};
