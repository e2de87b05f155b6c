/* One kernel in a pass: what the policy wants of it, the edits, and the checks on the result. */
#include "pipeline/pass.h"

#include "rewrite/kernel_edit.h"

static Digest pragma_key(const Pass *pass, Str text)
{
    return digest_with(digest_of(str_of(pass->editor->in->subject.kernel)), digest_of(text).low);
}

void pass_pragma(Pass *pass, Str text)
{
    EACH (const char *, added, pass->added)
        if (str_is(text, *added) && pragma_home(*added) == IN_ENTRY_BODY) {
            map_add(&pass->plan->pragmas, pragma_key(pass, text), NULL);
            pass->stale = true;
        }
}

static void add_pragma(Pass *pass, const Window *in, const Function *function, const char *text)
{
    bool present = pragma_home(text) == IN_ENTRY_HEADER
                       ? function_has_pragma(function, in, text)
                       : map_find(&pass->plan->pragmas, pragma_key(pass, str_of(text))) != NULL;
    EACH (const char *, added, pass->added)
        present |= strcmp(*added, text) == 0;
    if (!present)
        PUSH(pass->scope, pass->added) = text;
}

/* A replacement with no tuning directives of its own keeps those of the kernel it replaces. */
static const InheritedAttrs *inherited_by(const Pass *pass, const Function *function)
{
    EACH (const Directive, directive, function->directives)
        if (keywords[directive->setting.keyword].settable)
            return NULL;
    return pass->cut ? pass->cut->inherited : NULL;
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
    ModuleTarget *agreed = &pass->wanted;
    if (!wanted->target || pass->job->piece || pass->job->survey)
        return;
    if (!agreed->target_cause) {
        Buf name = {.scope = pass->scope};
        readable_name(&name, event->function->name);
        pass->first_kernel = buf_text(&name);
        agreed->target = wanted->target;
        agreed->target_cause = wanted->target_cause;
    } else if (agreed->target != wanted->target && !pass->mixed) {
        pass->mixed = true;
        with_cause(
            DIAGNOSE_AT(event->in, RULE_MIXED_TARGETS, event->span.from,
                        "its target is %s, but '%.100s' gets %s from %s, and a module has only one",
                        wanted->target->name, pass->first_kernel, agreed->target->name,
                        agreed->target_cause),
            wanted->target_cause);
    }
}

static void check_result(Pass *pass, const Window *in, const Function *function,
                         const Wanted *wanted, const Tuning *before, const Tuning *after)
{
    const char *cause =
        wanted->causes[KW_REQNTID] ? wanted->causes[KW_REQNTID] : wanted->causes[KW_MAXNTID];
    if (cause)
        tuning_check_loosened(in, function, before, after, cause);
    validate_function(pass->validator, in, &pass->result, after);
    EACH (const char *, text, pass->added)
        validate_pragma(pass->validator, in, function->name_span.from, str_of(*text),
                        pragma_home(*text), wanted->causes[KW_PRAGMA]);
}

void pass_kernel(Pass *pass, const Event *event, const Function *function)
{
    const Window *in = event->in;
    const InheritedAttrs *inherited = inherited_by(pass, function);
    Tuning before = inherited ? inherited->tuning : function_tuning(function);
    Wanted *wanted = matcher_run(pass->matcher, function->name, &before);
    pass->outcome.kernels++;
    event->in->subject = (Subject){function->name, wanted->allow};
    agree_on_target(pass, event, wanted);

    pass->added.len = 0;
    if (inherited)
        inherit(wanted, inherited);
    if (inherited && inherited->nounroll)
        add_pragma(pass, in, function, "nounroll");
    EACH (const char *, text, wanted->pragmas)
        add_pragma(pass, in, function, *text);
    rewrite_kernel(pass->scope, pass->editor, function, wanted, pass->added, &pass->result);

    Tuning after = function_tuning(&pass->result);
    if (pass->job->setup->lint_input && !pass->cut)
        validate_function(pass->validator, in, function, &before);
    else
        check_result(pass, in, function, wanted, &before, &after);

    const Observer *observer = &pass->job->observer;
    bool own_target = wanted->target && !pass->job->piece;
    if (observer->kernel)
        observer->kernel(observer->context,
                         &(Kernel){function->name, window_place(in, event->span.from), &before,
                                   &after, wanted,
                                   own_target ? wanted->target : pass->outcome.result.target});
}
