#include "measure/summary.h"

typedef struct {
    bool spills, fails, unknown;
    Change change;
} KernelState;

typedef struct {
    const char *name;
    Buf archs;
} Gone;

/* One line for a name, with each of its architectures. */
static Strings gone_lines(Scope *scope, const Results *results)
{
    Map names = MAP(scope, Gone);
    EACH (const BaselineKernel *, each, results->gone) {
        const BaselineKernel *old = *each;
        Digest key = digest_with(digest_of(str_of(old->file)), old->key ^ old->signature_key << 1);
        bool added;
        Gone *gone = map_add(&names, key, &added);
        if (added)
            *gone = (Gone){old->label, {.scope = scope}};
        buf_printf(&gone->archs, "%s%s", added ? "" : ", ", old->arch.text);
    }
    Strings lines = {0};
    for (size_t i = 0; i < names.len; i++) {
        Gone *gone = map_at(&names, i);
        PUSH(scope, lines) = format(scope, "%s (%s)", gone->name, buf_text(&gone->archs));
    }
    return lines;
}

Summary summarise(Scope *scope, const Results *results)
{
    KernelState *states = alloc(scope, results->kernel_count * sizeof *states);
    EACH (Row *, each, results->rows) {
        const Row *row = *each;
        KernelState *state = &states[row->kernel];
        state->spills |= measurement_spills(&row->now);
        state->fails |= row->failed;
        state->unknown |= measurement_has_unknown(&row->now);
        if (row->comparison && row->comparison->change > state->change)
            state->change = row->comparison->change;
    }
    Summary summary = {.gone = gone_lines(scope, results)};
    for (const KernelState *state = states; state < states + results->kernel_count; state++) {
        summary.spilling += state->spills;
        summary.failing += state->fails;
        summary.unknown += state->unknown;
        summary.changes[state->change]++;
    }
    release(states);
    return summary;
}

static void put_changes(Buf *out, const Summary *summary)
{
    static const char lead[] = "; against the baseline: ";
    const char *separator = lead;
    for (Change change = CHANGE_WORSE; change > CHANGE_NEW_ARCH; change--)
        if (summary->changes[change]) {
            buf_printf(out, "%s%zu %s", separator, summary->changes[change], change_names[change]);
            separator = ", ";
        }
    if (summary->gone.len) {
        buf_printf(out, "%s%zu gone", separator, summary->gone.len);
        separator = ", ";
    }
    size_t same = summary->changes[CHANGE_NONE] + summary->changes[CHANGE_NEW_ARCH];
    if (same)
        buf_printf(out, "%s%zu unchanged", separator, same);
}

/* The reason for a failure that the rest of the sentence does not explain. */
static void put_errors(Buf *out, const Results *results, const Summary *summary)
{
    if (results->verdict != VERDICT_FAILED || summary->failing || results->lost_archs.len)
        return;
    size_t errors = 0, warnings = 0;
    EACH (const Findings *, findings, results->findings) {
        errors += (*findings)->errors;
        warnings += (*findings)->warnings;
    }
    if (errors)
        buf_printf(out, "%zu error%s; ", errors, plural(errors));
    else if (warnings)
        buf_printf(out, "%zu warning%s, with --strict; ", warnings, plural(warnings));
}

const char *summary_sentence(Scope *scope, const Results *results, const Summary *summary)
{
    size_t all = results->kernel_count;
    Buf out = {.scope = scope};
    put_errors(&out, results, summary);
    if (!all)
        return format(scope, "%sno kernel was measured", buf_text(&out));
    buf_printf(&out, "%zu of %zu kernel%s spill%s", summary->spilling, all, plural(all),
               summary->spilling == 1 || all == 1 ? "s" : "");
    if (summary->unknown)
        buf_printf(&out, ", %zu %s unknown figures", summary->unknown,
                   summary->unknown == 1 ? "has" : "have");
    if (summary->failing)
        buf_printf(&out, ", %zu fail%s", summary->failing, summary->failing == 1 ? "s" : "");
    if (results->baseline)
        put_changes(&out, summary);
    if (results->lost_archs.len)
        buf_printf(&out, "; code for %s has gone", archs_text(scope, results->lost_archs));
    return buf_text(&out);
}

const char *archs_text(Scope *scope, ArchNames archs)
{
    Buf out = {.scope = scope};
    EACH (const ArchName, arch, archs)
        buf_printf(&out, "%s%s", out.len ? ", " : "", arch->text);
    return buf_text(&out);
}

static const char *toolkits_text(Scope *scope, Numbers toolkits)
{
    Buf out = {.scope = scope};
    EACH (const size_t, toolkit, toolkits)
        buf_printf(&out, "%s%u.%u", out.len ? " and " : "", VERSION_ARG((Version)*toolkit));
    return buf_text(&out);
}

static void note_once(Scope *scope, Strings *notes, const char *note)
{
    EACH (const char *, known, *notes)
        if (strcmp(*known, note) == 0)
            return;
    PUSH(scope, *notes) = note;
}

static void note_unknowns(Scope *scope, const Results *results, Strings *notes)
{
    Strings reasons = {0};
    EACH (Row *, row, results->rows)
        if ((*row)->why_unknown && measurement_has_unknown(&(*row)->now))
            note_once(scope, &reasons, (*row)->why_unknown);
    EACH (const char *, reason, reasons)
        PUSH(scope, *notes) = format(scope, "a kernel has unknown figures because %s", *reason);
}

static void note_before(Scope *scope, const Measured *module, Strings *notes)
{
    if (module->before_refused)
        note_once(scope, notes, "without the policy, ptxas refuses a module");
    else if (module->before_arch && module->before_arch != module->target)
        note_once(scope, notes,
                  format(scope, "without the policy, what is on %s was assembled for %s",
                         module->arch.text, module->before_arch->name));
}

Strings summary_notes(Scope *scope, const Results *results)
{
    Strings notes = {0};
    note_unknowns(scope, results, &notes);
    if (!results->baseline) {
        EACH (Measured *, module, results->modules)
            note_before(scope, *module, &notes);
        return notes;
    }
    const char *then = toolkits_text(scope, results->baseline->toolkits);
    const char *now = toolkits_text(scope, results->toolkits);
    if (*then && *now && strcmp(then, now) != 0)
        PUSH(scope, notes) =
            format(scope, "the toolkit differs: CUDA %s, but %s in the baseline", now, then);
    if (results->new_archs.len)
        PUSH(scope, notes) = format(scope, "the baseline has nothing to compare with for %s",
                                    archs_text(scope, results->new_archs));
    return notes;
}
