#include "measure/results.h"

#include "binary/artifact.h"
#include "measure/judge.h"
#include "measure/pairing.h"

#include <stdlib.h>

bool arch_selects(const Target *asked, const ArchName *arch)
{
    return asked->sm == arch->sm && (!asked->suffix || asked->suffix == arch->suffix);
}

bool selection_has_arch(const Selection *selection, const ArchName *arch)
{
    EACH (const Target *, asked, selection->archs)
        if (arch_selects(*asked, arch))
            return true;
    return !selection->archs.len;
}

/* `text` is a symbol, or a readable name from a baseline. */
static bool selection_has_kernel(const Selection *selection, KernelName *name, const char *text)
{
    if (!selection->kernels.len)
        return true;
    name_set(name, text);
    EACH (const Glob, glob, selection->kernels)
        if (glob_matches(glob, name))
            return true;
    return false;
}

static bool archs_have(ArchNames archs, const ArchName *arch)
{
    EACH (const ArchName, known, archs)
        if (known->sm == arch->sm && known->suffix == arch->suffix)
            return true;
    return false;
}

static int by_number(const void *first, const void *second)
{
    const ArchName *a = first, *b = second;
    return a->sm == b->sm ? a->suffix - b->suffix : compare_numbers(a->sm, b->sm);
}

static void archs_add(Scope *scope, ArchNames *archs, const ArchName *arch)
{
    if (archs_have(*archs, arch))
        return;
    PUSH(scope, *archs) = *arch;
    qsort(archs->at, archs->len, sizeof *archs->at, by_number);
}

void results_add(Results *results, Measured *module)
{
    const Image *image = module->image;
    module->file = kernel_file(results->scope, image->artifact->name, image->member);
    PUSH(results->scope, results->modules) = module;
    EACH (Row, row, module->rows) {
        row->identity = identity_of(&results->identities, row_symbol(row));
        PUSH(results->scope, results->rows) = row;
    }
}

/* The first row with a signature on each architecture is one kernel, the second another. */
static void number_kernels(Scope *scope, Results *results)
{
    Map seen = MAP(scope, size_t), numbers = MAP(scope, size_t);
    EACH (Row *, each, results->rows) {
        Row *row = *each;
        const ArchName *arch = &row->module->arch;
        uint64_t signature = row->identity->signature_key;
        size_t *count = map_add(&seen, name_on_arch(signature, arch), NULL);
        Digest kernel = digest_with((Digest){signature}, ++*count);
        row->kernel = map_enter(&numbers, kernel, NULL);
        archs_add(results->scope, &results->archs, arch);
        toolkits_add(results->scope, &results->toolkits, row->module->toolkit);
    }
    results->kernel_count = numbers.len;
}

/* What the baseline has, whatever was paired. */
typedef struct {
    Pairing pairing;
    ArchNames archs;
    Map names;
} Past;

static Past past_of(Scope *scope, const Results *results)
{
    Past past = {pair_with_baseline(scope, results->baseline, results->rows),
                 .names = MAP(scope, bool)};
    EACH (const BaselineKernel, old, results->baseline->kernels) {
        archs_add(scope, &past.archs, &old->arch);
        map_add(&past.names, (Digest){old->key}, NULL);
    }
    return past;
}

static void compare_row(Results *results, const Past *past, size_t index, Comparison *comparison)
{
    Row *row = results->rows.at[index];
    Findings *findings = row->module->outcome.findings;
    bool known = map_find(&past->names, (Digest){row->identity->key}) != NULL;
    bool new_arch = !archs_have(past->archs, &row->module->arch);
    if (past->pairing.old[index])
        *comparison = compare_with_old(row, past->pairing.old[index], findings);
    else if (known && new_arch)
        *comparison = (Comparison){CHANGE_NEW_ARCH, row->now};
    else
        *comparison = compare_as_new(row, findings);
    row->comparison = comparison;
    results->recognised |= known;
    if (new_arch)
        archs_add(results->scope, &results->new_archs, &row->module->arch);
}

static size_t failures(const Findings *findings)
{
    return findings->errors + (findings->lint->strict ? findings->warnings : 0);
}

