#include "pipeline/pass.h"

#include "base/escape.h"
#include "rewrite/header_edit.h"

static void report_drift(void *context, Place place, Str old, Str new, const char *cause)
{
    Findings *findings = ((Pass *)context)->outcome.findings;
    Finding *finding =
        !old.len   ? diagnose(findings, RULE_POLICY_DRIFT, place,
                              "the policy wants %.*s, which is missing", STR_ARG(new))
        : !new.len ? diagnose(findings, RULE_POLICY_DRIFT, place,
                              "found %.*s, which the policy removes", STR_ARG(old))
                   : diagnose(findings, RULE_POLICY_DRIFT, place,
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
    buf_printf(&line, "%s%.*s%s%.*s (%s)",
               !old.len   ? "added "
               : !new.len ? "removed "
                          : "",
               STR_ARG(old), old.len && new.len ? " -> " : "", STR_ARG(new), cause);
    escape_terminal(&pass->job->log->tail, buf_str(&line));
    spool_write(pass->job->log, STR("\n"));
    release(line.ptr);
}

static void on_header(Pass *pass, const Event *event)
{
    const Job *job = pass->job;
    const Policy *policy = job->setup->policy;
    const Header *header = event->header;
    ModuleTarget input = {.version = header->version, .target = header->target},
                 heading = pass->plan->heading;
    if (!heading.target_cause)
        heading.target = input.target;
    /* The guess is that nothing in the module needs more than its target, or than it had. */
    Floor guess = {.all = heading.target ? heading.target->since : input.version};
    if (!heading.version)
        module_target_settle(&heading, policy, input.version, guess);
    pass->outcome.input = input;
    pass->outcome.result = heading;
    pass->matcher = matcher_new(pass->outcome.findings->scope, policy, job->path,
                                job->arch ? job->arch : heading.target);
    rewrite_header(pass->editor, header, &heading);
    validate_header(pass->validator, event, job->setup->lint_input ? input : heading);
}

static void on_stray(const Pass *pass, const Event *event)
{
    const char *what = event->span.from ? "trailing NUL" : "byte order mark";
    if (pass->job->setup->lint_input) {
        with_help(DIAGNOSE_AT(event->in, RULE_STRAY_BYTES, event->span.from,
                              "a %s, which ptxas refuses", what),
                  "'ptxpost apply -i' removes it");
        return;
    }
    editor_tell(pass->editor, event->span.from, str_of(what), STR(""), "ptxas refuses it");
    editor_replace(pass->editor, event->span, STR(""));
}

/* What the module says about a function's visibility outlives the function's replacement. */
static Function with_inherited_linkage(const Pass *pass, const Function *function)
{
    Function result = *function;
    const InheritedAttrs *inherited = pass->cut ? pass->cut->inherited : NULL;
    if (inherited && inherited->linkage != function->linkage) {
        result.linkage = inherited->linkage;
        editor_replace(
            pass->editor, function->linkage_span,
            str_of(result.linkage ? format(pass->scope, "%s ", keyword_name(result.linkage)) : ""));
    }
    return result;
}

static void on_function(Pass *pass, const Event *event)
{
    Function function = with_inherited_linkage(pass, event->function);
    if (function.entry && function.defined) {
        pass_kernel(pass, event, &function);
        return;
    }
    Tuning tuning = function_tuning(&function);
    validate_function(pass->validator, event->in, &function, &tuning);
}

static void on_other(Pass *pass, const Event *event)
{
    Subject *subject = &event->in->subject;
    if (event->kind == EVENT_TARGET) {
        rewrite_header(pass->editor, event->header, &pass->outcome.result);
    } else if (event->kind == EVENT_PRAGMA && subject->kernel) {
        pass_pragma(pass, event->text);
    } else if (event->kind == EVENT_LOC && pass->cut) {
        editor_delete(pass->editor, event->span); /* its file numbers are not this module's */
        return;
    }
    validate_event(pass->validator, event);
    if (event->kind != EVENT_BODY_END)
        return;
    /* A form that one kernel is allowed must be reported again for the next. */
    if (!ruleset_is_empty(subject->allowed))
        parser_forget_forms(pass->parser);
    *subject = (Subject){0};
}

void pass_event(void *context, const Event *event)
{
    Pass *pass = context;
    const Observer *observer = &pass->job->observer;
    if (observer->event && observer->event(observer->context, event, pass->cut))
        pass->parser->thorough = true;
    if (event->kind == EVENT_HEADER)
        on_header(pass, event);
    else if (event->kind == EVENT_STRAY)
        on_stray(pass, event);
    else if (event->kind == EVENT_FUNCTION)
        on_function(pass, event);
    else
        on_other(pass, event);
    if (!event->in->maps.names && validator_wants_names(pass->validator))
        parser_report_names(pass->parser);
}

static void parse_items(Pass *pass)
{
    const ItemEdits *cuts = &pass->plan->cuts;
    size_t next = 0;
    do
        while (next < cuts->len && cuts->at[next].after <= window_offset(&pass->parser->lex.in))
            pass_splice(pass, &cuts->at[next++]);
    while (parse_item(pass->parser));
}

static void conclude(Pass *pass)
{
    Outcome *outcome = &pass->outcome;
    const Job *job = pass->job;
    const Setup *setup = job->setup;
    Validator *validator = pass->validator;
    ModuleTarget *wanted = &pass->wanted;
    if (!wanted->target_cause) {
        wanted->target = job->piece ? job->piece->target : setup->policy->target;
        wanted->target_cause = job->piece ? job->piece->target_cause : setup->policy->target_cause;
    }
    if (!wanted->target_cause)
        wanted->target = outcome->input.target;
    wanted->debug_cause = outcome->result.debug_cause;
    Floor floor = validator_floor(validator, wanted);
    module_target_settle(wanted, setup->policy, outcome->input.version, floor);
    outcome->lowest = uses_unknown(&validator->uses, wanted) ? 0 : version_round_up(floor.all);
    outcome->debug = validator->options & 1U << OPTION_DEBUG;
    outcome->usage = pass->matcher->usage;
    outcome->complete = !pass->parser->broken && !outcome->findings->closed;
    if (!setup->lint_input && wanted->version == validator->result.version)
        validator->result.version_cause = wanted->version_cause;
    if (!pass->mixed)
        validate_end(validator, outcome->complete, setup->verified);
}

void pass_run(Pass *pass, Scope *scope, const Job *job, Plan *plan)
{
    const Setup *setup = job->setup;
    Findings *findings = findings_new(scope, &setup->policy->lint);
    Editor editor = {.out = plan->writes ? output_writer(job->output) : (Writer){0},
                     .only_if_changed = job->only_if_changed,
                     .edits = job->edits,
                     .listen = setup->lint_input ? report_drift
                               : job->log        ? log_change
                                                 : NULL,
                     .context = pass};
    *pass = (Pass){scope_child(scope), job, plan, {.findings = findings}, .editor = &editor};
    pass->validator = validator_new(pass->scope, findings, setup->archs);
    pass->validator->static_shared = setup->policy->body_pragmas;
    Parser *parser = pass->parser =
        parser_new(pass->scope, job->source, setup->scan, findings, pass_event, pass);
    editor_attach(&editor, &parser->lex.in);
    if (job->observer.event)
        parser_report_names(parser);
    if (parse_header(parser, false)) {
        parse_items(pass);
        editor_copy_to(&editor, window_offset(&parser->lex.in));
        conclude(pass);
    }
    pass->outcome.changed = editor.changed;
    release(pass->scope);
    pass->editor = NULL;
}
