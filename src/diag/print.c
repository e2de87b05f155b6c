#include "diag/print.h"

#include "base/escape.h"
#include "base/map.h"
#include "diag/style.h"

#include <stdlib.h>
#include <unistd.h>

enum { SHOWN_ALIKE = 5, FLUSH_SIZE = 32 << 10 };

const char *const format_names[FORMAT_COUNT] = {"text", "json", "sarif", "github", "markdown"};

static const Style *style_of(const Printer *printer)
{
    static const Style *const styles[FORMAT_COUNT] = {&text_style, &json_style, &sarif_style,
                                                      &github_style, &text_style};
    return styles[printer->format];
}

bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(stream));
}

static void flush(Printer *printer)
{
    if (printer->out.len)
        fwrite(printer->out.ptr, 1, printer->out.len, printer->stream);
    printer->out.len = 0;
}

Printer printer_begin(Scope *scope, FILE *stream, Format format)
{
    Printer printer = {.stream = stream,
                       .format = format,
                       .colour = wants_colour(stream),
                       .out.scope = scope,
                       .scratch.scope = scope};
    if (style_of(&printer)->begin)
        style_of(&printer)->begin(&printer);
    return printer;
}

typedef struct {
    size_t total, seen;
} Alike;

static Alike *alike(Map *groups, const Finding *finding)
{
    return map_add(groups, digest_with(digest_of(str_of(finding->message)), finding->rule), NULL);
}

void printer_add(Printer *printer, Findings *findings)
{
    const Style *style = style_of(printer);
    findings_sort(findings);
    Map groups = MAP(findings->scope, Alike);
    EACH (const Finding, finding, findings->list)
        alike(&groups, finding)->total++;
    EACH (const Finding, finding, findings->list) {
        Alike *group = alike(&groups, finding);
        if (style->folds && ++group->seen > SHOWN_ALIKE)
            continue;
        style->finding(printer, finding,
                       group->seen == SHOWN_ALIKE ? group->total - SHOWN_ALIKE : 0);
        printer->printed++;
        if (printer->out.len > FLUSH_SIZE)
            flush(printer);
    }
    flush(printer);
    size_t unkept = findings->errors + findings->warnings - findings->list.len;
    if (unkept)
        printer_notice(printer, format(findings->scope, "%s: %zu more warnings are not shown",
                                       findings->list.at[0].place.file, unkept));
    printer->errors += findings->errors;
    printer->warnings += findings->warnings;
    printer->failed |= findings_fail(findings);
}

void printer_notice(Printer *printer, const char *message)
{
    Scope *scope = printer->out.scope;
    if (printer->stream != stderr || printer->format != FORMAT_JSON) {
        print_notice(scope, message);
        return;
    }
    const char *kept = copy_str(scope, str_of(message));
    PUSH(scope, printer->messages) = kept;
}

void printer_end(Printer *printer)
{
    if (style_of(printer)->end)
        style_of(printer)->end(printer);
    flush(printer);
}

void print_notice(Scope *scope, const char *message)
{
    Buf line = {.scope = scope};
    escape_terminal(&line, str_of(message));
    fflush(stdout);
    fprintf(stderr, "ptxpost: %s\n", buf_text(&line));
    release(line.ptr);
}
