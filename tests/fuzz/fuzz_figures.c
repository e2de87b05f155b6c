/* The readers of ptxas's output. */
#include "fuzz/fuzz.h"

#include "measure/measurement.h"
#include "tool/ptxas_log.h"
#include "tool/ptxas_message.h"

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
    PtxasMessages messages = ptxas_messages(scope, input);
    EACH (const PtxasMessage, message, messages)
        require(!str_find(message->text, "\n"), "a message is one line");
}
