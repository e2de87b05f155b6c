/*
 * A split reads its module in two steps. The first gives the graph of symbols.
 * Then each piece is checked in full while it is written, as the module of its own that it will be.
 */
#include "pipeline/split.h"

#include "base/pool.h"
#include "pipeline/split_check.h"
#include "pipeline/split_map.h"

typedef struct {
    Scope *scope;
    const Job *job;
    const char *folder, *stem;
    SplitFiles *files;
    ModuleIndex *index;
    Groups groups;
    VEC(Submodule) pieces;
    size_t largest; /* the piece that gets the porter */
    Outcome total;
} Split;

/* What a thread hands back. All of it belongs to `scope`. */
typedef struct {
    Scope *scope;
    Outcome outcome;
    Spool log;
    SplitFile file;
} WrittenPiece;

const char *split_stem(Scope *scope, const char *path)
{
    Str name = strcmp(path, "-") == 0 ? STR("stdin") : path_name(path);
    Str stem = source_stem(name);
    return copy_str(scope, stem.len ? stem : name);
}

static Output *open_piece(Scope *scope, const Split *s, const Target *target)
{
    Buf path = {.scope = scope};
    buf_printf(&path, "%s/", s->folder);
    put_piece_name(&path, s->stem, target);
    return output_open(scope, buf_text(&path));
}

static void write_piece(Task *task, void *context)
{
    const Split *s = context;
    const Submodule *piece = &s->pieces.at[task->index];
    Scope *scope = scope_child(&task->scope);
    Spool log = SPOOL(scope);
    Job job = *s->job;
    Source own = *job.source; /* a file is read by offset, so threads can share its descriptor */
    if (own.seekable)
        job.source = &own;
    job.submodule = piece;
    job.porter = task->index == s->largest ? job.porter : NULL;
    job.output = open_piece(scope, s, piece->target);
    job.log = job.log ? &log : NULL;
    if (job.edits) {
        job.edits = alloc(scope, sizeof *job.edits);
        job.edits->text.scope = scope;
    }
    Outcome outcome = job_run(scope, &job);
    Temp *file = outcome.findings->errors ? NULL : output_finish(job.output);
    release(job.output);
    WrittenPiece *written = task->result = alloc(scope, sizeof *written);
    *written = (WrittenPiece){scope, outcome, log, {file, piece->target, job.edits}};
}

static void take_piece(Task *task, void *context)
{
    Split *s = context;
    WrittenPiece *written = task->result;
    if (task->error)
        fail("%s", task->error);
    adopt(s->scope, written->scope);
    findings_merge(s->total.findings, written->outcome.findings);
    usage_merge(&s->total.usage, &written->outcome.usage);
    if (s->job->log)
        spool_copy(&written->log, spool_writer(s->job->log));
    PUSH(s->scope, *s->files) = written->file;
}

static Temp *write_map(const Split *s)
{
    const Policy *policy = s->job->setup->policy;
    Output *output = output_open(s->scope, format(s->scope, "%s/%s.json", s->folder, s->stem));
    split_map_write(s->scope, s->index, s->groups, (Archs){policy->targets.at, policy->targets.len},
                    s->stem, output_writer(output));
    return output_finish(output);
}

/* A kernel that no rule gives a target keeps the input's, or gets the module's lowest. */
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

static void plan_piece(Split *s, const Group *group)
{
    const Item *dropped;
    Submodule piece = index_submodule(s->scope, s->index, group->reached, &dropped);
    piece.target = group->target;
    piece.target_cause = group->cause;
    if (dropped)
        diagnose(s->total.findings, RULE_DEBUG_INFO_DROPPED,
                 source_place(s->scope, s->job->source, dropped->span.from),
                 "debug sections are dropped, since they describe code that the split leaves out");
    PUSH(s->scope, s->pieces) = piece;
}

static void plan_whole_modules(Split *s)
{
    const Policy *policy = s->job->setup->policy;
    EACH (const Target *, target, policy->targets)
        PUSH(s->scope, s->pieces) =
            (Submodule){s->index->outcome.item_edits, *target, policy->target_cause};
}

static void plan_groups(Split *s)
{
    settle_kernel_targets(s);
    s->groups = groups_new(s->scope, s->index, RULE_COUNT);
    split_check(s->scope, s->job, s->index, s->groups, s->total.findings);
    EACH (const Group, group, s->groups)
        plan_piece(s, group);
}

/* The pieces' own findings replace the index's. Only planning an injection is not done again. */
static void forget_findings(Split *s)
{
    const Findings *indexed = s->total.findings;
    s->total.findings = findings_new(s->scope, indexed->lint);
    s->total.usage = usage_new(s->scope, s->job->setup->policy);
    EACH (const Finding, finding, indexed->list)
        if (finding->rule == RULE_INJECT_MANGLED)
            diagnose(s->total.findings, finding->rule, finding->place, "%s", finding->message);
}

static bool has_pieces(const ModuleIndex *index, const Policy *policy)
{
    return index->outcome.complete && (index->kernels.len || policy->targets.len);
}

static uint64_t bytes_dropped(const Submodule *piece)
{
    uint64_t bytes = 0;
    EACH (const ItemEdit, edit, piece->edits)
        bytes += edit->old.to - edit->old.from;
    return bytes;
}

/* The one that has most of the module, while the others have little to do; or else SIZE_MAX. */
static size_t find_largest(const Split *s)
{
    size_t largest = SIZE_MAX;
    for (size_t i = 0; i < s->pieces.len; i++) {
        if (bytes_dropped(&s->pieces.at[i]) > s->job->source->size / 3)
            continue;
        if (largest != SIZE_MAX)
            return SIZE_MAX;
        largest = i;
    }
    return largest;
}

Outcome split_run(Scope *scope, const Job *job, const char *folder, unsigned threads,
                  SplitFiles *files)
{
    Split s = {scope, job, folder, split_stem(scope, job->path), files, index_module(scope, job)};
    s.total = s.index->outcome;
    bool header_is_faulty = !s.total.input.target && s.total.findings->errors;
    if (!s.total.complete || header_is_faulty)
        return s.total;
    if (has_pieces(s.index, job->setup->policy))
        forget_findings(&s);
    if (job->setup->policy->targets.len)
        plan_whole_modules(&s);
    else
        plan_groups(&s);
    s.largest = find_largest(&s);
    pool_run(scope, &(Work){s.pieces.len, job->source->seekable ? threads : 1, NULL, write_piece,
                            take_piece, &s});
    Temp *map = s.total.findings->errors ? NULL : write_map(&s);
    PUSH(scope, *files) = (SplitFile){map, NULL};
    return s.total;
}
