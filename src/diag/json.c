/* Findings for programs: JSON, and SARIF 2.1.0 as GitHub code scanning takes it. */
#include "diag/style.h"

#include "base/escape.h"

#include <inttypes.h>

static void begin_json(Printer *printer)
{
    buf_puts(&printer->out, "{\"version\": 1, \"findings\": [");
}

static void put_json(Printer *printer, const Finding *finding, size_t more)
{
    Buf *out = &printer->out;
    buf_puts(out, printer->printed ? ",\n" : "\n");
    escape_json_field(out, "  {\"rule\": ", rules[finding->rule].name);
    escape_json_field(out, ", \"severity\": ", finding->error ? "error" : "warning");
    escape_json_field(out, ", \"file\": ", finding->place.file);
    buf_printf(out, ", \"line\": %" PRIu64 ", \"column\": %" PRIu64, finding->place.line,
               finding->place.column);
    escape_json_field(out, ", \"kernel\": ", finding->kernel);
    Finding unnamed = *finding;
    unnamed.kernel = NULL;
    buf_puts(out, ", \"message\": ");
    escape_json(out, finding_sentence(printer, &unnamed, more));
    escape_json_field(out, ", \"help\": ", finding->help);
    buf_char(out, '}');
}

const Style json_style = {.begin = begin_json, .finding = put_json, .end = "\n]}\n"};

/* In SARIF's messages a lone brace marks a placeholder. */
static void put_message(Buf *out, const char *prefix, Str text)
{
    Buf doubled = {.scope = out->scope};
    for (size_t i = 0; i < text.len; i++)
        buf_repeat(&doubled, text.ptr[i], text.ptr[i] == '{' || text.ptr[i] == '}' ? 2 : 1);
    buf_printf(out, "%s{\"text\": ", prefix);
    escape_json(out, buf_str(&doubled));
    buf_char(out, '}');
    release(doubled.ptr);
}

static void begin_sarif(Printer *printer)
{
    Buf *out = &printer->out;
    buf_puts(out, "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
                  "\"version\": \"2.1.0\", \"runs\": [{\n"
                  "\"tool\": {\"driver\": {\"name\": \"ptxpost\", \"version\": \"" VERSION
                  "\", \"rules\": [");
    for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++) {
        escape_json_field(out, rule == rules ? "\n  {\"id\": " : ",\n  {\"id\": ", rule->name);
        put_message(out, ", \"shortDescription\": ", str_of(rule->summary));
        put_message(out, ", \"fullDescription\": ", str_of(rule->meaning));
        put_message(out, ", \"help\": ", str_of(rule->fix));
        buf_printf(out, ", \"defaultConfiguration\": {\"enabled\": %s, \"level\": \"%s\"}}",
                   rule->level == LEVEL_OFF ? "false" : "true",
                   rule->level >= LEVEL_ERROR ? "error" : "warning");
    }
    buf_puts(out, "\n]}},\n\"columnKind\": \"unicodeCodePoints\", \"results\": [");
}

static void put_result(Printer *printer, const Finding *finding, size_t more)
{
    Buf *out = &printer->out;
    const Place *place = &finding->place;
    buf_printf(out, "%s\n  {\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\"",
               printer->printed ? "," : "", rules[finding->rule].name, (int)finding->rule,
               finding->error ? "error" : "warning");
    finding_sentence(printer, finding, more);
    buf_printf(&printer->scratch, "\nhelp: %s", finding->help);
    put_message(out, ", \"message\": ", buf_str(&printer->scratch));
    buf_puts(out, ", \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"");
    Str file = str_of(place->file);
    if (str_starts(file, "/"))
        buf_puts(out, "file://");
    escape_uri(out, str_starts(file, "./") ? str_after(file, 2) : file);
    buf_printf(out,
               "\"}, \"region\": {\"startLine\": %" PRIu64 ", \"startColumn\": %" PRIu64
               ", \"endLine\": %" PRIu64 ", \"endColumn\": %" PRIu64 "}}}]}",
               place->line, place->column, place->line, place->column + place_width(place));
}

const Style sarif_style = {.begin = begin_sarif, .finding = put_result, .end = "\n]}]}\n"};
