#include "pipeline/pass.h"

#include "base/escape.h"
#include "rewrite/header_edit.h"

static void report_drift(void *context, Place place, Str old, Str new, const char *cause)
{
    Findings *findings = ((Pass *)context)->result.outcome.findings;
    Finding *finding;
    if (!old.len)
        finding = diagnose(findings, RULE_POLICY_DRIFT, place,
                           "the policy wants %.*s, which is missing", STR_ARG(new));
    else if (!new.len)
        finding = diagnose(findings, RULE_POLICY_DRIFT, place,
                           "found %.*s, which the policy removes", STR_ARG(old));
    else
        finding = diagnose(findings, RULE_POLICY_DRIFT, place,
                           "found %.*s, but the policy wants %.*s", STR_ARG(old), STR_ARG(new));
    with_cause(finding, cause);
}

static void log_change(void *context, Place place, Str old, Str new, const char *cause)
{
    const Pass *pass = context;
    const char *kernel = place.subject.kernel;
    Buf line = {.scope = pass->scope};
    buf_printf(&line, "%s:%zu: ", place.file, (size_t)place.line);
    if (kernel) {
        readable_name(&line, kernel);
        buf_puts(&line, ": ");
    }
    if (old.len && new.len)
        buf_printf(&line, "%.*s -> %.*s (%s)", STR_ARG(old), STR_ARG(new), cause);
    else
        buf_printf(&line, "%s %.*s%.*s (%s)", old.len ? "removed" : "added", STR_ARG(old),
                   STR_ARG(new), cause);
    escape_terminal(&pass->job->log->tail, buf_str(&line));
    spool_write(pass->job->log, STR("\n"));
    release(line.ptr);
}

static void on_header(Reader *reader, const Event *event)
{
    Pass *pass = reader->pass;
    const Job *job = pass->job;
    const Policy *policy = job->setup->policy;
    Outcome *outcome = &pass->result.outcome;
    ModuleTarget input = {.version = event->header->version, .target = event->header->target},
                 result = pass->plan->header;
    if (!result.target_cause)
        result.target = input.target;
    /* The guess is that nothing in the module needs more than its target, or than it had. */
    Floor guess = {.all = result.target ? result.target->since : input.version};
    if (!result.version)
        module_target_settle(&result, policy, input.version, guess);
    outcome->input = input;
    outcome->result = result;
    EACH (const TargetWord, word, event->header->words)
        if (word->architecture && !input.target)
            outcome->unknown_target =
                copy_str(outcome->findings->scope, window_text(event->in, word->span));
    pass->matcher = matcher_new(outcome->findings->scope, policy, job->path,
                                job->arch ? job->arch : result.target);
    rewrite_header(&reader->editor, event->header, &result);
    validate_header(pass->validator, event, job->setup->lint_input ? input : result);
}

static void on_stray(Reader *reader, const Event *event)
{
    const char *what = event->span.from ? "trailing NUL" : "byte order mark";
    if (reader->pass->job->setup->lint_input) {
        with_help(diagnose_at(event->in, RULE_STRAY_BYTES, event->span.from,
                              "a %s, which ptxas refuses", what),
                  "'ptxpost apply -i' removes it");
        return;
    }
    editor_tell(&reader->editor, event->span.from, str_of(what), STR(""), "ptxas refuses it");
    editor_replace(&reader->editor, event->span, STR(""));
}

static void on_file(Reader *reader, const Event *event)
{
    const SourceFile *file = event->file;
    if (file->directory.to && reader->pass->job->setup->lint_input)
        with_help(diagnose_at(event->in, RULE_SYNTAX, file->name.from,
                              ".file takes one name, not a directory and a name"),
                  "llc 14 writes this; 'ptxpost apply' joins the two");
    else if (file->directory.to)
        join_file_names(&reader->editor, file);
    validate_event(reader->pass->validator, event);
}

static void on_function(Reader *reader, const Event *event)
{
    const Function *function = event->function;
    CurrentKernel *current = &reader->pass->kernel;
    if (function->entry && function->defined) {
        pass_kernel(reader, event);
        return;
    }
    current->after = function_tuning(function);
    current->checked = (CheckedHeader){function, &current->after, &current->after};
    validate_function(reader->pass->validator, event->in, &current->checked);
}

static void on_target(Reader *reader, const Event *event)
{
    map_clear(&reader->pass->precedents.known); /* they were judged for another target */
    rewrite_header(&reader->editor, event->header, &reader->pass->result.outcome.result);
    validate_event(reader->pass->validator, event);
}

static void on_pragma(Reader *reader, const Event *event)
{
    if (event->in->subject.kernel)
        pass_pragma(reader->pass, event);
    validate_event(reader->pass->validator, event);
}

/* The file numbers of an injected item are not this module's. */
static void on_loc(Reader *reader, const Event *event)
{
    if (reader->splice)
        editor_delete(&reader->editor, event->span);
    else
        validate_event(reader->pass->validator, event);
}

static void on_body_end(Reader *reader, const Event *event)
{
    validate_event(reader->pass->validator, event);
    event->in->subject = (Subject){0};
}

