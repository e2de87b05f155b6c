/* The module header, and what it asks of the rest of the module. */
#include "validate/state.h"

#include <inttypes.h>

static void check_version(const Validator *v, const Event *event)
{
    Version version = v->result.version;
    uint64_t at = event->header->version_span.from;
    if (version > version_latest())
        diagnose_at(event->in, RULE_NEWER_PTX, at,
                    "PTX %u.%u is newer than %u.%u, the last that ptxpost knows",
                    VERSION_ARG(version), VERSION_ARG(version_latest()));
    else if (version && !version_exists(version))
        with_help(diagnose_at(event->in, RULE_MODULE_HEADER, at, "there is no PTX version %u.%u",
                              VERSION_ARG(version)),
                  "the next one is %u.%u", VERSION_ARG(version_round_up(version)));
}

void validate_header(Validator *v, const Event *event, ModuleTarget result)
{
    const Header *header = event->header;
    v->input = (ModuleTarget){.version = header->version, .target = header->target};
    v->result = result;
    v->uses.target = result.target;
    if (!v->setup.archs.len && result.target)
        PUSH(v->scope, v->limits) = result.target;
    check_version(v, event);
    if (header->words.len && header->words.at[0].option != OPTION_COUNT)
        with_help(diagnose_at(event->in, RULE_MODULE_HEADER, header->words.at[0].span.from,
                              "an option before the architecture"),
                  "put the architecture first, as in '.target sm_80, debug'");
    validate_targets(v, event);
    v->fragment = header->absent;
    v->by_llvm = header->by_llvm;
    v->declares_64_bits = header->address_size == 64;
    v->warned_of_32_bits = header->address_size == 32;
    v->context.version = result.version ? result.version : version_latest();
    v->context.sm = result.target ? result.target->sm : 0;
    v->context.address_size = v->declares_64_bits || header->absent ? 64 : 32;
    v->watched_hazards = hazards_to_watch(v);
    if (header->absent)
        diagnose_at(
            event->in, RULE_FRAGMENT, event->span.from,
            "there is no .version or .target, so this is checked as a fragment for injection");
}

static void check_unknown(Validator *v, const Event *event, const TargetWord *word)
{
    Str name = window_text(event->in, word->span);
    uint64_t at = word->span.from;
    if (is_newer_ptx(v)) {
        diagnose_at(event->in, RULE_NEWER_PTX, at, "unknown target '%.*s' is passed through",
                    WORD_ARG(name));
        uses_note(&v->uses, (Use){.kind = USE_UNKNOWN, .name = name}, event->in, at);
        return;
    }
    Nearest nearest = {.word = name};
    for (Option option = 0; option < OPTION_COUNT; option++)
        nearest_offer(&nearest, target_options[option].name);
    const char *best = nearest.best ? nearest.best : target_nearest(name);
    Finding *finding =
        diagnose_at(event->in, RULE_MODULE_HEADER, at, "unknown target '%.*s'", WORD_ARG(name));
    if (best)
        with_help(finding, "did you mean %s?", best);
    else
        with_help(finding, "name an architecture such as sm_80");
}

static void check_option(Validator *v, const Event *event, const TargetWord *word,
                         const Target *target)
{
    const unsigned texmodes = 1U << OPTION_TEXMODE_UNIFIED | 1U << OPTION_TEXMODE_INDEPENDENT;
    const Feature *option = &target_options[word->option];
    uint64_t at = word->span.from;
    bool mixed_before = (v->options & texmodes) == texmodes;
    v->options |= 1U << word->option;
    v->context.texmode_independent |= word->option == OPTION_TEXMODE_INDEPENDENT;
    if (module_target_drops(&v->result, word->option))
        return;
    uses_note(&v->uses, (Use){.kind = USE_FEATURE, .feature = option}, event->in, at);
    if (word->option == OPTION_DEBUG)
        v->debug_at = keep_place(v, event->in, at);
    if (target && !option_fits(word->option, target))
        with_help(diagnose_at(event->in, RULE_MODULE_HEADER, at, "%s is not allowed with %s",
                              option->name, target->name),
                  "remove the option; a policy that sets \"target\" does that");
    if (!mixed_before && (v->options & texmodes) == texmodes)
        with_help(
            diagnose_at(event->in, RULE_MODULE_HEADER, at, "a module has only one texturing mode"),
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
        uses_note(&v->uses, use, event->in, word->span.from);
        place_release(&v->target_at);
        v->target_at = keep_place(v, event->in, word->span.from);
        v->last_target = target;
    }
    if (event->kind == EVENT_TARGET)
        v->uses.pinned = v->last_target;
}

