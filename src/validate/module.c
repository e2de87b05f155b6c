/* The module header, and what it asks of the rest of the module. */
#include "validate/validator.h"

static void check_version(const Validator *v, const Event *event)
{
    Version version = v->result.version;
    uint64_t at = event->header->version_span.from;
    if (version > version_latest())
        DIAGNOSE_AT(event->in, RULE_NEWER_PTX, at,
                    "PTX %u.%u is newer than %u.%u, the last that ptxpost knows",
                    VERSION_ARG(version), VERSION_ARG(version_latest()));
    else if (version && !version_exists(version))
        with_help(DIAGNOSE_AT(event->in, RULE_MODULE_HEADER, at, "there is no PTX version %u.%u",
                              VERSION_ARG(version)),
                  "the next one is %u.%u", VERSION_ARG(version_round_up(version)));
}

void validate_header(Validator *v, const Event *event, ModuleTarget result)
{
    const Header *header = event->header;
    v->input = (ModuleTarget){.version = header->version, .target = header->target};
    v->result = result;
    v->uses.target = result.target;
    if (!v->archs.len && result.target)
        PUSH(v->scope, v->limits) = result.target;
    check_version(v, event);
    if (header->words.len && header->words.at[0].option != OPTION_COUNT)
        with_help(DIAGNOSE_AT(event->in, RULE_MODULE_HEADER, header->words.at[0].span.from,
                              "an option before the architecture"),
                  "put the architecture first, as in '.target sm_80, debug'");
    validate_targets(v, event);
}

static void check_unknown(Validator *v, const Event *event, const TargetWord *word)
{
    Str name = window_text(event->in, word->span);
    uint64_t at = word->span.from;
    if (v->input.version > version_latest()) {
        DIAGNOSE_AT(event->in, RULE_NEWER_PTX, at, "unknown target '%.*s' is passed through",
                    WORD_ARG(name));
        uses_note_at(&v->uses, (Use){.kind = USE_UNKNOWN, .name = name}, event->in, at);
        return;
    }
    Nearest nearest = {.word = name};
    for (Option option = 0; option < OPTION_COUNT; option++)
        nearest_offer(&nearest, target_options[option].name);
    const char *best = nearest.best ? nearest.best : target_nearest(name);
    with_help(
        DIAGNOSE_AT(event->in, RULE_MODULE_HEADER, at, "unknown target '%.*s'", WORD_ARG(name)),
        best ? "did you mean %s?" : "name an architecture such as sm_80", best);
}

static void check_option(Validator *v, const Event *event, const TargetWord *word,
                         const Target *target)
{
    const unsigned texmodes = 1U << OPTION_TEXMODE_UNIFIED | 1U << OPTION_TEXMODE_INDEPENDENT;
    const Feature *option = &target_options[word->option];
    uint64_t at = word->span.from;
    bool mixed_before = (v->options & texmodes) == texmodes;
    v->options |= 1U << word->option;
    if (module_target_drops(&v->result, word->option))
        return;
    uses_note_at(&v->uses, (Use){.kind = USE_FEATURE, .feature = option}, event->in, at);
    if (word->option == OPTION_DEBUG)
        v->debug_at = window_keep_place(event->in, at, v->scope);
    if (target && !option_fits(word->option, target))
        with_help(DIAGNOSE_AT(event->in, RULE_MODULE_HEADER, at, "%s is not allowed with %s",
                              option->name, target->name),
                  "remove the option; a policy that sets \"target\" does that");
    if (!mixed_before && (v->options & texmodes) == texmodes)
        with_help(
            DIAGNOSE_AT(event->in, RULE_MODULE_HEADER, at, "a module has only one texturing mode"),
            "keep one of the two");
}

void validate_targets(Validator *v, const Event *event)
{
    EACH (const TargetWord, word, event->header->words) {
        if (word->option != OPTION_COUNT) {
            check_option(v, event, word, v->last_target);
            continue;
        }
        const Target *target =
            v->result.target_cause && word->architecture ? v->result.target : word->target;
        if (!target) {
            check_unknown(v, event, word);
            continue;
        }
        Use use = {.kind = USE_TARGET, .name = str_of(target->name), .target = target};
        uses_note_at(&v->uses, use, event->in, word->span.from);
        release((char *)v->target_at.before.ptr);
        v->target_at = window_keep_place(event->in, word->span.from, v->scope);
        v->last_target = target;
    }
    if (event->kind == EVENT_TARGET)
        v->uses.pinned = v->last_target;
}

static void check_debug_info(const Validator *v)
{
    if (v->debug_at.file && !v->any_section)
        diagnose(v->findings, RULE_MISSING_DEBUG_INFO, v->debug_at,
                 "the debug option, but no debug sections");
    else if (v->debug_at.file && !(v->debug_info && v->debug_abbrev))
        diagnose(v->findings, RULE_INCOMPLETE_DEBUG_INFO, v->debug_at,
                 "the debug option, but no %s section",
                 v->debug_info ? ".debug_abbrev" : ".debug_info");
    if (v->loc_at.file && !v->files.len)
        diagnose(v->findings, RULE_INCOMPLETE_DEBUG_INFO, v->loc_at, ".loc, but no .file");
}

void validate_module_end(Validator *v, bool whole)
{
    /* ptxas compares only the last .target of the file with -arch. */
    EACH (const Target *, arch, v->archs)
        if (v->last_target && !target_runs_on(v->last_target, *arch))
            with_cause(diagnose(v->findings, RULE_ARCH_MISMATCH, v->target_at,
                                "a module for %s does not compile for %s", v->last_target->name,
                                (*arch)->name),
                       v->result.target_cause);
    if (whole)
        check_debug_info(v);
}
