#include "verify/ptxas_verdict.h"

#include "pipeline/index_lookup.h"
#include "tool/ptxas_message.h"

/* Of errors, and of warnings. Placing one reads the input again. */
enum { PLACED_MAX = 100 };

typedef struct {
    const Origins *origins;
    const Target *arch;
    Findings *findings;
    RuleSet found; /* the rules that had fired before ptxas ran */
} Verdict;

/* Messages for which ptxpost has a warning in its own words. */
static const struct {
    const char *phrase;
    Rule rule;
} twins[] = {
    {"Unresolved extern", RULE_UNRESOLVED_EXTERN},
    {"and .maxntid will be ignored", RULE_UNREACHABLE_BOUND},
    {"and .reqntid will be ignored", RULE_UNREACHABLE_BOUND},
    {"deprecated", RULE_DEPRECATED_FEATURE},
    {"without '.sync'", RULE_DEPRECATED_FEATURE},
    {"Rounding modifier required", RULE_DEPRECATED_FEATURE},
    {"will be ignored", RULE_IGNORED_DIRECTIVE},
    {"is ignored when", RULE_IGNORED_DIRECTIVE},
    {"to lower bound of", RULE_IGNORED_DIRECTIVE},
    {"Pragma '", RULE_UNKNOWN_PRAGMA},
    {"section not found", RULE_INCOMPLETE_DEBUG_INFO},
    {".address_size of 32", RULE_ADDRESS_SIZE_32},
    {"32-Bit", RULE_ADDRESS_SIZE_32},
    {"non-ASCII", RULE_NON_ASCII},
};

static Rule twin_of(Str text)
{
    for (size_t i = 0; i < COUNT(twins); i++)
        if (str_find(text, twins[i].phrase))
            return twins[i].rule;
    return RULE_PTXAS_WARNING;
}

/* A symbol that the message quotes, or the kernel in "... for entry k is out of range". */
static bool find_symbol(const Origins *origins, Str text, uint64_t *offset)
{
    for (Str rest = text, word; (word = ptxas_next_quoted(&rest)).len;)
        if (index_symbol_offset(origins->index, word, offset))
            return true;
    for (Str rest = text; rest.len;) {
        Str word = str_cut(&rest, ' '), after = rest, next = str_cut(&after, ' ');
        bool introduces = str_is(word, "entry") || str_is(word, "function");
        if (introduces && index_symbol_offset(origins->index, str_cut(&next, ','), offset))
            return true;
    }
    return false;
}

/* The first occurrence in `span` of the first word that the message quotes. */
static bool find_quoted(const Origins *origins, Str text, Span span, uint64_t *offset)
{
    const char *word = copy_str(origins->scope, ptxas_next_quoted(&text));
    Str within = {origins->text.ptr + span.from, span.to - span.from};
    const char *found = *word ? str_find(within, word) : NULL;
    if (found)
        *offset = (uint64_t)(found - origins->text.ptr);
    return found != NULL;
}

/* Returns where the caret goes, and in `*extent` the text that the message may be about. */
static uint64_t locate(const Origins *origins, const PtxasMessage *message, Span *extent)
{
    uint64_t offset = 0;
    if (message->line) {
        Span line = origins_line(origins, message->line);
        *extent = origins_statement(origins, line);
        return find_quoted(origins, message->text, line, &offset) ? offset : line.from;
    }
    if (!find_symbol(origins, message->text, &offset))
        find_quoted(origins, message->text, (Span){0, origins->text.len}, &offset);
    *extent = (Span){offset, offset + 1};
    return offset;
}

static void raise_to_error(Findings *findings, Finding *finding)
{
    finding->provisional = false;
    finding->error = true;
    findings->warnings--;
    findings->errors++;
}

void verdict_withhold(Findings *findings)
{
    EACH (Finding, finding, findings->list)
        if (finding->provisional)
            raise_to_error(findings, finding);
}

/* Adds ptxas's words to the note, unless the finding has them. */
static void add_words(Finding *finding, Str text)
{
    const char *words = format(finding->scope, "ptxas: %.*s", STR_ARG(text));
    if (strcmp(finding->message, words) == 0 || (finding->note && strstr(finding->note, words)))
        return;
    if (finding->note)
        with_note(finding, "%s; %s", finding->note, words);
    else
        with_note(finding, "%s", words);
}

static bool is_between(const Place *place, const Place *first, const Place *last)
{
    return strcmp(place->file, first->file) == 0 && place->line >= first->line &&
           place->line <= last->line;
}

/* An error in the statement that ptxas refuses, or the warning that foretold the refusal. */
static Finding *same_mistake(const Verdict *verdict, const PtxasMessage *message, Span extent)
{
    Rule twin = twin_of(message->text);
    Place first = origins_place(verdict->origins, extent.from);
    Place last = origins_place(verdict->origins, extent.to - (extent.to > extent.from));
    EACH (Finding, finding, verdict->findings->list) {
        bool is_error =
            finding->provisional || (finding->error && finding->rule != RULE_POLICY_DRIFT);
        bool is_twin = twin != RULE_PTXAS_WARNING && finding->rule == twin;
        if (is_twin && !message->line)
            return finding;
        if ((is_error || is_twin) && is_between(&finding->place, &first, &last))
            return finding;
    }
    return NULL;
}

