/* One kernel in a pass: what the policy wants of it, the edits, and the checks on the result. */
#include "pipeline/pass.h"

#include "rewrite/kernel_edit.h"
#include "validate/tuning.h"

static Digest pragma_key(const Window *in, Str text)
{
    return digest_with(digest_of(str_of(in->subject.kernel)), digest_of(text).low);
}

void pass_pragma(Pass *pass, const Event *event)
{
    Str text = event->pragma->text;
    EACH (const char *, added, pass->kernel.added_pragmas)
        if (str_is(text, *added) && pragma_home(*added) == IN_ENTRY_BODY) {
            map_add(&pass->plan->pragmas, pragma_key(event->in, text), NULL);
            pass->result.found_pragmas = true;
        }
}

static void add_pragma(Pass *pass, const Window *in, const Function *function, const char *text)
{
    bool present = pragma_home(text) == IN_ENTRY_HEADER
                       ? function_has_pragma(function, in, text)
                       : map_find(&pass->plan->pragmas, pragma_key(in, str_of(text))) != NULL;
    EACH (const char *, added, pass->kernel.added_pragmas)
        present |= strcmp(*added, text) == 0;
    if (!present)
        PUSH(pass->scope, pass->kernel.added_pragmas) = text;
}

/* A replacement with no tuning directives of its own keeps those of the kernel it replaces. */
static const InheritedAttrs *inherited_by(const Reader *reader, const Function *function)
{
    if (!reader->splice)
        return NULL;
    EACH (const Directive, directive, function->directives)
        if (keywords[directive->setting.keyword].settable)
            return NULL;
    return reader->splice->inherited;
}

static void inherit(Wanted *wanted, const InheritedAttrs *inherited)
{
    static const char cause[] = "the kernel that it replaces";
    for (size_t keyword = 0; keyword < DIRECTIVE_END; keyword++)
        if (!wanted->causes[keyword] && inherited->tuning.of[keyword].keyword &&
            keyword != KW_LANGUAGE) {
            wanted->tuning.of[keyword] = inherited->tuning.of[keyword];
            wanted->causes[keyword] = cause;
        }
    if (!wanted->causes[KW_PRAGMA])
        wanted->causes[KW_PRAGMA] = cause;
}

static void agree_on_target(Pass *pass, const Event *event, const Wanted *wanted)
{
    ModuleTarget *agreed = &pass->result.header;
    if (!wanted->target || pass->job->submodule || pass->job->indexing)
        return;
    if (!agreed->target_cause) {
        Buf name = {.scope = pass->scope};
        readable_name(&name, event->function->name);
        pass->first_kernel = buf_text(&name);
        agreed->target = wanted->target;
        agreed->target_cause = wanted->target_cause;
    } else if (agreed->target != wanted->target && !pass->result.hopeless) {
        pass->result.hopeless = true;
        with_cause(
            diagnose_at(event->in, RULE_MIXED_TARGETS, event->span.from,
                        "its target is %s, but '%.100s' gets %s from %s, and a module has only one",
                        wanted->target->name, pass->first_kernel, agreed->target->name,
                        agreed->target_cause),
            wanted->target_cause);
    }
}

static void choose_pragmas(Pass *pass, const Event *event, const Wanted *wanted,
                           const InheritedAttrs *inherited)
{
    pass->kernel.added_pragmas.len = 0;
    if (inherited && inherited->nounroll)
        add_pragma(pass, event->in, event->function, "nounroll");
    EACH (const char *, text, wanted->pragmas)
        add_pragma(pass, event->in, event->function, *text);
}

static void check_result(Pass *pass, const Event *event, const Wanted *wanted)
{
    const CurrentKernel *kernel = &pass->kernel;
    check_loosened(event->in, event->function, &kernel->before, &kernel->after, wanted->causes);
    validate_function(pass->validator, event->in,
                      (CheckedHeader){&kernel->header, &kernel->after, &kernel->before,
                                      wanted->target ? wanted->target_cause : NULL,
                                      wanted->causes});
    EACH (const char *, text, kernel->added_pragmas)
        validate_pragma(pass->validator, event->in, event->span.from,
                        (PragmaUse){str_of(*text), pragma_home(*text)}, wanted->causes[KW_PRAGMA]);
}

static void tell_observer(const Pass *pass, const Event *event, const Wanted *wanted)
{
    const Observer *observer = &pass->job->observer;
    const Function *function = event->function;
    bool own_target = wanted->target && !pass->job->submodule;
    observer->kernel(observer->context,
                     &(Kernel){function->name, window_place(event->in, event->span.from),
                               &pass->kernel.before, &pass->kernel.after, wanted,
                               own_target ? wanted->target : pass->result.outcome.result.target,
                               function->symbol});
}

void pass_kernel(Reader *reader, const Event *event)
{
    Pass *pass = reader->pass;
    CurrentKernel *kernel = &pass->kernel;
    const Function *function = event->function;
    const InheritedAttrs *inherited = inherited_by(reader, function);
    kernel->before = inherited ? inherited->tuning : function_tuning(function);
    Wanted *wanted = matcher_run(pass->matcher, function->name, &kernel->before);
    pass->result.outcome.kernels++;
    event->in->subject = (Subject){function->name, wanted->allow};
    if (wanted->untried)
        wanted_report_untried(wanted, event->in->findings,
                              window_place(event->in, event->span.from));
    agree_on_target(pass, event, wanted);

    if (inherited)
        inherit(wanted, inherited);
    choose_pragmas(pass, event, wanted, inherited);
    rewrite_kernel(pass->scope, &reader->editor, function, wanted, kernel->added_pragmas,
                   &kernel->header);
    kernel->after = function_tuning(&kernel->header);

    if (pass->job->setup->lint_input && !reader->splice)
        validate_function(pass->validator, event->in,
                          (CheckedHeader){function, &kernel->before, &kernel->before});
    else
        check_result(pass, event, wanted);
    if (pass->job->observer.kernel)
        tell_observer(pass, event, wanted);
}
