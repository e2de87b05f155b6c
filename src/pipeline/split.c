#include "pipeline/split.h"

#include "base/json_writer.h"
#include "pipeline/split_groups.h"

typedef struct {
    Scope *scope;
    const Job *job;
    const char *folder, *stem;
    ModuleIndex *index;
    Groups groups;
    Outcome total;
} Split;

const char *split_stem(Scope *scope, const char *path)
{
    Str name = strcmp(path, "-") == 0 ? STR("stdin") : path_name(path);
    Str stem = source_stem(name);
    return copy_str(scope, stem.len ? stem : name);
}

static void put_piece_name(Buf *out, const Split *s, const Target *target)
{
    buf_puts(out, s->stem);
    buf_char(out, '.');
    buf_puts(out, target->name);
    buf_puts(out, ".ptx");
}

/* `job` says what goes into the piece. */
static SplitFile write_piece(Split *s, Job job, const Target *target)
{
    Buf path = {.scope = s->scope};
    buf_printf(&path, "%s/", s->folder);
    put_piece_name(&path, s, target);
    Spool log = SPOOL(s->scope);
    job.output = output_open(s->scope, buf_text(&path));
    job.log = job.log ? &log : NULL;
    if (job.edits) {
        job.edits = alloc(s->scope, sizeof *job.edits);
        job.edits->text.scope = s->scope;
    }
    Outcome outcome = job_run(s->scope, &job);
    findings_merge(s->total.findings, outcome.findings);
    usage_merge(&s->total.usage, &outcome.usage);
    if (job.log)
        spool_copy(&log, spool_writer(s->job->log));
    Temp *file = s->total.findings->errors ? NULL : output_finish(job.output);
    release(job.output);
    return (SplitFile){file, target, job.edits};
}

static SplitFile write_group(Split *s, const Group *group)
{
    const Item *dropped;
    Submodule piece = index_submodule(s->scope, s->index, group->reached, &dropped);
    piece.target = group->target;
    piece.target_cause = group->cause;
    if (dropped)
        diagnose(s->total.findings, RULE_DEBUG_INFO_DROPPED,
                 source_place(s->scope, s->job->source, dropped->span.from),
                 "debug sections are dropped, since they describe code that the split leaves out");
    Job job = *s->job;
    job.piece = &piece;
    return write_piece(s, job, group->target);
}

static SplitFile write_whole(Split *s, const Target *target)
{
    const Policy *policy = s->job->setup->policy;
    Submodule whole = {s->index->outcome.item_edits, target, policy->target_cause};
    Job job = *s->job;
    job.piece = &whole;
    return write_piece(s, job, target);
}

/* The map is streamed, since a module may have millions of kernels. */
typedef struct {
    const Split *split;
    JsonWriter json;
    Buf name;
    Writer out;
} MapWriter;

static void put_piece(MapWriter *map, const char *key, const Target *target)
{
    map->name.len = 0;
    put_piece_name(&map->name, map->split, target);
    json_str(&map->json, key, buf_str(&map->name));
}

static void flush_map(MapWriter *map)
{
    map->out.write(map->out.context, buf_str(map->json.out));
    map->json.out->len = 0;
}

/* With several targets for the whole module, each kernel is in a list of pieces. */
static void put_kernels(MapWriter *map)
{
    const ModuleIndex *index = map->split->index;
    const Policy *policy = map->split->job->setup->policy;
    json_object(&map->json, "kernels");
    EACH (const IndexedKernel, kernel, index->kernels) {
        const char *name = symbol_at(index->outcome.names, kernel->symbol)->name;
        json_next_line(&map->json, 2);
        if (policy->targets.len) {
            json_array(&map->json, name);
            EACH (const Target *, target, policy->targets)
                put_piece(map, NULL, *target);
            json_end_array(&map->json);
        } else {
            put_piece(map, name, kernel->target);
        }
        flush_map(map);
    }
    json_last_line(&map->json, 0);
    json_end_object(&map->json);
}

static void put_variables(MapWriter *map)
{
    const Split *s = map->split;
    const NameTable *names = s->index->outcome.names;
    json_object(&map->json, "variables");
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        if (!split_duplicates(s->index, s->groups, id))
            continue;
        json_next_line(&map->json, 2);
        json_array(&map->json, symbol_at(names, id)->name);
        EACH (const Group, group, s->groups)
            if (group->reached[id])
                put_piece(map, NULL, group->target);
        json_end_array(&map->json);
        flush_map(map);
    }
    json_last_line(&map->json, 0);
    json_end_object(&map->json);
}

static Temp *write_map(const Split *s)
{
    Output *output = output_open(s->scope, format(s->scope, "%s/%s.json", s->folder, s->stem));
    Buf text = {.scope = s->scope};
    MapWriter map = {s, {&text}, {.scope = s->scope}, output_writer(output)};
    json_object(&map.json, NULL);
    json_uint(&map.json, "version", 1);
    put_kernels(&map);
    put_variables(&map);
    json_end_object(&map.json);
    json_last_line(&map.json, 0);
    flush_map(&map);
    return output_finish(output);
}

/* A kernel that no rule gives a target keeps the input's, or gets the lowest that the module has.
 */
static void settle_kernel_targets(const Split *s)
{
    const Policy *policy = s->job->setup->policy;
    const Target *lowest = policy->lowest_target ? s->index->outcome.lowest_target.target : NULL;
    EACH (IndexedKernel, kernel, s->index->kernels) {
        if (lowest && !kernel->target_cause) {
            kernel->target = lowest;
            kernel->target_cause = policy->target_cause;
        }
        if (!kernel->target)
            fail("cannot split '%s': its target is unknown; set \"target\" in the policy",
                 s->job->source->name);
    }
}

/* Each piece is validated as it is written. Of the index's findings, only those of injection's plan
 * stay. */
static void forget_findings(Split *s)
{
    const Findings *indexed = s->total.findings;
    s->total.findings = findings_new(s->scope, indexed->lint);
    s->total.usage = usage_new(s->scope, s->job->setup->policy);
    EACH (const Finding, finding, indexed->list)
        if (finding->rule == RULE_INJECT_MANGLED)
            diagnose(s->total.findings, finding->rule, finding->place, "%s", finding->message);
}

Outcome split_run(Scope *scope, const Job *job, const char *folder, SplitFiles *files)
{
    const Policy *policy = job->setup->policy;
    Split s = {scope, job, folder, split_stem(scope, job->path), index_module(scope, job)};
    s.total = s.index->outcome;
    if (!s.total.complete || (!s.total.input.target && s.total.findings->errors))
        return s.total;
    if (policy->targets.len || s.index->kernels.len)
        forget_findings(&s);
    if (!policy->targets.len) {
        settle_kernel_targets(&s);
        s.groups = split_group(scope, job, s.index, s.total.findings);
    }
    EACH (const Group, group, s.groups) {
        SplitFile piece = write_group(&s, group);
        PUSH(scope, *files) = piece;
    }
    EACH (const Target *, target, policy->targets) {
        SplitFile piece = write_whole(&s, *target);
        PUSH(scope, *files) = piece;
    }
    Temp *map = s.total.findings->errors ? NULL : write_map(&s);
    PUSH(scope, *files) = (SplitFile){map, NULL};
    return s.total;
}
