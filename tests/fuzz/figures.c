/* The readers of ptxas's output. */
#include "fuzz/fuzz.h"

#include "measure/measurement.h"
#include "tool/ptxas.h"

void fuzz_one(Scope *scope, Str input)
{
    Map all = ptxas_log_parse(scope, input);
    const Resources *figures = ptxas_log_find(&all, "k");
    if (figures) {
        Measurement reading =
            measurement_of(figures, &(Tuning){0}, &targets[input.len % target_count], (Launch){0});
        require(reading.occupancy.fraction >= 0 && reading.occupancy.fraction <= 1,
                "occupancy is a fraction");
    }
    Findings *findings = findings_new(scope, &(Lint){0});
    ptxas_diagnose((Assembly){.output = input}, "in.ptx", false, findings);
    require(findings->errors > 0, "a refusal is never silent");
}
