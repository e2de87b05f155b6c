#include "validate/validator.h"

#include "validate/hazard.h"

#include <inttypes.h>

enum { PARAM_BYTES_MAX = 32764 };

Validator *validator_new(Scope *scope, Findings *findings, Archs archs)
{
    Validator *v = alloc(scope, sizeof *v);
    *v = (Validator){.scope = scope,
                     .findings = findings,
                     .archs = archs,
                     .limits = archs,
                     .uses = {.map = MAP(scope, Use), .findings = findings},
                     .symbols = MAP(scope, Symbol),
                     .files = MAP(scope, char),
                     .unknown_pragmas = MAP(scope, char)};
    return v;
}

/* Every kernel has the same few features, so the last ones noted are remembered. */
static void note_feature(Validator *v, const Window *in, uint64_t at, const Feature *feature,
                         const char *cause)
{
    const Feature **recent = &v->recent[cause || v->uses.cause]
                                       [(uintptr_t)feature / sizeof *feature % COUNT(v->recent[0])];
    bool ordinary = ruleset_is_empty(in->subject.allowed) && !v->uses.pinned;
    if (ordinary && *recent == feature)
        return;
    uses_note_at(&v->uses, (Use){.kind = USE_FEATURE, .feature = feature, .cause = cause}, in, at);
    if (ordinary)
        *recent = feature;
}

static void check_param_size(Validator *v, const Window *in, const Function *function)
{
    uint64_t bytes = 0, at = function->name_span.from;
    EACH (const VarDecl, decl, function->params)
        if (decl->align && !keywords[decl->type].opaque)
            bytes = ((bytes + decl->align - 1) & ~(decl->align - 1)) + decl_size(decl);
    if (bytes > PARAM_BYTES_MAX)
        with_help(DIAGNOSE_AT(in, RULE_INVALID_DECLARATION, at,
                              "the parameters take %" PRIu64 " bytes, and at most %d are allowed",
                              bytes, PARAM_BYTES_MAX),
                  "pass a pointer to the data instead");
    else if (bytes > 256)
        note_feature(v, in, at,
                     &syntaxes[bytes > 4352 ? SYNTAX_PARAMS_OVER_4352 : SYNTAX_PARAMS_OVER_256],
                     NULL);
}

static void begin_body(Validator *v, const Function *function, const Tuning *tuning,
                       const Symbol *symbol)
{
    Body *body = &v->body;
    body->symbol = map_number(&v->symbols, symbol) + 1;
    body->entry = function->entry && v->limits.len;
    if (!body->entry)
        return;
    body->cap = cap_of(tuning, &v->limits.at[0]->chip);
    body->fixed_registers = tuning->of[KW_MAXNREG].keyword || body->cap.blocks_honoured;
    body->cap_cause = body->cap.registers < REGISTERS_MAX ? tuning_cap_cause(function) : NULL;
}

void validate_function(Validator *v, const Window *in, const Function *function,
                       const Tuning *tuning)
{
    Symbol *symbol = symbols_add_function(&v->symbols, in, function);
    tuning_check(in, function, tuning, v->limits);
    EACH (const Directive, directive, function->directives) {
        Keyword keyword = directive->setting.keyword;
        if (keyword == KW_PRAGMA)
            validate_pragma(v, in, directive->span.from, window_text(in, directive->text),
                            IN_ENTRY_HEADER, NULL);
        else
            note_feature(v, in, directive->span.from, &keywords[keyword].feature, directive->cause);
    }
    if (function->entry && function->defined)
        check_param_size(v, in, function);
    else if (function->entry)
        note_feature(v, in, function->name_span.from, &syntaxes[SYNTAX_ENTRY_PROTOTYPE], NULL);
    EACH (const VarDecl, decl, function->params)
        symbol->dynamic_shared |= decl->pointee == KW_SHARED;
    if (function->defined)
        begin_body(v, function, tuning, symbol);
}

static void on_variable(Validator *v, const Event *event)
{
    const VarDecl *decl = event->decl;
    symbols_add_variable(&v->symbols, event);
    v->dynamic_shared |= decl->linkage == KW_EXTERN && decl->space == KW_SHARED;
}

static void on_feature(Validator *v, const Event *event)
{
    note_feature(v, event->in, event->span.from, event->feature, NULL);
    if (event->feature == &keywords[KW_SAMPLERREF].feature &&
        !(v->options & 1U << OPTION_TEXMODE_INDEPENDENT))
        with_help(DIAGNOSE_AT(event->in, RULE_INVALID_DECLARATION, event->span.from,
                              ".samplerref needs texmode_independent"),
                  "add the option to .target");
}

