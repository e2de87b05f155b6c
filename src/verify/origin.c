#include "verify/origin.h"

#include "pipeline/index_lookup.h"

#include <sys/stat.h>

static Str read_whole(Scope *scope, const char *path)
{
    Buf text = {.scope = scope};
    Source *source = source_open(scope, path);
    source_copy(source, 0, UINT64_MAX, buf_writer(&text));
    source_close(source);
    return (Str){buf_text(&text), text.len};
}

Origins *origins_new(Scope *scope, const Rewritten *module)
{
    const Job *job = module->job;
    Str text = read_whole(scope, module->path);
    Policy *none = policy_load(scope, NULL);
    policy_finish(none);
    Setup *setup = alloc(scope, sizeof *setup);
    *setup = (Setup){none, .verified = true};
    Job indexing = {setup, source_memory(scope, job->source->name, text), job->path};
    Origins *origins = alloc(scope, sizeof *origins);
    *origins = (Origins){scope, module, text, index_module(scope, &indexing),
                         matcher_new(scope, job->setup->policy, job->path, module->target)};
    return origins;
}

static Span span_in(Str text, Str part)
{
    uint64_t from = (uint64_t)(part.ptr - text.ptr);
    return (Span){from, from + part.len};
}

/* Removes `count` lines from `*text`, but never the last one. */
static void skip_lines(Str *text, uint64_t count)
{
    for (Str rest = *text; count-- && (str_cut(&rest, '\n'), rest.len);)
        *text = rest;
}

Span origins_line(const Origins *origins, uint64_t line)
{
    Str rest = origins->text;
    skip_lines(&rest, line - 1);
    return span_in(origins->text, str_trim(str_cut(&rest, '\n')));
}

/* Braces stand for a block only at the end of a line; elsewhere they hold a vector. */
static bool ends_statement(Str text, uint64_t offset)
{
    char c = text.ptr[offset], next = text.ptr[offset + 1];
    return c == ';' || ((c == '{' || c == '}') && (next == '\n' || next == '\r'));
}

Span origins_statement(const Origins *origins, Span line)
{
    Str text = origins->text;
    Span span = line;
    while (span.from && !ends_statement(text, span.from - 1))
        span.from--;
    bool open = line.to > line.from && !memchr(text.ptr + line.from, ';', line.to - line.from);
    while (open && span.to < text.len && !ends_statement(text, span.to - 1))
        span.to++;
    return span_in(text, str_trim((Str){text.ptr + span.from, span.to - span.from}));
}

/* The lines of `text` that are `line`, blanks apart. */
static size_t count_alike(Str text, Str line)
{
    size_t count = 0;
    while (text.len)
        count += str_equal(str_trim(str_cut(&text, '\n')), line);
    return count;
}

/* The line of `text` that is `line` and has `earlier` such lines before it; or NULL. */
static const char *find_alike(Str text, Str line, size_t earlier)
{
    while (text.len) {
        Str candidate = str_trim(str_cut(&text, '\n'));
        if (str_equal(candidate, line) && !earlier--)
            return candidate.ptr;
    }
    return NULL;
}

/*
 * `item` is injected text, and `at` is an offset in it. The item may have lost .loc lines and
 * gained directives on its way, so the line is found in the file by its text.
 */
static Place injected_place(Scope *scope, const Edit *edit, Str item, size_t at)
{
    struct stat status;
    size_t start = at;
    while (start && item.ptr[start - 1] != '\n')
        start--;
    if (stat(edit->origin, &status) != 0 || !S_ISREG(status.st_mode))
        return (Place){edit->origin, edit->line, 1}; /* a pipe cannot be read again */
    Str file = read_whole(scope, edit->origin), rest = file, from_line = str_after(item, start);
    Str line = str_trim(str_cut(&from_line, '\n'));
    skip_lines(&rest, edit->line - 1);
    const char *found = find_alike(rest, line, count_alike(str_first(item, start), line));
    const char *caret = str_trim(rest).ptr;
    if (found)
        caret = item.ptr + at > line.ptr ? found + (item.ptr + at - line.ptr) : found;
    return source_place(scope, source_memory(scope, edit->origin, file),
                        (uint64_t)(caret - file.ptr));
}

/* Text that the policy wrote is shown at the place of the text that it replaces. */
static Place trace(const Origins *origins, uint64_t offset)
{
    const Edits *edits = origins->module->edits;
    Source *input = origins->module->job->source;
    uint64_t read = 0, written = 0; /* the ends of the last edit, in the input and in the result */
    for (size_t i = 0; edits && i < edits->list.len; i++) {
        const Edit *edit = &edits->list.at[i];
        uint64_t start = written + (edit->old.from - read), len = edit->new.to - edit->new.from;
        if (offset < start)
            break;
        if (offset < start + len && edit->origin)
            return injected_place(origins->scope, edit, (Str){origins->text.ptr + start, len},
                                  offset - start);
        if (offset < start + len)
            return source_place(origins->scope, input, edit->old.from);
        read = edit->old.to;
        written = start + len;
    }
    return source_place(origins->scope, input, read + (offset - written));
}

Place origins_place(const Origins *origins, uint64_t offset)
{
    Place place = trace(origins, offset);
    const char *kernel = index_kernel_at(origins->index, offset);
    if (!kernel)
        return place;
    const Wanted *wanted = matcher_run(origins->matcher, kernel, &(Tuning){0});
    place.subject = (Subject){kernel, wanted->allow};
    return place;
}
