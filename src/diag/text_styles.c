/* Findings for people: on a terminal, and as GitHub annotations. */
#include "diag/style.h"

#include "base/demangle.h"
#include "base/escape.h"

#include <inttypes.h>

enum { NAME_SHOWN_MAX = 120 };

void finding_put_message(Buf *out, const Finding *finding)
{
    buf_puts(out, finding->message);
    if (finding->cause)
        buf_printf(out, " (from %s)", finding->cause);
}

Str finding_sentence(Printer *printer, const Finding *finding, size_t more)
{
    Buf *text = &printer->scratch;
    text->len = 0;
    if (finding->place.subject.kernel) {
        buf_puts(text, "kernel '");
        readable_name(text, finding->place.subject.kernel);
        if (text->len > NAME_SHOWN_MAX) {
            text->len = NAME_SHOWN_MAX;
            buf_puts(text, "...");
        }
        buf_puts(text, "': ");
    }
    finding_put_message(text, finding);
    if (more)
        buf_printf(text, " (and %zu more like it in this file)", more);
    return buf_str(text);
}

static void paint(Printer *printer, const char *code)
{
    if (printer->colour)
        buf_printf(&printer->out, "\033[%sm", code);
}

/* A tab counts as one column, so it is shown as one space. */
static void put_source(Buf *out, Str text)
{
    for (bool tab = true; tab;) {
        size_t len = text.len;
        Str part = str_cut(&text, '\t');
        escape_terminal(out, part);
        tab = part.len < len;
        if (tab)
            buf_char(out, ' ');
    }
}

static void put_excerpt(Printer *printer, const Place *place)
{
    Buf *out = &printer->out;
    size_t start = out->len;
    buf_puts(out, place->clipped_before ? "    ..." : "    ");
    put_source(out, place->before);
    size_t indent = count_characters(str_after(buf_str(out), start));
    put_source(out, place->after);
    buf_puts(out, place->clipped_after ? "...\n" : "\n");
    buf_repeat(out, ' ', indent);
    paint(printer, "1;32");
    buf_char(out, '^');
    buf_repeat(out, '~', place_width(place) - 1);
    paint(printer, "0");
    buf_char(out, '\n');
}

static void put_position(Buf *out, const Place *place)
{
    if (place->line)
        buf_printf(out, ":%" PRIu64 ":%" PRIu64, place->line, place->column);
    buf_puts(out, ": ");
}

static void put_remark(Printer *printer, const char *label, const char *text)
{
    paint(printer, "1;36");
    buf_puts(&printer->out, label);
    paint(printer, "0");
    escape_terminal(&printer->out, str_of(text));
    buf_char(&printer->out, '\n');
}

static void put_text(Printer *printer, const Finding *finding, size_t more)
{
    Buf *out = &printer->out;
    const Place *place = &finding->place;
    paint(printer, "1");
    escape_terminal(out, str_of(place->file));
    put_position(out, place);
    paint(printer, finding->error ? "31" : "35");
    buf_puts(out, finding->error ? "error: " : "warning: ");
    paint(printer, "39");
    escape_terminal(out, finding_sentence(printer, finding, more));
    paint(printer, "0");
    buf_printf(out, " [%s]\n", rules[finding->rule].name);
    if (place->before.len || place->after.len)
        put_excerpt(printer, place);
    if (finding->note)
        put_remark(printer, "  note: ", finding->note);
    put_remark(printer, "  help: ", finding->help);
}

const Style text_style = {.finding = put_text, .folds = true};

/* `special` lists what would end this part of a workflow command. */
static void put_encoded(Buf *out, Str text, const char *special)
{
    while (text.len) {
        size_t len = 0;
        while (len < text.len && !strchr(special, text.ptr[len]))
            len++;
        escape_terminal(out, str_first(text, len));
        if (len < text.len)
            buf_printf(out, "%%%02X", (unsigned char)text.ptr[len++]);
        text = str_after(text, len);
    }
}

/* The log shows only the message, so that repeats the place. */
static void put_annotation(Printer *printer, const Finding *finding, size_t more)
{
    Buf *out = &printer->out;
    const Place *place = &finding->place;
    Str file = str_of(place->file);
    buf_puts(out, finding->error ? "::error file=" : "::warning file=");
    put_encoded(out, str_starts(file, "./") ? str_after(file, 2) : file, "%\r\n:,");
    if (place->line)
        buf_printf(out, ",line=%" PRIu64 ",col=%" PRIu64 ",endColumn=%" PRIu64, place->line,
                   place->column, place->column + place_width(place));
    buf_printf(out, ",title=%s::", rules[finding->rule].name);
    put_encoded(out, file, "%\r\n");
    put_position(out, place);
    put_encoded(out, finding_sentence(printer, finding, more), "%\r\n");
    if (finding->note) {
        buf_puts(out, "%0Anote: ");
        put_encoded(out, str_of(finding->note), "%\r\n");
    }
    buf_puts(out, "%0Ahelp: ");
    put_encoded(out, str_of(finding->help), "%\r\n");
    buf_char(out, '\n');
}

const Style github_style = {.finding = put_annotation, .folds = true};
