/* Findings for programs: JSON, and SARIF 2.1.0 as GitHub code scanning takes it. */
#include "diag/style.h"

#include "base/escape.h"

static void put_place_number(JsonWriter *json, const char *key, uint64_t number)
{
    if (number)
        json_uint(json, key, number);
    else
        json_null(json, key);
}

void finding_json(JsonWriter *json, const Finding *finding)
{
    json_object(json, NULL);
    json_string(json, "rule", rules[finding->rule].name);
    json_string(json, "severity", finding->error ? "error" : "warning");
    json_string(json, "file", finding->place.file);
    put_place_number(json, "line", finding->place.line);
    put_place_number(json, "column", finding->place.column);
    json_string(json, "kernel", finding->place.subject.kernel);
    Buf message = {.scope = json->out->scope};
    finding_put_message(&message, finding);
    json_str(json, "message", buf_str(&message));
    release(message.ptr);
    json_string(json, "help", finding->help);
    if (finding->note)
        json_string(json, "note", finding->note);
    json_end_object(json);
}

static JsonWriter begin_document(Printer *printer)
{
    JsonWriter json = {&printer->out};
    json_object(&json, NULL);
    return json;
}

/* The writer for the next line of the list of findings. */
static JsonWriter next_finding(Printer *printer)
{
    JsonWriter json = {&printer->out, printer->printed > 0};
    json_next_line(&json, 2);
    return json;
}

static void begin_json(Printer *printer)
{
    JsonWriter json = begin_document(printer);
    json_uint(&json, "version", 1);
    json_array(&json, "findings");
}

static void put_json(Printer *printer, const Finding *finding, size_t more)
{
    (void)more;
    JsonWriter json = next_finding(printer);
    finding_json(&json, finding);
}

/* Closes `depth` lists, each of which ends its object. */
static void end_document(Printer *printer, unsigned depth)
{
    JsonWriter json = {&printer->out};
    json_last_line(&json, 0);
    while (depth--) {
        json_end_array(&json);
        json_end_object(&json);
    }
    json_last_line(&json, 0);
}

static void end_json(Printer *printer)
{
    JsonWriter json = {&printer->out};
    if (printer->stream == stderr) {
        json_last_line(&json, 0);
        json_end_array(&json);
        json_array(&json, "messages");
    }
    EACH (const char *, message, printer->messages) {
        json_next_line(&json, 2);
        json_string(&json, NULL, *message);
    }
    end_document(printer, 1);
}

const Style json_style = {.begin = begin_json, .finding = put_json, .end = end_json};

/* In SARIF's messages a lone brace marks a placeholder. */
static void put_message(JsonWriter *json, const char *key, Str text)
{
    Buf doubled = {.scope = json->out->scope};
    for (size_t i = 0; i < text.len; i++)
        buf_repeat(&doubled, text.ptr[i], text.ptr[i] == '{' || text.ptr[i] == '}' ? 2 : 1);
    json_object(json, key);
    json_str(json, "text", buf_str(&doubled));
    json_end_object(json);
    release(doubled.ptr);
}

static void put_rule(JsonWriter *json, const RuleInfo *rule)
{
    json_object(json, NULL);
    json_string(json, "id", rule->name);
    put_message(json, "shortDescription", str_of(rule->summary));
    put_message(json, "fullDescription", str_of(rule->meaning));
    put_message(json, "help", str_of(rule->fix));
    json_object(json, "defaultConfiguration");
    json_bool(json, "enabled", rule->level != LEVEL_OFF);
    json_string(json, "level", rule->level >= LEVEL_ERROR ? "error" : "warning");
    json_end_object(json);
    json_end_object(json);
}

static void put_tool(JsonWriter *json)
{
    json_object(json, "tool");
    json_object(json, "driver");
    json_string(json, "name", "ptxpost");
    json_string(json, "version", VERSION);
    json_array(json, "rules");
    for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++) {
        json_next_line(json, 2);
        put_rule(json, rule);
    }
    json_last_line(json, 0);
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

static void begin_sarif(Printer *printer)
{
    JsonWriter json = begin_document(printer);
    json_string(&json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_string(&json, "version", "2.1.0");
    json_array(&json, "runs");
    json_object(&json, NULL);
    json_next_line(&json, 0);
    put_tool(&json);
    json_next_line(&json, 0);
    json_string(&json, "columnKind", "unicodeCodePoints");
    json_array(&json, "results");
}

static void put_artifact(JsonWriter *json, Str file, Buf *uri)
{
    uri->len = 0;
    if (str_starts(file, "/"))
        buf_puts(uri, "file://");
    escape_uri(uri, str_starts(file, "./") ? str_after(file, 2) : file);
    json_object(json, "artifactLocation");
    json_str(json, "uri", buf_str(uri));
    json_end_object(json);
}

/* GitHub asks for a region even where, as in machine code, there are no lines. */
static void put_region(JsonWriter *json, const Place *place)
{
    uint64_t line = place->line ? place->line : 1, column = place->column ? place->column : 1;
    json_object(json, "region");
    json_uint(json, "startLine", line);
    json_uint(json, "startColumn", column);
    json_uint(json, "endLine", line);
    json_uint(json, "endColumn", column + place_width(place));
    json_end_object(json);
}

static void put_result(Printer *printer, const Finding *finding, size_t more)
{
    JsonWriter json = next_finding(printer);
    json_object(&json, NULL);
    json_string(&json, "ruleId", rules[finding->rule].name);
    json_uint(&json, "ruleIndex", finding->rule);
    json_string(&json, "level", finding->error ? "error" : "warning");
    finding_sentence(printer, finding, more);
    if (finding->note)
        buf_printf(&printer->scratch, "\nnote: %s", finding->note);
    buf_printf(&printer->scratch, "\nhelp: %s", finding->help);
    put_message(&json, "message", buf_str(&printer->scratch));
    json_array(&json, "locations");
    json_object(&json, NULL);
    json_object(&json, "physicalLocation");
    put_artifact(&json, str_of(finding->place.file), &printer->scratch);
    put_region(&json, &finding->place);
    json_end_object(&json);
    json_end_object(&json);
    json_end_array(&json);
    json_end_object(&json);
}

static void end_sarif(Printer *printer)
{
    end_document(printer, 2);
}

const Style sarif_style = {.begin = begin_sarif, .finding = put_result, .end = end_sarif};