static Digest file_key(uint64_t number)
{
    return digest_of_numbers(number, 0);
}

void validate_file(Validator *v, const Event *event)
{
    const SourceFile *file = event->file;
    bool added;
    const char **name = map_add(&v->files, file_key(file->number), &added);
    if (added)
        *name = copy_str(v->scope,
                         window_text(event->in, (Span){file->name.from + 1, file->name.to - 1}));
    else
        with_help(diagnose_at(event->in, RULE_REDEFINITION, event->span.from,
                              "file number %" PRIu64 " is used twice", file->number),
                  "give each .file its own number");
}

void note_source_lines(const Validator *v)
{
    EACH (Finding, finding, v->setup.findings->list) {
        SourceLine source = finding->place.source_line;
        const char *const *file = source.line ? map_find(&v->files, file_key(source.file)) : NULL;
        if (file && *file)
            with_note(finding, "%s%sthe source is %.300s:%u", finding->note ? finding->note : "",
                      finding->note ? "; " : "", *file, source.line);
    }
}

/* llc writes the option whenever there is debug information, also for optimised code. */
static void check_debug_option(const Validator *v)
{
    if (v->debug_at.file && (v->by_llvm || v->tuned))
        diagnose(v->setup.findings, RULE_DEBUG_TARGET, v->debug_at,
                 "the debug option switches off ptxas's optimiser");
}

static void check_debug_info(const Validator *v)
{
    if (v->debug_at.file && !v->any_section)
        diagnose(v->setup.findings, RULE_MISSING_DEBUG_INFO, v->debug_at,
                 "the debug option, but no debug sections");
    else if (v->debug_at.file && !(v->debug_info && v->debug_abbrev))
        diagnose(v->setup.findings, RULE_INCOMPLETE_DEBUG_INFO, v->debug_at,
                 "the debug option, but no %s section",
                 v->debug_info ? ".debug_abbrev" : ".debug_info");
    if (v->loc_at.file && !v->files.len)
        diagnose(v->setup.findings, RULE_INCOMPLETE_DEBUG_INFO, v->loc_at, ".loc, but no .file");
}

static bool takes_32_bit_addresses(const Target *target)
{
    return target->sm < 90;
}

/* A module that some ptxas took must not be moved to where none does. */
static void check_address_size(const Validator *v)
{
    const Target *from = v->input.target, *to = v->result.target;
    bool has_32_bits = v->warned_of_32_bits && !v->declares_64_bits;
    if (has_32_bits && from && takes_32_bit_addresses(from) && !takes_32_bit_addresses(to))
        with_help(with_cause(diagnose(v->setup.findings, RULE_NEEDS_TARGET, v->target_at,
                                      "32-bit addresses are not available on %s", to->name),
                             v->result.target_cause),
                  "%s", rules[RULE_ADDRESS_SIZE_32].fix);
}

void validate_module_end(Validator *v, bool whole)
{
    /* ptxas compares only the last .target of the file with -arch. */
    EACH (const Target *, arch, v->setup.archs)
        if (v->last_target && !target_runs_on(v->last_target, *arch))
            with_cause(diagnose(v->setup.findings, RULE_ARCH_MISMATCH, v->target_at,
                                "a module for %s does not compile for %s", v->last_target->name,
                                (*arch)->name),
                       v->result.target_cause);
    check_address_size(v);
    check_debug_option(v);
    if (whole && !v->fragment)
        check_debug_info(v);
}
