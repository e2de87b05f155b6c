#include "tune/chart.h"

#include "base/escape.h"
#include "measure/table.h"

static const char *cap_label(Scope *scope, const Candidate *candidate)
{
    if (candidate->kind == CAP_SET)
        return format(scope, "%u", candidate->cap);
    return candidate->kind == CAP_NONE ? "none" : "as is";
}

static const char *note_of(Scope *scope, const Trial *trial, const Candidate *candidate)
{
    Buf note = {.scope = scope};
    if (candidate->timed)
        buf_printf(&note, "%-9.4g", candidate_median(candidate));
    if (candidate->refusal)
        escape_terminal(&note, str_first(str_of(candidate->refusal), 60));
    if (candidate == trial->choice)
        buf_puts(&note, "<- chosen");
    return buf_text(&note);
}

static void print_title(Scope *scope, const Trial *trial, bool with_file, FILE *stream)
{
    Buf title = {.scope = scope}, escaped = {.scope = scope};
    readable_name(&title, trial->symbol);
    if (with_file)
        buf_printf(&title, " in %s", trial->variant->image->name);
    buf_printf(&title, " on %s", trial->variant->arch->name);
    if (trial->skipped)
        buf_printf(&title, ": not tuned; %s", trial->skipped);
    escape_terminal(&escaped, buf_str(&title));
    fprintf(stream, "%s\n", buf_text(&escaped));
}

void chart_print(Scope *scope, const Trial *trial, bool with_file, FILE *stream)
{
    print_title(scope, trial, with_file, stream);
    Table table = {.heading = "cap", .label_is_cap = true};
    EACH (const Candidate, candidate, trial->candidates) {
        Line line = {cap_label(scope, candidate),
                     candidate->measurement.taken ? &candidate->measurement : NULL, NULL,
                     note_of(scope, trial, candidate)};
        if (candidate_tried(candidate) && !trial->skipped)
            PUSH(scope, table.lines) = line;
    }
    if (table.lines.len)
        table_print(scope, &table, stream);
    table_print_legend(&table, false, stream);
    fputc('\n', stream);
}