static void add_finding(const Verdict *verdict, Rule rule, Place place, Str text)
{
    Finding *finding = diagnose(verdict->findings, rule, place, "ptxas: %.*s", STR_ARG(text));
    if (verdict->arch != verdict->origins->module->target)
        with_note(finding, "assembled for %s", verdict->arch->name);
}

static void add_error(const Verdict *verdict, const PtxasMessage *message)
{
    Span extent;
    uint64_t offset = locate(verdict->origins, message, &extent);
    Finding *known = same_mistake(verdict, message, extent);
    if (known && !known->error)
        raise_to_error(verdict->findings, known);
    if (known)
        add_words(known, message->text);
    else
        add_finding(verdict, RULE_PTXAS_ERROR, origins_place(verdict->origins, offset),
                    message->text);
}

static void add_warning(const Verdict *verdict, const PtxasMessage *message, Rule twin)
{
    Span extent;
    Place place = origins_place(verdict->origins, locate(verdict->origins, message, &extent));
    if (findings_want(verdict->findings, twin, &place.subject))
        add_finding(verdict, twin == RULE_UNRESOLVED_EXTERN ? twin : RULE_PTXAS_WARNING, place,
                    message->text);
}

static void add_messages(const Verdict *verdict, PtxasMessages messages)
{
    size_t errors = 0, warnings = 0;
    EACH (const PtxasMessage, message, messages) {
        Rule twin = twin_of(message->text);
        if (message->error && errors++ < PLACED_MAX)
            add_error(verdict, message);
        else if (!message->error && !ruleset_has(verdict->found, twin) && warnings++ < PLACED_MAX)
            add_warning(verdict, message, twin);
    }
}

/* `line` less its marker, if it ends in one: #line N "FILE", or # N "FILE" FLAGS. */
static Str before_line_marker(Str line)
{
    Str rest = line, before = str_cut(&rest, '#');
    rest = str_trim(rest);
    if (str_starts(rest, "line"))
        rest = str_trim(str_after(rest, strlen("line")));
    bool marker = rest.len && is_digit(rest.ptr[0]) && count_byte(rest, '"') >= 2;
    return marker && !str_find(rest, "*/") ? before : line;
}

/* The path of a copy whose lines ptxas numbers as they stand; NULL if there are no markers. */
static const char *without_line_markers(Scope *scope, Str text)
{
    if (!str_find(text, "#"))
        return NULL;
    Output *copy = output_into(scope, temp_file(scope, ".ptx"));
    Writer out = output_writer(copy);
    bool found = false;
    while (text.len) {
        Str line = str_cut(&text, '\n'), kept = before_line_marker(line);
        found |= kept.len < line.len;
        out.write(out.context, kept);
        out.write(out.context, STR("\n"));
    }
    return found ? output_finish(copy)->path : NULL;
}

static bool has_error(PtxasMessages messages)
{
    EACH (const PtxasMessage, message, messages)
        if (message->error)
            return true;
    return false;
}

/* All that the user must hear of an assembly. */
static PtxasMessages messages_of(Scope *scope, Assembly assembly)
{
    PtxasMessages messages = ptxas_messages(scope, assembly.output);
    if (!assembly.accepted && !has_error(messages)) {
        Str reason = ptxas_first_error(scope, assembly.output);
        PUSH(scope, messages) = (PtxasMessage){true, .text = reason};
    }
    if (!assembly.needs_linking.len)
        return messages;
    Str reason = assembly.needs_linking;
    reason.len -= str_ends(reason, ".");
    Str text =
        str_of(format(scope, "%.*s; the module was verified with -c, as one that will be linked",
                      STR_ARG(reason)));
    PUSH(scope, messages) = (PtxasMessage){false, .text = text};
    return messages;
}

static RuleSet rules_found(const Findings *findings)
{
    RuleSet found = {0};
    EACH (const Finding, finding, findings->list)
        if (finding->rule != RULE_PTXAS_WARNING)
            ruleset_add(&found, finding->rule);
    return found;
}

void verdict_add(Scope *scope, const Ptxas *ptxas, const Rewritten *module, const Target *arch,
                 Assembly assembly, Findings *findings)
{
    Scope *working = scope_child(scope);
    PtxasMessages messages = messages_of(working, assembly);
    if (messages.len) {
        Verdict verdict = {origins_new(working, module), arch, findings, rules_found(findings)};
        const char *copy = without_line_markers(working, verdict.origins->text);
        if (copy) {
            PtxasMessages again =
                messages_of(working, ptxas_assemble(working, ptxas, copy, arch, false));
            messages = has_error(again) == has_error(messages) ? again : messages;
        }
        add_messages(&verdict, messages);
    }
    release(working);
}
