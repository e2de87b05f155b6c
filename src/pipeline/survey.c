#include "pipeline/survey.h"

static bool on_event(void *context, const Event *event, const Cut *cut)
{
    Graph *graph = ((Survey *)context)->graph;
    graph_event(graph, event, cut);
    return graph->percent_names;
}

static void on_kernel(void *context, const Kernel *kernel)
{
    Survey *survey = context;
    PUSH(survey->graph->scope, survey->kernels) =
        (SurveyedKernel){survey->graph->item.node, kernel->target, kernel->wanted->target_cause};
    if (survey->next.kernel)
        survey->next.kernel(survey->next.context, kernel);
}

Survey *survey_run(Scope *scope, const Job *job)
{
    Survey *survey = alloc(scope, sizeof *survey);
    survey->graph = graph_new(scope);
    survey->next = job->observer;
    job->source->reread = true;
    survey->outcome = job_run(scope, &(Job){job->setup, job->source, job->path, .survey = true,
                                            .observer = {NULL, on_event, on_kernel, survey}});
    return survey;
}

NodeId *survey_marks(Scope *scope, const Survey *survey)
{
    return alloc(scope, (survey->graph->nodes.len + 1) * sizeof(NodeId));
}

static void drop(Scope *scope, Cuts *cuts, uint64_t from, uint64_t to)
{
    Cut *last = cuts->len ? &cuts->at[cuts->len - 1] : NULL;
    if (last && !last->injected && last->old.to == from)
        last->old.to = to;
    else if (from < to)
        PUSH(scope, *cuts) = (Cut){.after = from, .old = {from, to}};
}

/* Injection's own cuts that bring nothing in have no item, and hold for every piece. */
static void keep_removals(Scope *scope, Cuts *cuts, const Cuts *planned, size_t *next,
                          uint64_t before)
{
    for (; *next < planned->len && planned->at[*next].after < before; ++*next)
        if (!planned->at[*next].injected)
            drop(scope, cuts, planned->at[*next].after, planned->at[*next].old.to);
}

Piece survey_piece(Scope *scope, const Survey *survey, const NodeId *kept, const Item **dropped)
{
    bool partial = false;
    EACH (const Item, item, survey->graph->items)
        partial |= item->defines && item->node && !kept[item->node];
    Piece piece = {0};
    size_t next = 0;
    if (dropped)
        *dropped = NULL;
    EACH (const Item, item, survey->graph->items) {
        const Cut *cut = item->cut;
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
