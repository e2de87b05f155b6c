#include "pipeline/split.h"

#include "base/escape.h"
#include "isa/runtime.h"
#include "pipeline/module_index.h"
#include "rewrite/writes.h"

enum { SHARED_REPORTED_MAX = 20 };

/* The kernels of one target. */
typedef struct {
    const Target *target;
    const char *cause;
    NodeId *reached; /* by node: a kernel of this group that needs it, or 0 */
} Group;

typedef struct {
    Scope *scope;
    const Job *job;
    const ModuleIndex *survey;
    VEC(Group) groups;
    Findings *findings;
} Split;

const char *split_stem(Scope *scope, const char *path)
{
    Str name = strcmp(path, "-") == 0 ? STR("stdin") : path_name(path);
    Str stem = source_stem(name);
    return copy_str(scope, stem.len ? stem : name);
}

static Group *group_of(Split *s, const IndexedKernel *kernel)
{
    const Target *target = kernel->target;
    const Graph *graph = s->survey->graph;
    EACH (Group, group, s->groups)
        if (group->target == target)
            return group;
    Group group = {.target = target, .reached = index_marks(s->scope, s->survey)};
    for (NodeId id = 1; id <= graph->nodes.len; id++)
        if (graph_node(graph, id)->unfollowed)
            group.reached[id] = kernel->node;
    PUSH(s->scope, s->groups) = group;
    return &s->groups.at[s->groups.len - 1];
}

/* The first two groups that need `node`; false if there are not two. */
static bool is_shared(const Split *s, NodeId node, const Group *users[2])
{
    size_t count = 0;
    EACH (const Group, group, s->groups)
        if (count < 2 && group->reached[node])
            users[count++] = group;
    return count == 2;
}

static bool on_event(void *writes, const Event *event, const ItemEdit *cut)
{
    (void)cut;
    writes_event(writes, event);
    return true;
}

/* Reads again just the symbols that name one of the `suspects`. */
static const bool *find_writes(const Split *s, const bool *suspects)
{
    const Graph *graph = s->survey->graph;
    NodeId *users = index_marks(s->scope, s->survey);
    for (NodeId id = 1; id <= graph->nodes.len; id++)
        EACH_EDGE (edge, graph, id)
            users[id] |= suspects[edge->to];
    Submodule piece = index_submodule(s->scope, s->survey, users, NULL);
    Writes *writes = writes_new(s->scope, graph);
    job_run(s->scope, &(Job){s->job->setup, s->job->source, s->job->path, .piece = &piece,
                             .survey = true, .observer = {.event = on_event, .context = writes}});
    return writes->written;
}

static const char *name_of(const Split *s, NodeId node)
{
    Buf symbol = {.scope = s->scope}, name = {.scope = s->scope};
    graph_name(s->survey->graph, node, s->job->source, &symbol);
    readable_name(&name, buf_text(&symbol));
    return buf_text(&name);
}

/* What compilers make for string literals, virtual tables and constant initial values. */
static bool is_literal(const Split *s, NodeId node)
{
    static const char *const prefixes[] = {
        "__PRETTY_FUNCTION__", "__FUNCTION__", "__func__", "_ZTV", "_ZTT", "_ZTC"};
    Buf name = {.scope = s->scope};
    graph_name(s->survey->graph, node, s->job->source, &name);
    bool literal = is_literal_name(buf_str(&name));
    for (size_t i = 0; i < COUNT(prefixes); i++)
        literal |= str_starts(buf_str(&name), prefixes[i]);
    release(name.ptr);
    return literal;
}

static void flag_shared(const Split *s, NodeId id, const Group *const users[2])
{
    bool constant = graph_node(s->survey->graph, id)->constant;
    diagnose(
        s->findings, constant ? RULE_SPLIT_HOST_CONSTANT : RULE_SPLIT_SHARED_STATE,
        graph_place(s->survey->graph, id, s->job->source),
        "the %s '%.100s' is used by '%.100s' (%s) and by '%.100s' (%s), and each would get its "
        "own copy",
        constant ? "uninitialised constant" : "writable variable", name_of(s, id),
        name_of(s, users[0]->reached[id]), users[0]->target->name,
        name_of(s, users[1]->reached[id]), users[1]->target->name);
}