static void on_event(void *context, const Event *event)
{
    static void (*const handlers[EVENT_COUNT])(Reader *, const Event *) = {
        [EVENT_HEADER] = on_header,     [EVENT_STRAY] = on_stray,       [EVENT_FILE] = on_file,
        [EVENT_FUNCTION] = on_function, [EVENT_TARGET] = on_target,     [EVENT_PRAGMA] = on_pragma,
        [EVENT_LOC] = on_loc,           [EVENT_BODY_END] = on_body_end,
    };
    Reader *reader = context;
    const Observer *observer = &reader->pass->job->observer;
    if (observer->event)
        observer->event(observer->context, event, reader->splice);
    if (handlers[event->kind])
        handlers[event->kind](reader, event);
    else
        validate_event(reader->pass->validator, event);
}

static Answer on_instruction(void *context, const Window *in, Instruction *instruction)
{
    const Pass *pass = ((Reader *)context)->pass;
    const Observer *observer = &pass->job->observer;
    if (observer->instruction)
        observer->instruction(observer->context, instruction);
    return validate_instruction(pass->validator, in, instruction);
}

void reader_open(Reader *reader, Scope *scope, Source *source, Patches patches)
{
    const Pass *pass = reader->pass;
    const Job *job = pass->job;
    ParserSetup setup = {source,
                         pass->result.outcome.findings,
                         pass->names,
                         {on_event, on_instruction, reader},
                         job->setup->lint_input ? HEADER_IF_MODULE : HEADER_REQUIRED,
                         patches,
                         job->setup->scan,
                         job->setup->uncached || job->observer.instruction || reader->splice,
                         reader->splice ? NULL : job->porter};
    reader->parser = parser_new(scope, &setup);
    reader->editor.patches = patches;
    editor_attach(&reader->editor, parser_window(reader->parser));
}

static void read_items(Reader *module)
{
    const ItemEdits *edits = &module->pass->plan->edits;
    const Window *in = module->editor.in;
    size_t next = 0;
    do
        while (next < edits->len && edits->at[next].after <= window_offset(in))
            pass_splice(module, &edits->at[next++]);
    while (parse_item(module->parser));
    editor_copy_to(&module->editor, window_offset(in));
}

static bool seeks_lowest_target(const Job *job)
{
    return job->setup->finds_lowest || job->setup->policy->lowest_target;
}

/* The target, where no kernel's rule has given one. Once "lowest" has chosen, that stands. */
static void settle_target(Pass *pass)
{
    const Job *job = pass->job;
    const Outcome *outcome = &pass->result.outcome;
    const Policy *policy = job->setup->policy;
    ModuleTarget *header = &pass->result.header;
    header->target = outcome->result.target;
    header->target_cause = outcome->result.target_cause;
    if (policy->lowest_target && !job->submodule && !header->target_cause &&
        outcome->lowest_target.target) {
        header->target = outcome->lowest_target.target;
        header->target_cause = policy->target_cause;
    }
}

static void conclude(Pass *pass, bool whole, bool stopped)
{
    Outcome *outcome = &pass->result.outcome;
    const Setup *setup = pass->job->setup;
    Validator *validator = pass->validator;
    ModuleTarget *header = &pass->result.header;
    validator_close(validator);
    if (seeks_lowest_target(pass->job))
        outcome->lowest_target = validator_lowest_target(validator);
    if (!header->target_cause)
        settle_target(pass);
    header->debug_cause = outcome->result.debug_cause;
    Floor floor = validator_floor(validator, header);
    module_target_settle(header, setup->policy, outcome->input.version, floor);
    outcome->lowest = validator_has_unknown(validator, header) ? 0 : version_round_up(floor.all);
    if (setup->finds_lowest)
        outcome->lowest_line = validator_version_line(validator, header, outcome->lowest);
    outcome->debug = validator_has_option(validator, OPTION_DEBUG);
    outcome->usage = pass->matcher->usage;
    outcome->names = pass->names;
    outcome->complete = whole;
    const ModuleTarget *judged =
        header->version == outcome->result.version ? header : &outcome->result;
    if (!pass->result.hopeless && !stopped)
        validate_end(validator, setup->lint_input ? NULL : judged->version_cause, whole);
}

static Editor module_editor(Pass *pass, bool writes)
{
    const Job *job = pass->job;
    Editor editor = {.only_if_changed = job->only_if_changed, .edits = job->edits, .context = pass};
    if (writes) {
        editor.out = output_writer(job->output);
        editor.output = job->output;
    }
    if (job->setup->lint_input)
        editor.listen = report_drift;
    else if (job->log)
        editor.listen = log_change;
    return editor;
}

PassResult pass_run(Scope *scope, const Job *job, Plan *plan, bool writes)
{
    const Setup *setup = job->setup;
    Findings *findings = findings_new(scope, &setup->policy->lint);
    Pass pass = {scope_child(scope), job, plan, {{.findings = findings}}, names_new(scope)};
    pass.kernel.edit.lines.scope = pass.scope;
    pass.precedents = PRECEDENTS(pass.scope);
    pass.validator = validator_new(
        pass.scope, &(ValidatorSetup){findings, pass.names, job->source->name, setup->archs,
                                      setup->verified, seeks_lowest_target(job)});
    Reader module = {&pass, .editor = module_editor(&pass, writes)};
    reader_open(&module, pass.scope, job->source, plan->patches);
    if (parse_header(module.parser)) {
        read_items(&module);
        conclude(&pass, parser_is_whole(module.parser), module.editor.in->stopped);
    } else {
        pass.result.hopeless = true;
    }
    pass.result.outcome.changed = module.editor.changed;
    release(pass.scope);
    return pass.result;
}
