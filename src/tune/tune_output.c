#include "tune/tune_output.h"

#include "base/escape.h"
#include "measure/table.h"

static const char *cap_label(Scope *scope, const Candidate *candidate)
{
    return candidate->kind == CAP_SET    ? format(scope, "%u", candidate->cap)
           : candidate->kind == CAP_NONE ? "none"
                                         : "as is";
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

void tune_print_chart(Scope *scope, const Trial *trial, const Target *arch, FILE *stream)
{
    Buf name = {.scope = scope}, title = {.scope = scope};
    readable_name(&name, trial->name);
    escape_terminal(&title, buf_str(&name));
    fprintf(stream, "%s on %s%s%s\n", buf_text(&title), arch->name,
            trial->skipped ? ": not tuned; " : "", trial->skipped ? trial->skipped : "");
    Table table = {.heading = "cap", .label_is_cap = true};
    EACH (const Candidate, candidate, trial->candidates) {
        Line line = {cap_label(scope, candidate),
                     candidate->reading.taken ? &candidate->reading : NULL, NULL,
                     note_of(scope, trial, candidate)};
        PUSH(scope, table.lines) = line;
    }
    if (table.lines.len)
        table_print(scope, &table, stream);
    table_print_legend(&table, false, stream);
    fputc('\n', stream);
}

/* Shortest first. */
static const NameForm forms[] = {NAME_BARE, NAME_INSTANCE, NAME_SIGNATURE, NAME_SYMBOL};

typedef struct {
    const char *kernel;
    bool shared;
} Owner;

/* Leaves `symbol` in `form` in `text`, and returns its owner; NULL if it has no such form. */
static Owner *owner_of(Map *owners, Buf *text, const char *symbol, NameForm form)
{
    Buf quoted = {.scope = text->scope};
    text->len = 0;
    if (!demangle(text, symbol, form))
        return NULL;
    glob_quote(&quoted, buf_str(text));
    Glob glob = glob_compile(text->scope, buf_text(&quoted));
    Owner *owner = map_add(owners, digest_of(str_of(glob.text)), NULL);
    release((char *)glob.text);
    release(text->ptr);
    *text = quoted;
    return owner;
}

static const char *unique_name(Scope *scope, Map *owners, const char *symbol)
{
    Buf name = {.scope = scope};
    for (size_t i = 0; i < COUNT(forms); i++) {
        const Owner *owner = owner_of(owners, &name, symbol, forms[i]);
        if (owner && !owner->shared)
            return buf_text(&name);
    }
    return NULL;
}

void tune_name_kernels(Scope *scope, Trials trials, Strings kernels)
{
    Map owners = MAP(scope, Owner);
    Buf name = {.scope = scope};
    EACH (const char *, kernel, kernels)
        for (size_t i = 0; i < COUNT(forms); i++) {
            Owner *owner = owner_of(&owners, &name, *kernel, forms[i]);
            if (owner)
                *owner =
                    (Owner){*kernel, owner->shared || (owner->kernel && owner->kernel != *kernel)};
        }
    EACH (Trial, trial, trials) {
        trial->pattern = unique_name(scope, &owners, trial->name);
        if (!trial->pattern)
            trial->skipped = "a rule for it would also match a C++ kernel of the same name";
    }
}

static void put_rule(Buf *out, const Trial *trial)
{
    const Candidate *choice = trial->choice;
    const Measurement *now = &choice->reading, *old = &trial->candidates.at[0].reading;
    buf_puts(out, "{\"match\": ");
    escape_json(out, str_of(trial->pattern));
    buf_printf(out,
               ", \"maxnreg\": %s,\n     \"comment\": \"%u threads: %u -> %u registers, %u -> %u "
               "bytes of spill stores, occupancy %.3g -> %.3g\"}",
               choice->kind == CAP_SET ? cap_label(out->scope, choice) : "null", now->threads,
               old->figures.registers, now->figures.registers, resources_spills(&old->figures),
               resources_spills(&now->figures), old->occupancy.fraction, now->occupancy.fraction);
}

Str tune_policy_text(Scope *scope, Trials trials, const Target *arch)
{
    Buf out = {.scope = scope};
    buf_printf(&out, "{\n  \"comment\": \"written by ptxpost tune for %s\",\n  \"kernels\": [",
               arch->name);
    const char *separator = "\n    ";
    EACH (const Trial, trial, trials)
        if (trial->choice && trial->choice->kind != CAP_AS_IS) {
            buf_puts(&out, separator);
            put_rule(&out, trial);
            separator = ",\n    ";
        }
    buf_puts(&out, separator[0] == ',' ? "\n  ]\n}\n" : "]\n}\n");
    return buf_str(&out);
}
