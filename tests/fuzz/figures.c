/* The readers of ptxas's output. */
#include "fuzz/fuzz.h"

#include "measure/reading.h"
#include "tool/ptxas.h"

void fuzz_one(Scope *scope, Str input)
{
    Map all = figures_parse(scope, input);
    const Figures *figures = figures_find(&all, "k");
    if (figures) {
        Reading reading =
            reading_of(figures, &(Tuning){0}, &targets[input.len % target_count], (Launch){0});
        require(reading.occupancy.fraction >= 0 && reading.occupancy.fraction <= 1,
                "occupancy is a fraction");
    }
    Findings *findings = findings_new(scope, &(Lint){0});
    ptxas_flag_errors((Assembly){.output = input}, "in.ptx", false, findings);
    require(findings->errors > 0, "a refusal is never silent");
}
