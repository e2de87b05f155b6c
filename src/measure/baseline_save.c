#include "measure/baseline_save.h"

#include "measure/baseline.h"
#include "measure/figures_json.h"
#include "measure/identity.h"
#include "measure/variety.h"

#include <stdlib.h>

/* A line has a signature or a file only if it takes that to tell its kernel from another. */
typedef struct {
    Map signatures; /* by name and architecture */
    Map files;      /* by signature, architecture and the end of the path */
} Namesakes;

static Digest name_key(const Row *row)
{
    return name_on_arch(row->identity->key, &row->module->arch);
}

static Digest file_key(const Row *row, unsigned depth)
{
    Digest key = digest_with(name_key(row), row->identity->signature_key);
    return digest_with(digest_with(key, depth), digest_of(path_tail(row->module->file, depth)).low);
}

static void add_file(Map *files, const Row *row, unsigned depth)
{
    variety_add(files, file_key(row, depth),
                digest_of(path_tail(row->module->file, PATH_DEPTH_MAX)).low);
}

static Namesakes find_namesakes(Scope *scope, Rows rows)
{
    Namesakes namesakes = {MAP(scope, Variety), MAP(scope, Variety)};
    EACH (Row *, row, rows) {
        variety_add(&namesakes.signatures, name_key(*row), (*row)->identity->signature_key);
        add_file(&namesakes.files, *row, 0);
    }
    EACH (Row *, row, rows)
        if (varies(&namesakes.files, file_key(*row, 0)))
            for (unsigned depth = 1; depth <= PATH_DEPTH_MAX; depth++)
                add_file(&namesakes.files, *row, depth);
    return namesakes;
}

static void put_identity(JsonWriter *json, const Row *row, const Namesakes *namesakes, Buf *name)
{
    stable_name(name, row->identity->name);
    json_str(json, "name", buf_str(name));
    if (varies(&namesakes->signatures, name_key(row))) {
        stable_name(name, row->identity->signature);
        json_str(json, "signature", buf_str(name));
    }
    unsigned depth = 0;
    while (depth < PATH_DEPTH_MAX && varies(&namesakes->files, file_key(row, depth)))
        depth++;
    if (depth)
        json_str(json, "file", path_tail(row->module->file, depth));
    json_string(json, "arch", row->module->arch.text);
}

static void put_unless(JsonWriter *json, const char *key, unsigned figure, unsigned usual)
{
    if (figure != usual)
        json_figure(json, key, figure);
}

static void put_measurement(JsonWriter *json, Measurement measurement)
{
    const Resources *figures = &measurement.figures;
    json_figure(json, "registers", figures->registers);
    put_unless(json, "register_cap", measurement.cap, REGISTERS_MAX);
    put_unless(json, "spill_stores", figures->spill_stores, 0);
    put_unless(json, "spill_loads", figures->spill_loads, 0);
    put_unless(json, "callee_spill_stores", figures->callee_spill_stores, 0);
    put_unless(json, "stack", figures->total_stack, 0);
    put_unless(json, "frame", figures->stack, figures->total_stack);
    put_unless(json, "shared", figures->shared, 0);
    put_unless(json, "dynamic_shared", measurement.dynamic_shared, 0);
    put_unless(json, "barriers", figures->barriers, 0);
    if (measurement.threads_from < THREADS_BEST)
        json_figure(json, block_keys[measurement.threads_from], measurement.threads);
    measurement.occupancy.fraction = (unsigned)(measurement.occupancy.fraction * 1000 + 0.5) / 1e3;
    json_occupancy(json, &measurement);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Strings sorted_lines(Scope *scope, Rows rows)
{
    Namesakes namesakes = find_namesakes(scope, rows);
    Strings lines = {0};
    Buf line = {.scope = scope}, name = {.scope = scope};
    EACH (Row *, row, rows) {
        line.len = 0;
        JsonWriter json = {&line};
        json_object(&json, NULL);
        put_identity(&json, *row, &namesakes, &name);
        put_measurement(&json, (*row)->now);
        json_end_object(&json);
        PUSH(scope, lines) = copy_str(scope, buf_str(&line));
    }
    if (lines.len)
        qsort((void *)lines.at, lines.len, sizeof *lines.at, by_text);
    return lines;
}

Str baseline_text(Scope *scope, Rows rows, Numbers toolkits)
{
    Buf out = {.scope = scope};
    JsonWriter json = {&out};
    json_object(&json, NULL);
    json_uint(&json, "version", BASELINE_VERSION);
    json_array(&json, "toolkits");
    EACH (const size_t, toolkit, toolkits)
        json_string(&json, NULL, format(scope, "%u.%u", VERSION_ARG((Version)*toolkit)));
    json_end_array(&json);
    json_array(&json, "kernels");
    Scope *sorting = scope_child(scope);
    Strings lines = sorted_lines(sorting, rows);
    EACH (const char *, line, lines) {
        json_next_line(&json, 2);
        buf_puts(&out, *line);
        json.after_value = true;
    }
    release(sorting);
    json_last_line(&json, 0);
    json_end_array(&json);
    json_end_object(&json);
    buf_char(&out, '\n');
    return buf_str(&out);
}
