#include "tune/timing.h"

#include "tool/process.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

/* As strtod, but "1,002.5" is one number. Returns its end. */
static const char *read_number(const char *text, double *number)
{
    static const char digits[] = "0123456789";
    char *end;
    *number = strtod(text, &end);
    for (size_t len = strspn(text, digits);
         len <= 3 && text + len == end && *end == ',' && strspn(end + 1, digits) == 3; len = 3) {
        text = end + 1;
        *number = *number * 1000 + strtod(text, &end);
    }
    return end;
}

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_word(const char *c)
{
    while (is_word_byte(*c) || (*c == '.' && is_digit(c[-1])))
        c++;
    return c;
}

/* Digits; or "inf" or "nan", alone or with a unit as printf("%fms") leaves it. */
static bool starts_number(const char *c)
{
    if (!is_word_byte(c[0]) || is_digit(c[0]))
        return is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]));
    char *end;
    if (isfinite(strtod(c, &end)))
        return false;
    Str unit = {end, (size_t)(skip_word(end) - end)};
    return !unit.len || str_is(unit, "ms") || str_is(unit, "us") || str_is(unit, "ns");
}

/* In "run-3", "10-20" and "--5" the dash is no sign. */
static bool ends_in_minus(Str before)
{
    static const char minus_sign[] = "\xe2\x88\x92";
    if (str_ends(before, minus_sign))
        return true;
    if (!str_ends(before, "-"))
        return false;
    before.len--;
    return !before.len || !(is_word_byte(before.ptr[before.len - 1]) || str_ends(before, "-"));
}

bool last_number(Str text, double *number)
{
    bool found = false;
    for (const char *c = text.ptr, *end = c + text.len; c < end;) {
        if (!starts_number(c)) {
            c = is_word_byte(*c) ? skip_word(c) : c + 1;
            continue;
        }
        bool negative = ends_in_minus(str_first(text, (size_t)(c - text.ptr)));
        c = read_number(c, number);
        *number = negative ? -*number : *number;
        found = true;
    }
    return found;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A candidate while it is being timed. */
typedef struct {
    const char *path; /* of the whole module with its cap */
    bool silent;      /* some run printed no number, and so gave its wall time */
    bool printed;     /* some run printed one */
} Timer;

static void refuse(Candidate *candidate, const char *reason)
{
    candidate->timed = false;
    candidate->refusal = reason;
}

/* The module's path reaches the command only through its environment. */
static void time_once(Scope *scope, const char *command, const Trial *trial, Timer *timer,
                      Candidate *candidate, size_t round)
{
    Scope *running = scope_child(scope);
    Strings settings = STRINGS(format(running, "PTXPOST_PTX=%s", timer->path),
                               format(running, "PTXPOST_KERNEL=%s", trial->symbol));
    double start = seconds();
    Ending ending = process_run(running, STRINGS("/bin/sh", "-c", command), settings,
                                CAPTURE_STDOUT, "--run needs a shell");
    double cost = seconds() - start;
    bool printed = last_number(ending.output, &cost);
    release(running);
    candidate->times[round] = cost;
    timer->printed |= printed && ended_well(ending);
    timer->silent |= !printed;
    if (!ended_well(ending))
        refuse(candidate, "the run failed");
    else if (!isfinite(cost))
        refuse(candidate, isnan(cost) ? "the run gave nan" : "the run gave inf");
}

static int by_value(const void *a, const void *b)
{
    return compare_reals(*(const double *)a, *(const double *)b);
}

static bool is_worth_timing(const Candidate *candidate, unsigned max_spill)
{
    const Measurement *measurement = &candidate->measurement;
    if (!measurement->taken || candidate->kind == CAP_AS_IS)
        return measurement->taken;
    return measurement->occupancy.blocks && resources_spills(&measurement->figures) <= max_spill;
}

/* One run at a time, and in rounds, so that a GPU that warms up favours no candidate. */
void trial_time(Scope *scope, Trial *trial, const char *command, unsigned max_spill)
{
    Scope *files = scope_child(scope);
    Candidate *candidates = trial->candidates.at;
    size_t count = trial->candidates.len;
    Timer *timers = alloc(files, count * sizeof *timers);
    for (size_t i = 0; i < count; i++) {
        Candidate copy = candidates[i]; /* a refusal would not outlast `files` */
        if (is_worth_timing(&copy, max_spill))
            timers[i].path = trial_write(files, trial, trial->variant->file, &copy);
        candidates[i].timed = timers[i].path != NULL;
    }
    bool any_printed = false;
    for (size_t round = 0; round < TIMINGS; round++)
        for (size_t i = 0; i < count; i++) {
            if (candidates[i].timed)
                time_once(files, command, trial, &timers[i], &candidates[i], round);
            any_printed |= timers[i].printed;
        }
    for (size_t i = 0; i < count; i++) {
        /* A wall time cannot be compared with a number in some other unit. */
        if (candidates[i].timed && any_printed && timers[i].silent)
            refuse(&candidates[i], "the run printed no number");
        if (candidates[i].timed)
            qsort(candidates[i].times, TIMINGS, sizeof candidates[i].times[0], by_value);
    }
    release(files);
}
