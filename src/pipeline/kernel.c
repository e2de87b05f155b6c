/* One kernel in a pass: what the policy wants of it, the edits, and the checks on the result. */
#include "pipeline/pass.h"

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

/* `is_sound`: its directives are known to give no finding. */
static void check_kernel(const Reader *reader, const Event *event, const Decision *decision,
                         bool is_sound)
{
    Pass *pass = reader->pass;
    const Wanted *wanted = decision->wanted;
    CheckedHeader *checked = &pass->kernel.checked;
    bool judges_input = pass->job->setup->lint_input && !reader->splice;
    checked->function = judges_input ? event->function : &pass->kernel.edit.header;
    checked->before = decision->before;
    checked->tuning = judges_input ? decision->before : decision->after;
    checked->target_cause = !judges_input && wanted->target ? wanted->target_cause : NULL;
    checked->causes = judges_input ? NULL : wanted->causes;
    checked->is_sound = is_sound;
    if (!judges_input && !is_sound)
        check_loosened(event->in, event->function, decision->before, decision->after,
                       wanted->causes);
    validate_function(pass->validator, event->in, checked);
    if (judges_input)
        return;
    EACH (const char *, text, pass->kernel.added_pragmas)
        validate_pragma(pass->validator, event->in, event->span.from,
                        (PragmaUse){str_of(*text), pragma_home(*text)}, wanted->causes[KW_PRAGMA]);
}

static void tell_observer(const Pass *pass, const Event *event, Decision decision)
{
    const Observer *observer = &pass->job->observer;
    const Function *function = event->function;
    const Wanted *wanted = decision.wanted;
    bool own_target = wanted->target && !pass->job->submodule;
    observer->kernel(observer->context,
                     &(Kernel){function->name, window_place(event->in, event->span.from),
                               decision.before, decision.after, wanted,
                               own_target ? wanted->target : pass->result.outcome.result.target,
                               function->symbol});
}

/* For the rules that the matcher has just found. */
static Decision decide(Reader *reader, const Event *event)
{
    Pass *pass = reader->pass;
    CurrentKernel *kernel = &pass->kernel;
    const Function *function = event->function;
    const InheritedAttrs *inherited = inherited_by(reader, function);
    kernel->before = inherited ? inherited->tuning : function_tuning(function);
    Wanted *wanted = matcher_apply(pass->matcher, &kernel->before);
    event->in->subject = (Subject){function->name, wanted->allow};
    if (wanted->untried)
        wanted_report_untried(wanted, event->in->findings,
                              window_place(event->in, event->span.from));
    agree_on_target(pass, event, wanted);

    if (inherited)
        inherit(wanted, inherited);
    choose_pragmas(pass, event, wanted, inherited);
    rewrite_kernel(&reader->editor, function, wanted, kernel->added_pragmas, &kernel->edit);
    kernel->after = function_tuning(&kernel->edit.header);
    Decision decision = {wanted, &kernel->before, &kernel->after};
    check_kernel(reader, event, &decision, false);
    return decision;
}

static size_t finding_count(const Findings *findings)
{
    return findings->errors + findings->warnings;
}

static Decision set_precedent(Reader *reader, const Event *event, Digest key)
{
    Pass *pass = reader->pass;
    const KernelEdit *edit = &pass->kernel.edit;
    size_t findings = finding_count(event->in->findings);
    Decision decision = decide(reader, event);
    bool was_told =
        finding_count(event->in->findings) > findings || (reader->editor.listen && edit->lines.len);
    if (!was_told && !edit->revised && !decision.wanted->pragmas.len)
        precedent_keep(&pass->precedents, key, event->function, decision, edit);
    return decision;
}

static Decision follow_precedent(Reader *reader, const Event *event, const Precedent *precedent)
{
    CurrentKernel *kernel = &reader->pass->kernel;
    event->in->subject = (Subject){event->function->name, precedent->decision.wanted->allow};
    kernel->added_pragmas.len = 0;
    rewrite_kernel_alike(&reader->editor, event->function, precedent->lines, precedent->added,
                         &kernel->edit);
    check_kernel(reader, event, &precedent->decision, true);
    return precedent->decision;
}

static Decision settle(Reader *reader, const Event *event)
{
    Pass *pass = reader->pass;
    const Wanted *matched = matcher_find(pass->matcher, event->function->name);
    Digest key;
    if (reader->splice || pass->job->setup->uncached ||
        !precedent_key(event->function, matched, &key))
        return decide(reader, event);
    const Precedent *precedent = map_find(&pass->precedents.known, key);
    return precedent ? follow_precedent(reader, event, precedent)
                     : set_precedent(reader, event, key);
}

void pass_kernel(Reader *reader, const Event *event)
{
    Pass *pass = reader->pass;
    pass->result.outcome.kernels++;
    Decision decision = settle(reader, event);
    if (pass->job->observer.kernel)
        tell_observer(pass, event, decision);
}