static void check_shared_state(const Split *s)
{
    const Graph *graph = s->survey->graph;
    const Group *users[2];
    bool *suspects = alloc(s->scope, graph->nodes.len + 1), any = false;
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        bool state = node->global || (node->constant && !node->initialised);
        suspects[id] =
            state && is_shared(s, id, users) && !(node->initialised && is_literal(s, id));
        any |= suspects[id] && node->initialised;
    }
    const bool *written = any ? find_writes(s, suspects) : NULL;
    size_t variables = 0, constants = 0; /* apart, so that warnings never crowd out an error */
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (!suspects[id] || (node->initialised && !node->managed && written && !written[id]) ||
            !is_shared(s, id, users))
            continue;
        if (++*(node->constant ? &constants : &variables) <= SHARED_REPORTED_MAX)
            flag_shared(s, id, users);
    }
}

static SplitFile write_piece(Split *s, const Group *group, const char *path, Outcome *total)
{
    const Item *dropped;
    Submodule piece = index_submodule(s->scope, s->survey, group->reached, &dropped);
    piece.target = group->target;
    piece.target_cause = group->cause;
    if (dropped)
        diagnose(s->findings, RULE_DEBUG_INFO_DROPPED,
                 source_place(s->scope, s->job->source, dropped->span.from),
                 "debug sections are dropped, since they describe code that the split leaves out");
    Spool log = SPOOL(s->scope);
    Job job = *s->job;
    job.piece = &piece;
    job.output = output_open(s->scope, path);
    job.log = job.log ? &log : NULL;
    if (job.edits) {
        job.edits = alloc(s->scope, sizeof *job.edits);
        job.edits->text.scope = s->scope;
    }
    Outcome outcome = job_run(s->scope, &job);
    findings_merge(s->findings, outcome.findings);
    usage_merge(&total->usage, &outcome.usage);
    if (job.log)
        spool_copy(&log, spool_writer(s->job->log));
    Temp *file = s->findings->errors ? NULL : output_finish(job.output);
    release(job.output);
    return (SplitFile){file, group->target, job.edits};
}

static Temp *write_map(const Split *s, const char *stem, const char *path)
{
    Output *output = output_open(s->scope, path);
    Writer out = output_writer(output);
    Buf line = {.scope = s->scope}, text = {.scope = s->scope};
    out.write(out.context, STR("{\"version\": 1, \"kernels\": {"));
    EACH (const IndexedKernel, kernel, s->survey->kernels) {
        line.len = text.len = 0;
        buf_puts(&line, kernel == s->survey->kernels.at ? "\n  " : ",\n  ");
        graph_name(s->survey->graph, kernel->node, s->job->source, &text);
        escape_json(&line, buf_str(&text));
        buf_puts(&line, ": ");
        text.len = 0;
        buf_printf(&text, "%s.%s.ptx", stem, kernel->target->name);
        escape_json(&line, buf_str(&text));
        out.write(out.context, buf_str(&line));
    }
    out.write(out.context, STR("\n}}\n"));
    return output_finish(output);
}

Outcome split_run(Scope *scope, const Job *job, const char *folder, SplitFiles *files)
{
    Split s = {scope, job, index_module(scope, job),
               .findings = findings_new(scope, &job->setup->policy->lint)};
    Outcome total = s.survey->outcome;
    if (!total.complete || (!total.input.target && total.findings->errors))
        return total;
    EACH (const IndexedKernel, kernel, s.survey->kernels) {
        if (!kernel->target)
            fail("cannot split '%s': its target is unknown; set \"target\" in the policy",
                 job->source->name);
        Group *group = group_of(&s, kernel);
        group->cause = group->cause ? group->cause : kernel->target_cause;
        graph_reach(scope, s.survey->graph, kernel->node, group->reached, kernel->node);
    }
    /* Each piece is validated as it is written; without kernels there is only the survey. */
    if (s.groups.len) {
        EACH (const Finding, finding, total.findings->list)
            if (finding->rule == RULE_INJECT_MANGLED) /* only the survey plans the injection */
                diagnose(s.findings, finding->rule, finding->place, "%s", finding->message);
        total.findings = s.findings;
        total.usage = usage_new(scope, job->setup->policy);
    }
    check_shared_state(&s);
    const char *stem = split_stem(scope, job->path);
    EACH (const Group, group, s.groups) {
        SplitFile piece = write_piece(
            &s, group, format(scope, "%s/%s.%s.ptx", folder, stem, group->target->name), &total);
        PUSH(scope, *files) = piece;
    }
    Temp *map = total.findings->errors
                    ? NULL
                    : write_map(&s, stem, format(scope, "%s/%s.json", folder, stem));
    PUSH(scope, *files) = (SplitFile){map, NULL};
    return total;
}
