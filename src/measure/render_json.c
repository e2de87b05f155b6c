/* A report for programs. It is also a baseline, of version 1. */
#include "measure/render.h"

#include "diag/print.h"
#include "measure/figures_json.h"
#include "measure/summary.h"
#include "pipeline/describe.h"

enum { FLUSH_SIZE = 64 << 10 };

static void flush(Buf *out)
{
    fwrite(buf_text(out), 1, out->len, stdout);
    out->len = 0;
}

static void put_measurement(JsonWriter *json, const Measurement *measurement)
{
    const Resources *figures = &measurement->figures;
    json_figure(json, "registers", figures->registers);
    json_figure(json, "spill_stores", figures->spill_stores);
    json_figure(json, "spill_loads", figures->spill_loads);
    json_figure(json, "stack", figures->total_stack);
    json_figure(json, "frame", figures->stack);
    json_figure(json, "shared", figures->shared);
    json_figure(json, "dynamic_shared", measurement->dynamic_shared);
    json_figure(json, "barriers", figures->barriers);
    json_figure(json, "callee_spill_stores", figures->callee_spill_stores);
    json_figure(json, "threads", measurement->threads);
    json_figure(json, "blocks_per_sm", measurement->occupancy.blocks);
    json_occupancy(json, measurement);
}

/* `measurement` may be NULL. */
static void put_earlier(JsonWriter *json, const char *key, const Measurement *measurement)
{
    if (!measurement || !measurement->taken) {
        json_null(json, key);
        return;
    }
    json_object(json, key);
    put_measurement(json, measurement);
    json_figure(json, "register_cap", measurement->cap);
    json_end_object(json);
}

static void begin_kernel(JsonWriter *json, const Row *row, const Policy *policy)
{
    const Measured *module = row->module;
    const Wanted wanted = {.rules = row->rules};
    CubinKernel code = {row_symbol(row), .register_cap = row->now.cap, .tuning = *row->tuning};
    Kernel kernel = {row_symbol(row), row->place, .tuning = row->tuning, .wanted = &wanted,
                     .target = module->outcome.result.target};
    if (module->image->kind == IMAGE_PTX)
        describe_kernel(json, &kernel, row->identity->signature, row->now.cap, policy);
    else
        describe_cubin_kernel(json, &(Cubin){module->arch}, &code, row->identity->signature,
                              &wanted, policy);
}

/* `rank` is 0 if the kernels are not ranked. */
static void put_kernel(JsonWriter *json, const Row *row, size_t rank, const Policy *policy)
{
    const Measurement *now = row_shown(row);
    begin_kernel(json, row, policy);
    put_measurement(json, now);
    json_string(json, "threads_from", threads_from_names[now->threads_from]);
    json_string(json, "limited_by", has_occupancy(now) ? limit_names[now->occupancy.limit] : NULL);
    json_string(json, "why_unknown", measurement_has_unknown(now) ? row->why_unknown : NULL);
    json_bool(json, "passed", !row->failed);
    if (rank)
        json_uint(json, "rank", rank);
    if (policy->path)
        put_earlier(json, "before", row->before);
    if (row->comparison) {
        json_string(json, "change", change_names[row->comparison->change]);
        put_earlier(json, "baseline", &row->comparison->old);
    }
    json_end_object(json);
}

static void begin_module(JsonWriter *json, const Measured *module)
{
    json_next_line(json, 2);
    if (module->image->kind == IMAGE_PTX)
        describe_ptx(json, module->image, &module->outcome, module->target, module->toolkit);
    else
        describe_cubin(json, module->image, &(Cubin){module->arch, .toolkit = module->toolkit});
    json_bool(json, "unlinked", module->unlinked);
    json_array(json, "kernels");
}

typedef struct {
    const Row *row;
    size_t rank;
} Ranked;

typedef VEC(Ranked) RankedRows;

static Digest module_key(const Measured *module)
{
    return digest_with((Digest){0}, (uintptr_t)module);
}

/* Unless they are ranked, all rows are there, in the order of their module. */
static Map rows_by_module(Scope *scope, Rows rows, bool ranked)
{
    Map modules = MAP(scope, RankedRows);
    for (size_t i = 0, rank = 0; i < rows.len; i++) {
        rank += ranked && (!i || rows.at[i]->kernel != rows.at[i - 1]->kernel);
        RankedRows *own = map_add(&modules, module_key(rows.at[i]->module), NULL);
        PUSH(scope, *own) = (Ranked){rows.at[i], rank};
    }
    return modules;
}

static void put_modules(JsonWriter *json, const Results *results, const Shown *shown, bool ranked)
{
    Map modules = rows_by_module(json->out->scope, ranked ? shown->rows : results->rows, ranked);
    json_array(json, "modules");
    EACH (Measured *, module, results->modules) {
        const RankedRows *own = map_add(&modules, module_key(*module), NULL);
        if (!(*module)->measured || ((*module)->rows.len && !own->len))
            continue;
        begin_module(json, *module);
        EACH (const Ranked, kernel, *own) {
            json_next_line(json, 4);
            put_kernel(json, kernel->row, kernel->rank, results->policy);
            if (json->out->len > FLUSH_SIZE)
                flush(json->out);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_last_line(json, 0);
    json_end_array(json);
}

static void put_summary(JsonWriter *json, const Results *results)
{
    Summary summary = summarise(json->out->scope, results);
    Strings notes = summary_notes(json->out->scope, results);
    json_object(json, "summary");
    json_uint(json, "kernels", results->kernel_count);
    json_uint(json, "spilling", summary.spilling);
    json_uint(json, "failing", summary.failing);
    json_uint(json, "unknown", summary.unknown);
    json_array(json, "notes");
    EACH (const char *, note, notes)
        json_string(json, NULL, *note);
    json_end_array(json);
    json_end_object(json);
}

static void put_gone(JsonWriter *json, const Results *results)
{
    json_array(json, "gone");
    EACH (const BaselineKernel *, old, results->gone) {
        json_next_line(json, 2);
        json_object(json, NULL);
        json_string(json, "name", (*old)->label);
        json_string(json, "arch", (*old)->arch.text);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_findings(JsonWriter *json, const Results *results)
{
    json_array(json, "findings");
    EACH (const Findings *, findings, results->findings)
        EACH (const Finding, finding, (*findings)->list) {
            json_next_line(json, 2);
            finding_json(json, finding);
        }
    json_end_array(json);
}

void render_json(Scope *scope, const Results *results, const Shown *shown, bool ranked)
{
    Buf out = {.scope = scope};
    JsonWriter json = {&out};
    json_object(&json, NULL);
    json_uint(&json, "version", 1);
    json_bool(&json, "passed", results->verdict == VERDICT_PASSED);
    put_summary(&json, results);
    put_modules(&json, results, shown, ranked);
    if (results->baseline)
        put_gone(&json, results);
    put_findings(&json, results);
    json_end_object(&json);
    buf_char(&out, '\n');
    flush(&out);
}
