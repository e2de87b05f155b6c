#include "tool/figures.h"

#include <limits.h>

typedef struct {
    Figures figures;
    bool has_usage, has_frame;
} Entry;

/* The number before `label` in a list such as "Used 8 registers, 16+0 bytes smem"; 0 if there is
 * none. */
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

/* What follows `lead`; its `ptr` is NULL if the line does not have it. */
static Str after(Str line, const char *lead)
{
    const char *at = str_find(line, lead);
    return at ? str_trim(str_after(line, (size_t)(at - line.ptr) + strlen(lead))) : (Str){0};
}

/* The frames of a kernel's callees are mixed in with its own, so each goes by the name above it. */
Map figures_parse(Scope *scope, Str output)
{
    Map entries = MAP(scope, Entry);
    Digest kernel = {0}, function = {0};
    while (output.len) {
        Str line = str_cut(&output, '\n'), rest;
        Entry *entry;
        if ((rest = after(line, ": Compiling entry function '")).ptr) {
            kernel = digest_of(str_cut(&rest, '\''));
            map_add(&entries, kernel, NULL);
        } else if ((rest = after(line, ": Function properties for ")).ptr) {
            function = digest_of(rest);
        } else if (str_find(line, " bytes stack frame") && (entry = map_find(&entries, function))) {
            entry->figures.stack = number_before(line, " bytes stack frame");
            entry->figures.spill_stores = number_before(line, " bytes spill stores");
            entry->figures.spill_loads = number_before(line, " bytes spill loads");
            entry->has_frame = true;
        } else if (str_find(line, ": Used ") && (entry = map_find(&entries, kernel)) &&
                   !entry->has_usage) {
            entry->figures.registers = number_before(line, " register");
            entry->figures.barriers = number_before(line, " barrier");
            entry->figures.shared = number_before(line, " bytes smem");
            entry->has_usage = str_find(line, " register") != NULL;
        }
    }
    return entries;
}

const Figures *figures_find(const Map *figures, const char *kernel)
{
    const Entry *entry = map_find(figures, digest_of(str_of(kernel)));
    return entry && entry->has_usage && entry->has_frame ? &entry->figures : NULL;
}
