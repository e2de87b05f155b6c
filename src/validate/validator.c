#include "validate/state.h"
#include "validate/tuning.h"

#include <inttypes.h>

enum { PARAM_BYTES_MAX = 32764 };

Validator *validator_new(Scope *scope, const ValidatorSetup *setup)
{
    Validator *v = alloc(scope, sizeof *v);
    v->scope = v->form.scope = scope;
    v->setup = *setup;
    v->limits = setup->archs;
    v->uses.map = MAP(scope, Use);
    v->uses.findings = setup->findings;
    v->files = MAP(scope, const char *);
    v->unknown_pragmas = v->undeclared = MAP(scope, char);
    v->places = MAP(scope, Place);
    v->tags = MAP(scope, TagInfo);
    return v;
}

Place keep_place(const Validator *v, const Window *in, uint64_t offset)
{
    Place place = window_place(in, offset);
    place.subject.kernel = NULL;
    place = place_keep(v->scope, place);
    place.subject.kernel = in->subject.kernel;
    return place;
}

Place in_kernel(const Validator *v, const KernelRecord *kernel, Place place)
{
    place.subject = (Subject){symbol_at(v->setup.names, kernel->symbol)->name, kernel->allowed};
    return place;
}

static void check_params(Validator *v, const Window *in, const Function *function)
{
    const Prototype *prototype = &function->type->prototype;
    uint64_t bytes = 0, at = function->name_span.from;
    for (size_t i = 0; i < prototype->count; i++) {
        const VarDecl *decl = &prototype->params[i]->decl;
        if (decl->align && !keywords[decl->type].opaque)
            bytes = ((bytes + decl->align - 1) & ~(decl->align - 1)) + decl_size(decl);
        if (decl->pointee == KW_SHARED)
            note_fact(v, in, at, FACT_SHARED_POINTER, 0, NULL);
    }
    if (bytes > PARAM_BYTES_MAX)
        with_help(diagnose_at(in, RULE_INVALID_DECLARATION, at,
                              "the parameters take %" PRIu64 " bytes, and at most %d are allowed",
                              bytes, PARAM_BYTES_MAX),
                  "pass a pointer to the data instead");
    else if (bytes > 256)
        uses_note_feature(
            &v->uses, &syntaxes[bytes > 4352 ? SYNTAX_PARAMS_OVER_4352 : SYNTAX_PARAMS_OVER_256],
            in, at, NULL);
}

void validate_function(Validator *v, const Window *in, const CheckedHeader *header)
{
    const Function *function = header->function;
    uint64_t at = function->name_span.from;
    v->body.header = header;
    v->uses.target_cause = header->target_cause;
    validate_declared(v, in, at, function->symbol);
    if (!header->is_sound)
        tuning_check(in, function, header->tuning, v->limits);
    EACH (const Directive, directive, function->directives) {
        Keyword keyword = directive->setting.keyword;
        v->tuned |= directive->cause != NULL;
        if (keyword == KW_PRAGMA)
            validate_pragma(v, in, directive->span.from,
                            (PragmaUse){window_text(in, directive->text), IN_ENTRY_HEADER}, NULL);
        else
            uses_note_feature(&v->uses, &keywords[keyword].feature, in, directive->span.from,
                              directive->cause);
    }
    if (function->entry && function->defined)
        check_params(v, in, function);
    else if (function->entry)
        uses_note_feature(&v->uses, &syntaxes[SYNTAX_ENTRY_PROTOTYPE], in, at, NULL);
}

void validate_injected_header(Validator *v, Place place, Version version, const Target *target)
{
    const char *name =
        format(v->scope, "the %s module %s", target ? target->name : "injected", place.file);
    uses_add(&v->uses, (Use){USE_MODULE, str_of(name), .target = target, .version = version,
                             .cause = "\"inject\"", .place = place});
    release((char *)name);
}

static void on_prototype(Validator *v, const Event *event)
{
    validate_declared(v, event->in, event->span.from, event->function->symbol);
}

static void on_variable(Validator *v, const Event *event)
{
    v->has_constants |= event->variable->type->decl.space == KW_CONST;
    validate_declared(v, event->in, event->span.from, event->variable->symbol);
}

static void on_feature(Validator *v, const Event *event)
{
    uses_note_feature(&v->uses, event->feature, event->in, event->span.from, NULL);
    if (event->feature == &keywords[KW_SAMPLERREF].feature && !v->context.texmode_independent &&
        !v->fragment)
        with_help(diagnose_at(event->in, RULE_INVALID_DECLARATION, event->span.from,
                              ".samplerref needs texmode_independent"),
                  "add the option to .target");
}

static void on_unknown(Validator *v, const Event *event)
{
    size_t count = v->uses.map.len;
    uses_note(&v->uses, (Use){USE_UNKNOWN, *event->word}, event->in, event->span.from);
    if (v->uses.map.len > count)
        diagnose_at(event->in, RULE_NEWER_PTX, event->span.from,
                    "unknown directive '%.*s' is passed through", WORD_ARG(*event->word));
}

static void on_section(Validator *v, const Event *event)
{
    v->any_section = true;
    v->debug_info |= str_is(*event->word, ".debug_info");
    v->debug_abbrev |= str_is(*event->word, ".debug_abbrev");
}

static void on_loc(Validator *v, const Event *event)
{
    if (!v->loc_at.file && event->keyword == KW_LOC)
        v->loc_at = keep_place(v, event->in, event->span.from);
}

static void on_pragma(Validator *v, const Event *event)
{
    validate_pragma(v, event->in, event->span.from, *event->pragma, NULL);
}

void validate_event(Validator *v, const Event *event)
{
    static void (*const handlers[EVENT_COUNT])(Validator *, const Event *) = {
        [EVENT_TARGET] = validate_targets,
        [EVENT_PROTOTYPE] = on_prototype,
        [EVENT_BODY_END] = validate_body_end,
        [EVENT_VARIABLE] = on_variable,
        [EVENT_SECTION] = on_section,
        [EVENT_FILE] = validate_file,
        [EVENT_LOC] = on_loc,
        [EVENT_PRAGMA] = on_pragma,
        [EVENT_FEATURE] = on_feature,
        [EVENT_UNKNOWN] = on_unknown,
        [EVENT_TAGGED] = validate_tagged,
        [EVENT_CALL] = validate_call,
        [EVENT_LOOP] = validate_loop,
        [EVENT_UNDECLARED] = validate_undeclared,
    };
    if (handlers[event->kind])
        handlers[event->kind](v, event);
}

bool validator_has_option(const Validator *v, Option option)
{
    return v->options >> option & 1;
}

void validator_close(Validator *v)
{
    measure_shared(v);
}

void validate_end(Validator *v, const char *version_cause, bool whole)
{
    v->result.version_cause = version_cause;
    check_gates(v, check_hazards(v));
    check_registers(v);
    check_memory(v);
    validate_module_end(v, whole);
    if (whole)
        check_symbols(v);
    note_source_lines(v);
}
