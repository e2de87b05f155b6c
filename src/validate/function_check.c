/* What a body's pragmas, calls and setmaxnreg ask of its function. */
#include "validate/validator.h"

#include <inttypes.h>

enum { SETMAXNREG_LEAST = 24, SETMAXNREG_MOST = 256 };

static void replace_place(const Validator *v, Place *kept, const Window *in, uint64_t at)
{
    Place place = window_keep_place(in, at, v->scope);
    release((char *)kept->before.ptr);
    *kept = place;
}

static void check_unknown_pragma(Validator *v, const Window *in, uint64_t at, Str text, Where where)
{
    bool first;
    map_add(&v->unknown_pragmas, digest_with(digest_of(text), where == IN_MODULE), &first);
    if (!first)
        return;
    const char *nearest = pragma_nearest(text);
    Rule rule = where == IN_MODULE ? RULE_INVALID_PRAGMA : RULE_UNKNOWN_PRAGMA;
    if (v->input.version > version_latest()) {
        rule = RULE_NEWER_PTX;
        uses_note_at(&v->uses, (Use){.kind = USE_UNKNOWN, .name = text}, in, at);
    }
    Finding *finding =
        DIAGNOSE_AT(in, rule, at, "ptxas does not know the pragma \"%.*s\"", WORD_ARG(text));
    if (nearest)
        with_help(finding, "did you mean \"%s\"?", nearest);
}

void validate_pragma(Validator *v, const Window *in, uint64_t at, Str text, Where where,
                     const char *cause)
{
    const Pragma *pragma = pragma_find(text);
    if (cause)
        uses_note_at(
            &v->uses,
            (Use){.kind = USE_FEATURE, .feature = &keywords[KW_PRAGMA].feature, .cause = cause}, in,
            at);
    if (pragma)
        uses_note_at(&v->uses,
                     (Use){.kind = USE_FEATURE, .feature = &pragma->feature, .cause = cause}, in,
                     at);
    if (!pragma || pragma->ignored ||
        (pragma->internal && !(pragma->where & where) && !(pragma->where & IN_MODULE))) {
        check_unknown_pragma(v, in, at, text, where);
        return;
    }
    const char *name = pragma->feature.name;
    if (!(pragma->where & where))
        DIAGNOSE_AT(in, RULE_INVALID_PRAGMA, at, "\"%s\" is allowed only inside the body of a %s",
                    name,
                    !(pragma->where & IN_ENTRY_BODY) ? ".func"
                    : pragma->where & IN_FUNC_BODY   ? "function"
                                                     : "kernel");
    else if (pragma->has_argument && str_trim(text).len == strlen(name))
        with_help(DIAGNOSE_AT(in, RULE_INVALID_PRAGMA, at, "\"%s\" needs a number", name),
                  "write it as \"%s 4\"", name);
    else if (pragma->static_shared && v->debug_at.file)
        with_help(with_cause(DIAGNOSE_AT(in, RULE_INVALID_PRAGMA, at,
                                         "\"%s\" is not allowed with the debug option", name),
                             cause),
                  "leave the pragma out of debug builds");
    else if (pragma->static_shared && !v->body.static_shared) {
        replace_place(v, &v->body.pragma_at, in, at);
        v->body.static_shared = pragma;
        v->body.pragma_cause = cause;
        v->static_shared = true;
    }
}

void validate_call(Validator *v, const Event *event)
{
    const Symbol *callee = symbols_find(&v->symbols, event->text);
    Symbol *caller = current_symbol(v);
    if (!callee || !callee->external || !caller)
        return;
    caller->external = callee->external;
    if (v->body.cap_cause)
        with_cause(
            DIAGNOSE_AT(event->in, RULE_CAPPED_EXTERN_CALL, event->span.from,
                        "capped at %u registers, but calls the .extern function '%.*s', which "
                        "may need more",
                        v->body.cap.registers, WORD_ARG(str_of(callee->external))),
            v->body.cap_cause);
    v->body.cap_cause = NULL;
}

void validate_reference(Validator *v, const Event *event)
{
    const Symbol *symbol = symbols_find(&v->symbols, event->text);
    if (!symbol)
        return;
    if (current_symbol(v) && symbol->kind != SYMBOL_ENTRY)
        current_symbol(v)->dynamic_shared |= symbol->dynamic_shared;
    if (!event->number && (symbol->kind != SYMBOL_ENTRY || !current_symbol(v)))
        return;
    static const Syntax needs[] = {[SYMBOL_VARIABLE] = SYNTAX_INITIAL_ADDRESS,
                                   [SYMBOL_FUNC] = SYNTAX_INITIAL_FUNCTION,
                                   [SYMBOL_ENTRY] = SYNTAX_KERNEL_ADDRESS};
    uses_note_at(&v->uses, (Use){.kind = USE_FEATURE, .feature = &syntaxes[needs[symbol->kind]]},
                 event->in, event->span.from);
}

void validate_setmaxnreg(Validator *v, const Event *event)
{
    Body *body = &v->body;
    uint64_t count = event->number, at = event->span.from;
    if (count && (count % 8 || count < SETMAXNREG_LEAST || count > SETMAXNREG_MOST)) {
        with_help(
            DIAGNOSE_AT(event->in, RULE_INVALID_VALUE, at, "setmaxnreg cannot be %" PRIu64, count),
            "use a multiple of 8 from %d to %d", SETMAXNREG_LEAST, SETMAXNREG_MOST);
        return;
    }
    if (!body->entry)
        return;
    if (!body->fixed_registers && !body->setmaxnreg_seen)
        DIAGNOSE_AT(event->in, RULE_SETMAXNREG_DROPPED, at,
                    "ptxas will drop setmaxnreg, since the kernel has no register cap");
    body->setmaxnreg_seen = true;
    if (!instruction_matches("setmaxnreg dec", event->text)) {
        count = count ? count : SETMAXNREG_MOST;
        body->most_raised = count > body->most_raised ? count : body->most_raised;
    } else if (count > body->most_lowered) {
        body->most_lowered = count;
        replace_place(v, &body->lowered_at, event->in, at);
    }
}

void validate_body_end(Validator *v)
{
    const Body *body = &v->body;
    if (body->most_lowered > body->cap.registers && body->most_lowered > body->most_raised)
        with_help(with_cause(diagnose(v->findings, RULE_INVALID_VALUE, body->lowered_at,
                                      "setmaxnreg.dec to %" PRIu64
                                      " registers, but the kernel is capped at %u",
                                      body->most_lowered, body->cap.registers),
                             body->cap_cause),
                  "raise the cap to at least %" PRIu64, body->most_lowered);
    if (body->static_shared && current_symbol(v) && current_symbol(v)->dynamic_shared)
        with_help(
            with_cause(diagnose(v->findings, RULE_INVALID_PRAGMA, body->pragma_at,
                                "\"%s\" is not allowed in a kernel that uses dynamic shared memory",
                                body->static_shared->feature.name),
                       body->pragma_cause),
            "leave the pragma out for this kernel");
    release((char *)body->lowered_at.before.ptr);
    release((char *)body->pragma_at.before.ptr);
    v->body = (Body){0};
}
