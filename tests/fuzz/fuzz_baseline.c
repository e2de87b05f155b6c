/* The reader of baselines, and what it reads put to use: paired, compared and saved again. */
#include "fuzz/fuzz.h"

#include "measure/baseline_save.h"
#include "measure/comparison.h"
#include "measure/identity.h"
#include "measure/pairing.h"

/* The kernel as if it had just been measured. */
static Row *row_of(Scope *scope, const BaselineKernel *kernel, Identities *identities)
{
    Measured *module = alloc(scope, sizeof *module);
    *module = (Measured){.arch = kernel->arch,
                         .target = target_find(str_of(kernel->arch.text)),
                         .file = kernel->file};
    Row *row = row_add(scope, module, (Place){"m", .subject.kernel = kernel->name}, &(Tuning){0});
    row->identity = identity_of(identities, kernel->name);
    row->now = kernel->measurement;
    return row;
}

void fuzz_one(Scope *scope, Str input)
{
    const Baseline *baseline = baseline_parse(scope, "baseline.json", input);
    Identities identities = identities_new(scope);
    Rows rows = {0};
    EACH (const BaselineKernel, kernel, baseline->kernels) {
        Row *row = row_of(scope, kernel, &identities);
        PUSH(scope, rows) = row;
    }
    Pairing pairing = pair_with_baseline(scope, baseline, rows);
    Findings *findings = findings_new(scope, &(Lint){0});
    for (size_t i = 0; i < rows.len; i++)
        if (pairing.old[i]) {
            require(strcmp(pairing.old[i]->arch.text, rows.at[i]->module->arch.text) == 0,
                    "a pair has one architecture");
            compare_with_old(rows.at[i], pairing.old[i], findings);
        }
    const char *saved = copy_str(scope, baseline_text(scope, rows, baseline->toolkits));
    require(baseline_parse(scope, "saved.json", str_of(saved))->kernels.len == rows.len,
            "saving keeps every kernel");
}
