#include "pipeline/module_index.h"

#include "isa/runtime.h"

bool index_needs_linking(Scope *scope, const ModuleIndex *survey, Source *source)
{
    const Graph *graph = survey->graph;
    Buf name = {.scope = scope};
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (!node->function || node->defined || !node->last_user)
            continue;
        name.len = 0;
        graph_name(graph, id, source, &name);
        if (!is_system_call(buf_str(&name)))
            return true;
    }
    return false;
}

/* Whether the module makes indirect calls, or has tables of functions. */
static bool has_function_pointers(const ModuleIndex *survey)
{
    const Graph *graph = survey->graph;
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (node->calls_indirectly)
            return true;
        EACH_EDGE (edge, graph, id)
            if (!node->function && graph_node(graph, edge->to)->function)
                return true;
    }
    return false;
}

static bool on_event(void *context, const Event *event, const ItemEdit *cut)
{
    Graph *graph = ((ModuleIndex *)context)->graph;
    graph_event(graph, event, cut);
    return graph->percent_names;
}

static void on_kernel(void *context, const Kernel *kernel)
{
    ModuleIndex *survey = context;
    PUSH(survey->graph->scope, survey->kernels) =
        (IndexedKernel){survey->graph->item.node, kernel->target, kernel->wanted->target_cause};
    if (survey->next.kernel)
        survey->next.kernel(survey->next.context, kernel);
}

ModuleIndex *index_module(Scope *scope, const Job *job)
{
    ModuleIndex *survey = alloc(scope, sizeof *survey);
    survey->graph = graph_new(scope);
    survey->next = job->observer;
    job->source->reread = true;
    survey->outcome = job_run(scope, &(Job){job->setup, job->source, job->path, .survey = true,
                                            .observer = {NULL, on_event, on_kernel, survey}});
    survey->has_pointers = has_function_pointers(survey);
    return survey;
}

NodeId *index_marks(Scope *scope, const ModuleIndex *survey)
{
    return alloc(scope, (survey->graph->nodes.len + 1) * sizeof(NodeId));
}

static void drop(Scope *scope, ItemEdits *cuts, uint64_t from, uint64_t to)
{
    ItemEdit *last = cuts->len ? &cuts->at[cuts->len - 1] : NULL;
    if (last && !last->injected && last->old.to == from)
        last->old.to = to;
    else if (from < to)
        PUSH(scope, *cuts) = (ItemEdit){.after = from, .old = {from, to}};
}

/* Injection's own cuts that bring nothing in have no item, and hold for every piece. */
static void keep_removals(Scope *scope, ItemEdits *cuts, const ItemEdits *planned, size_t *next,
                          uint64_t before)
{
    for (; *next < planned->len && planned->at[*next].after < before; ++*next)
        if (!planned->at[*next].injected)
            drop(scope, cuts, planned->at[*next].after, planned->at[*next].old.to);
}

Submodule index_submodule(Scope *scope, const ModuleIndex *survey, const NodeId *kept,
                          const Item **dropped)
{
    bool partial = false;
    EACH (const Item, item, survey->graph->items)
        partial |= item->defines && item->node && !kept[item->node];
    Submodule piece = {0};
    size_t next = 0;
    if (dropped)
        *dropped = NULL;
    EACH (const Item, item, survey->graph->items) {
        const ItemEdit *cut = item->cut;
        bool dangles = partial && item->describes_code,
             keep = item->node ? kept[item->node] != 0 : !dangles;
        keep_removals(scope, &piece.cuts, &survey->outcome.cuts, &next,
                      cut ? cut->after : item->after);
        if (dangles && dropped && !*dropped && item->filled)
            *dropped = item;
        if (dangles)
            piece.debug_cause = "dropping the debug sections";
        if (keep && cut)
            PUSH(scope, piece.cuts) = *cut;
        else if (!keep)
            drop(scope, &piece.cuts, cut ? cut->after : item->after,
                 cut ? cut->old.to : item->span.to);
    }
    keep_removals(scope, &piece.cuts, &survey->outcome.cuts, &next, UINT64_MAX);
    return piece;
}

Place index_kernel_place(const ModuleIndex *survey, size_t kernel, Source *source)
{
    return graph_place(survey->graph, survey->kernels.at[kernel].node, source);
}

Isolation index_isolate(Scope *scope, const ModuleIndex *survey, size_t kernel)
{
    const Graph *graph = survey->graph;
    NodeId root = survey->kernels.at[kernel].node, *reached = index_marks(scope, survey);
    graph_reach(scope, graph, root, reached, root);
    Isolation isolation = {0};
    /* Debug information, and pointers to functions anywhere, change how ptxas compiles calls. */
    bool whole = survey->outcome.debug;
    for (NodeId id = 1; id <= graph->nodes.len; id++) {
        const Node *node = graph_node(graph, id);
        if (!reached[id])
            continue;
        whole |= node->calls_indirectly ||
                 (survey->has_pointers && node->function && node->defined && !node->entry);
        isolation.sets_registers |= node->sets_registers;
    }
    if (!whole) {
        isolation.alone = alloc(scope, sizeof *isolation.alone);
        *isolation.alone = index_submodule(scope, survey, reached, NULL);
    }
    return isolation;
}
