#include "tool/ptxas_log.h"

#include <limits.h>

typedef struct {
    Resources figures;
    bool has_usage, has_frame;
    bool has_cumulative_stack;
} Entry;

/* The number before `label` in a list such as "Used 8 registers, 16+0 bytes smem", or 0. */
static unsigned number_before(Str line, const char *label)
{
    const char *end = str_find(line, label);
    uint64_t sum = 0, term;
    while (end) {
        const char *start = end;
        while (start > line.ptr && is_digit(start[-1]))
            start--;
        sum +=
            str_to_uint((Str){start, (size_t)(end - start)}, &term) ? min_size(term, INT_MAX) : 0;
        end = start > line.ptr && start[-1] == '+' ? start - 1 : NULL;
    }
    return (unsigned)min_size(sum, INT_MAX);
}

static void read_frame(Entry *entry, Str line)
{
    entry->figures.stack = number_before(line, " bytes stack frame");
    entry->figures.spill_stores = number_before(line, " bytes spill stores");
    entry->figures.spill_loads = number_before(line, " bytes spill loads");
    entry->has_frame = str_find(line, " bytes spill stores") != NULL;
}

static void read_usage(Entry *entry, Str line)
{
    entry->figures.registers = number_before(line, " register");
    /* ptxas 12.4 and older do not count barriers. */
    entry->figures.barriers =
        str_find(line, " barrier") ? number_before(line, " barrier") : UNKNOWN;
    entry->figures.shared = number_before(line, " bytes smem");
    entry->figures.stack += number_before(line, " bytes lmem");
    unsigned cumulative = number_before(line, " bytes cumulative stack size");
    entry->figures.total_stack =
        cumulative > entry->figures.stack ? cumulative : entry->figures.stack;
    entry->has_cumulative_stack = cumulative > 0;
    entry->has_usage = str_find(line, " register") != NULL;
}

/* A callee with a frame but no cumulative size means recursion, or a ptxas that prints none. */
static void read_callee_frame(Entry *entry, Str line)
{
    Resources *figures = &entry->figures;
    figures->callee_spill_stores =
        figure_sum(figures->callee_spill_stores, number_before(line, " bytes spill stores"));
    if (number_before(line, " bytes stack frame") && !entry->has_cumulative_stack)
        figures->total_stack = UNKNOWN;
}

/* It has a compile time of its own, and the log does not say which kernels call it. */
static bool is_compiled_apart(const Entry *last_kernel, Str rest)
{
    return !last_kernel || str_find(str_cut(&rest, '\n'), ": Compile time");
}

static void forget_callees(Map *entries)
{
    for (size_t i = 0; i < entries->len; i++) {
        Entry *entry = map_at(entries, i);
        entry->figures.callee_spill_stores = UNKNOWN;
        if (!entry->has_cumulative_stack)
            entry->figures.total_stack = UNKNOWN;
    }
}

/* A kernel's own frame comes before its usage, and those of its callees after. */
Map ptxas_log_parse(Scope *scope, Str output)
{
    Map entries = MAP(scope, Entry);
    /* With its ABI disabled, as for some old modules, ptxas has no frames, only local memory. */
    bool frameless = !str_find(output, "stack frame") && !str_find(output, "bytes spill");
    Entry *entry = NULL;
    Str kernel = {0}, function = {0};
    bool frames_apart = false;
    while (output.len) {
        Str line = str_cut(&output, '\n'), rest;
        if ((rest = str_trim(str_past(line, ": Compiling entry function '"))).ptr) {
            kernel = str_cut(&rest, '\'');
            entry = map_add(&entries, digest_of(kernel), NULL);
            *entry = (Entry){.has_frame = frameless};
        } else if ((rest = str_trim(str_past(line, ": Function properties for "))).ptr) {
            function = rest;
        } else if (str_find(line, " bytes stack frame")) {
            if (entry && str_equal(function, kernel))
                read_frame(entry, line);
            else if (is_compiled_apart(entry, output))
                frames_apart |= number_before(line, " bytes stack frame") > 0;
            else
                read_callee_frame(entry, line);
        } else if (entry && !entry->has_usage && str_find(line, ": Used ")) {
            read_usage(entry, line);
        }
    }
    if (frames_apart)
        forget_callees(&entries);
    return entries;
}

const Resources *ptxas_log_find(const Map *figures, const char *kernel)
{
    const Entry *entry = map_find(figures, digest_of(str_of(kernel)));
    return entry && entry->has_usage && entry->has_frame ? &entry->figures : NULL;
}

const Resources *ptxas_log_require(const Map *figures, const char *file, const char *kernel)
{
    const Resources *found = ptxas_log_find(figures, kernel);
    if (!found)
        fail("%s: ptxas -v gave no figures for the kernel '%.100s'; try another release with "
             "--ptxas",
             file, kernel);
    return found;
}
