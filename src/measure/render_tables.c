/* A report for people: as text, and as Markdown. */
#include "measure/render.h"

#include "base/escape.h"
#include "binary/artifact.h"
#include "diag/style.h"
#include "io/file.h"
#include "measure/summary.h"
#include "measure/table.h"
#include "measure/variety.h"

/* In bytes. GitHub takes 65,536 characters in a comment. */
enum { TABLE_ROOM = 42000, FINDINGS_ROOM = 12000, GONE_ROOM = 5000, LINE_ROOM = 600 };

static const char *const verdict_words[] = {"passed", "FAILED", "INCOMPLETE"};

/* The length of the folder that the files of all rows are in; SIZE_MAX if there is one file. */
static size_t common_folder(Rows rows)
{
    const char *first = rows.at[0]->module->file;
    size_t len = SIZE_MAX;
    for (size_t i = 1; i < rows.len; i++) {
        const char *file = rows.at[i]->module->file;
        if (rows.at[i]->module == rows.at[i - 1]->module || strcmp(file, first) == 0)
            continue;
        size_t same = 0;
        while (same < len && file[same] == first[same])
            same++;
        while (same && first[same - 1] != '/')
            same--;
        len = same;
    }
    return len;
}

static Map find_overloads(Scope *scope, Rows rows)
{
    Map names = MAP(scope, Variety);
    EACH (Row *, row, rows)
        variety_add(&names, (Digest){(*row)->identity->key}, (*row)->identity->signature_key);
    return names;
}

static const char *label_of(const Map *names, const Identity *identity)
{
    return varies(names, (Digest){identity->key}) ? identity->signature : identity->name;
}

static const char *arch_of(const Results *results, const Row *row)
{
    const ArchName *arch = results->archs.at;
    while (strcmp(arch->text, row->module->arch.text) != 0)
        arch++;
    return arch->text;
}

static Line line_of(const Results *results, const Row *row)
{
    Line line = {
        .now = row_shown(row), .old = row->before, .failed = row->failed, .kernel = row->kernel};
    if (results->archs.len > 1)
        line.arch = arch_of(results, row);
    const Comparison *comparison = row->comparison;
    if (comparison) {
        line.old = comparison->old.taken ? &comparison->old : NULL;
        line.note = comparison->change == CHANGE_NONE ? NULL : change_names[comparison->change];
    }
    return line;
}

/* Changes are easier to read with a line for each architecture. */
static Table table_of(Scope *scope, const Results *results, const Shown *shown)
{
    Table table = {.heading = "kernel"};
    if (results->archs.len > 1 && !results->baseline)
        EACH (const ArchName, arch, results->archs)
            PUSH(scope, table.archs) = arch->text;
    Map names = find_overloads(scope, results->rows);
    size_t folder = common_folder(results->rows);
    EACH (Row *, row, shown->rows) {
        Line line = line_of(results, *row);
        line.label = label_of(&names, (*row)->identity);
        line.file = folder == SIZE_MAX ? NULL : (*row)->module->file + folder;
        PUSH(scope, table.lines) = line;
    }
    return table;
}

static void put_inputs(Buf *out, const Results *results, bool markdown)
{
    const Artifact *last = NULL;
    size_t count = 0;
    EACH (Row *, row, results->rows) {
        count += (*row)->module->image->artifact != last;
        last = (*row)->module->image->artifact;
    }
    Buf name = {.scope = out->scope};
    if (count == 1)
        escape_terminal(&name, str_first(str_of(last->name), LINE_ROOM));
    if (count != 1)
        buf_printf(out, "%zu files", count);
    else if (markdown)
        markdown_code(out, buf_text(&name));
    else
        buf_add(out, buf_str(&name));
}

/* The one target of PTX that was assembled for another architecture; otherwise NULL. */
static const Target *other_target(const Results *results)
{
    const Measured *first = results->rows.at[0]->module;
    const Target *target = first->outcome.result.target;
    EACH (Row *, row, results->rows)
        if ((*row)->module->outcome.result.target != target || (*row)->module->target == target)
            return NULL;
    return target;
}

static bool shows_before(const Results *results)
{
    EACH (Measured *, module, results->modules)
        if ((*module)->before_arch && !(*module)->before_refused)
            return true;
    return false;
}

static const char *title_of(Scope *scope, const Results *results, bool markdown)
{
    Buf out = {.scope = scope};
    put_inputs(&out, results, markdown);
    buf_printf(&out, " on %s", archs_text(scope, results->archs));
    if (other_target(results))
        buf_printf(&out, " (its target is %s)", other_target(results)->name);
    if (results->baseline)
        buf_puts(&out, ", baseline->now");
    else if (shows_before(results))
        buf_puts(&out, ", before->after the policy");
    return buf_text(&out);
}

