/* Figures in JSON, where an unknown one is null. */
#ifndef MEASURE_FIGURES_JSON_H
#define MEASURE_FIGURES_JSON_H

#include "base/json_writer.h"
#include "measure/measurement.h"

static inline void json_figure(JsonWriter *json, const char *key, unsigned figure)
{
    if (figure == UNKNOWN)
        json_null(json, key);
    else
        json_uint(json, key, figure);
}

static inline void json_occupancy(JsonWriter *json, const Measurement *measurement)
{
    if (has_occupancy(measurement))
        json_number(json, "occupancy", measurement->occupancy.fraction);
    else
        json_null(json, "occupancy");
}

#endif