/* The parser cannot tell a special register from any other long % name. */
static void on_form(Validator *v, const Event *event)
{
    if (event->text.ptr[0] != '%' || instruction_need(event->text, &targets[0]).known ||
        v->input.version > version_latest())
        uses_note_at(&v->uses, (Use){.kind = USE_FORM, .name = event->text}, event->in,
                     event->span.from);
}

static void on_unknown(Validator *v, const Event *event)
{
    size_t count = v->uses.map.len;
    uses_note_at(&v->uses, (Use){.kind = USE_UNKNOWN, .name = event->text}, event->in,
                 event->span.from);
    if (v->uses.map.len > count)
        DIAGNOSE_AT(event->in, RULE_NEWER_PTX, event->span.from,
                    "unknown directive '%.*s' is passed through", WORD_ARG(event->text));
}

static void on_file(Validator *v, const Event *event)
{
    bool added;
    map_add(&v->files, digest_with((Digest){1, 1}, event->number), &added);
    if (!added)
        with_help(DIAGNOSE_AT(event->in, RULE_REDEFINITION, event->span.from,
                              "file number %" PRIu64 " is used twice", event->number),
                  "give each .file its own number");
}

static void on_section(Validator *v, const Event *event)
{
    v->any_section = true;
    v->debug_info |= str_is(event->text, ".debug_info");
    v->debug_abbrev |= str_is(event->text, ".debug_abbrev");
}

static void on_loc(Validator *v, const Event *event)
{
    if (!v->loc_at.file && event->number == KW_LOC)
        v->loc_at = window_keep_place(event->in, event->span.from, v->scope);
}

static void on_pragma(Validator *v, const Event *event)
{
    validate_pragma(v, event->in, event->span.from, event->text, (Where)event->number, NULL);
}

static void on_alias(Validator *v, const Event *event)
{
    v->alias = symbols_add_alias(&v->symbols, event);
}

static void on_aliasee(Validator *v, const Event *event)
{
    if (v->alias)
        symbols_check_aliasee(&v->symbols, v->alias, event);
}

/* A prototype inside a body declares a name of the module. */
static void on_prototype(Validator *v, const Event *event)
{
    const Symbol *symbol = symbols_find(&v->symbols, event->text);
    if (symbol && symbol != current_symbol(v))
        symbols_check_prototype(symbol, event);
}

static void on_body_end(Validator *v, const Event *event)
{
    (void)event;
    validate_body_end(v);
}

void validate_event(Validator *v, const Event *event)
{
    static void (*const handlers[EVENT_COUNT])(Validator *, const Event *) = {
        [EVENT_TARGET] = validate_targets,
        [EVENT_BODY_END] = on_body_end,
        [EVENT_VARIABLE] = on_variable,
        [EVENT_PROTOTYPE] = on_prototype,
        [EVENT_ALIAS] = on_alias,
        [EVENT_ALIASEE] = on_aliasee,
        [EVENT_SECTION] = on_section,
        [EVENT_FILE] = on_file,
        [EVENT_LOC] = on_loc,
        [EVENT_PRAGMA] = on_pragma,
        [EVENT_FEATURE] = on_feature,
        [EVENT_FORM] = on_form,
        [EVENT_UNKNOWN] = on_unknown,
        [EVENT_CALL] = validate_call,
        [EVENT_SETMAXNREG] = validate_setmaxnreg,
        [EVENT_REFERENCE] = validate_reference,
    };
    if (handlers[event->kind])
        handlers[event->kind](v, event);
}

/* Every target from sm_50 on, and every version that has one, allows all that names could show. */
bool validator_wants_names(const Validator *v)
{
    const Target *input = v->input.target, *result = v->result.target;
    return (v->dynamic_shared && v->static_shared) || (result && result->sm < 50) ||
           (input && input->sm < 50);
}

Floor validator_floor(const Validator *v, const ModuleTarget *heading)
{
    Floor floor = uses_floor(&v->uses, heading, v->input.version);
    if (floor.all < syntaxes[SYNTAX_KERNEL_ADDRESS].since)
        floor.all = version_max(floor.all, hazards_floor(&v->uses, v->input.version));
    return floor;
}

void validate_end(Validator *v, bool whole, bool verified)
{
    uses_check(&v->uses, &v->input, &v->result, verified);
    hazards_check(&v->uses, &v->input, &v->result, v->archs,
                  v->options & 1U << OPTION_MAP_F64_TO_F32);
    validate_module_end(v, whole);
    if (whole)
        symbols_check(&v->symbols, v->findings);
}