void render_text_table(Scope *scope, const Results *results, const Shown *shown)
{
    if (!shown->rows.len)
        return;
    scope = scope_child(scope);
    puts(title_of(scope, results, false));
    Table table = table_of(scope, results, shown);
    table_print(scope, &table, stdout);
    if (shown->cut)
        printf("and %zu more kernel%s\n", shown->cut, plural(shown->cut));
    table_print_legend(&table, false, stdout);
    release(scope);
}

void render_text_verdict(Scope *scope, const Results *results)
{
    Summary summary = summarise(scope, results);
    Strings notes = summary_notes(scope, results);
    Buf out = {.scope = scope};
    EACH (const char *, gone, summary.gone) {
        buf_puts(&out, "gone: ");
        escape_terminal(&out, str_of(*gone));
        buf_char(&out, '\n');
    }
    EACH (const char *, note, notes)
        buf_printf(&out, "note: %s\n", *note);
    printf("%s%s: %s\n", buf_text(&out), verdict_words[results->verdict],
           summary_sentence(scope, results, &summary));
}

/* Users' text in a fenced block. No line can close the fence, since each begins with a label. */
typedef struct {
    Buf text;
    size_t room, omitted;
} Fenced;

static void fenced_add(Fenced *block, const char *label, Str line)
{
    size_t start = block->text.len;
    if (!block->omitted) {
        buf_printf(&block->text, "%s: ", label);
        escape_terminal(&block->text, str_first(line, LINE_ROOM));
        buf_puts(&block->text, line.len > LINE_ROOM ? "...\n" : "\n");
    }
    if (block->omitted || block->text.len > block->room) {
        block->text.len = start;
        block->omitted++;
    }
}

static void fenced_print(Fenced *block)
{
    if (block->omitted)
        buf_printf(&block->text, "and %zu more\n", block->omitted);
    if (block->text.len)
        printf("\n```text\n%s```\n", buf_text(&block->text));
}

static void add_findings(Fenced *block, const Results *results, bool errors)
{
    Printer printer = {.scratch.scope = block->text.scope};
    Buf line = {.scope = block->text.scope};
    EACH (const Findings *, findings, results->findings)
        EACH (const Finding, finding, (*findings)->list) {
            if (finding->error != errors)
                continue;
            line.len = 0;
            buf_printf(&line, "%s: ", path_name(finding->place.file).ptr);
            buf_add(&line, finding_sentence(&printer, finding, 0));
            buf_printf(&line, " [%s]", rules[finding->rule].name);
            fenced_add(block, errors ? "error" : "warning", buf_str(&line));
        }
}

static void print_markdown_table(Scope *scope, const Results *results, const Shown *shown)
{
    Table table = table_of(scope, results, shown);
    Grid grid = table_grid(scope, &table);
    Buf out = {.scope = scope};
    size_t omitted = grid_markdown(&grid, &out, TABLE_ROOM);
    printf("\n%s:\n\n%s", title_of(scope, results, true), buf_text(&out));
    if (omitted)
        printf("\nThere is no room for %zu more row%s.\n", omitted, plural(omitted));
    if (shown->cut)
        printf("\nAnd %zu more kernel%s.\n", shown->cut, plural(shown->cut));
    table_print_legend(&table, true, stdout);
}

void render_markdown(Scope *scope, const Results *results, const Shown *shown)
{
    /* A green tick, a red cross and a warning sign. */
    static const char *const icons[] = {"\xe2\x9c\x85", "\xe2\x9d\x8c", "\xe2\x9a\xa0\xef\xb8\x8f"};
    Summary summary = summarise(scope, results);
    printf("### %s ptxpost %s: %s\n", icons[results->verdict], verdict_words[results->verdict],
           summary_sentence(scope, results, &summary));
    Strings notes = summary_notes(scope, results);
    if (results->verdict == VERDICT_INCOMPLETE)
        PUSH(scope, notes) = "not everything could be measured; the log says why";
    EACH (const char *, note, notes)
        printf("\nNote: %s.\n", *note);
    if (shown->rows.len)
        print_markdown_table(scope, results, shown);
    Fenced findings = {{.scope = scope}, FINDINGS_ROOM}, gone = {{.scope = scope}, GONE_ROOM};
    add_findings(&findings, results, true);
    add_findings(&findings, results, false);
    fenced_print(&findings);
    EACH (const char *, line, summary.gone)
        fenced_add(&gone, "gone", str_of(*line));
    fenced_print(&gone);
}