/* Leaves only the selected rows. `past` is NULL without a baseline. */
static void judge_rows(Results *results, const Past *past, KernelName *name)
{
    Rows *rows = &results->rows;
    Comparison *comparisons = alloc(results->scope, past ? rows->len * sizeof *comparisons : 0);
    size_t len = 0;
    for (size_t i = 0; i < rows->len; i++) {
        Row *row = rows->at[i];
        if (!selection_has_kernel(&results->selection, name, row_symbol(row)))
            continue;
        Findings *findings = row->module->outcome.findings;
        size_t before = failures(findings);
        judge_row(row, findings);
        if (past)
            compare_row(results, past, i, &comparisons[i]);
        row->failed = failures(findings) > before;
        rows->at[len++] = row;
    }
    rows->len = len;
    number_kernels(name->scope, results);
}

/* The names of all rows, alone and with their architecture. */
static Map present_names(Scope *scope, Rows rows)
{
    Map names = MAP(scope, bool);
    EACH (Row *, row, rows) {
        map_add(&names, (Digest){(*row)->identity->key}, NULL);
        map_add(&names, name_on_arch((*row)->identity->key, &(*row)->module->arch), NULL);
    }
    return names;
}

/* An architecture has gone from the whole build, or from a kernel still built for others. */
static bool has_lost_arch(const Results *results, const Map *present, const BaselineKernel *old)
{
    return !archs_have(results->archs, &old->arch) ||
           (map_find(present, (Digest){old->key}) &&
            !map_find(present, name_on_arch(old->key, &old->arch)));
}

static void flag_lost_arch(const Results *results, const BaselineKernel *old, Findings *overall)
{
    Place place = {results->baseline->path};
    Finding *finding =
        archs_have(results->archs, &old->arch)
            ? diagnose(overall, RULE_REGRESSION, place,
                       "kernels such as '%.200s' are no longer built for %s", old->label,
                       old->arch.text)
            : diagnose(overall, RULE_REGRESSION, place,
                       "the baseline has kernels for %s, and this build has none", old->arch.text);
    with_help(finding, "build for it again, compare only the others with --arch, or write a new "
                       "baseline with --save-baseline");
}

/* A baseline has no symbols to try the globs on, only readable names. */
static bool was_selected(const Selection *selection, const Map *present, KernelName *name,
                         const BaselineKernel *old)
{
    if (!selection_has_arch(selection, &old->arch))
        return false;
    return map_find(present, (Digest){old->key}) ||
           selection_has_kernel(selection, name, old->name) ||
           selection_has_kernel(selection, name,
                                copy_str(name->scope, name_without_arguments(str_of(old->name))));
}

static void find_gone(Results *results, const Past *past, KernelName *name, Findings *overall)
{
    const Baseline *baseline = results->baseline;
    Map present = present_names(name->scope, results->rows);
    for (size_t i = 0; i < baseline->kernels.len; i++) {
        const BaselineKernel *old = &baseline->kernels.at[i];
        if (past->pairing.kept[i] || !was_selected(&results->selection, &present, name, old))
            continue;
        if (archs_have(results->archs, &old->arch))
            PUSH(results->scope, results->gone) = old;
        if (has_lost_arch(results, &present, old) && !archs_have(results->lost_archs, &old->arch)) {
            archs_add(results->scope, &results->lost_archs, &old->arch);
            flag_lost_arch(results, old, overall);
        }
    }
}

static void flag_spills_on_new_archs(const Results *results, Findings *overall)
{
    EACH (const ArchName, arch, results->new_archs) {
        size_t count = 0;
        EACH (Row *, row, results->rows)
            count += (*row)->comparison->change == CHANGE_NEW_ARCH &&
                     measurement_spills(&(*row)->now) && !by_number(&(*row)->module->arch, arch);
        if (count)
            diagnose(overall, RULE_NOT_COMPARED, (Place){results->baseline->path},
                     "the baseline has nothing for %s, where %zu kernel%s spill%s", arch->text,
                     count, plural(count), count == 1 ? "s" : "");
    }
}

static void judge_beside_baseline(Results *results, bool complete, KernelName *name,
                                  Findings *overall)
{
    Past past = past_of(name->scope, results);
    judge_rows(results, &past, name);
    if (complete && results->rows.len) {
        find_gone(results, &past, name, overall);
        flag_spills_on_new_archs(results, overall);
    }
}

void results_judge(Results *results, bool complete, Findings *overall)
{
    Scope *scope = scope_child(results->scope);
    if (results->baseline)
        judge_beside_baseline(results, complete, name_new(scope), overall);
    else
        judge_rows(results, NULL, name_new(scope));
    release(scope);
}
