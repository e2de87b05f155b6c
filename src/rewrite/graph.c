#include "rewrite/graph.h"

Graph *graph_new(Scope *scope)
{
    Graph *graph = alloc(scope, sizeof *graph);
    graph->scope = scope;
    graph->nodes = MAP(scope, Node);
    return graph;
}

NodeId graph_add(Graph *graph, Digest name)
{
    return (NodeId)map_number(&graph->nodes, map_add(&graph->nodes, name, NULL)) + 1;
}

NodeId graph_find(const Graph *graph, Digest name)
{
    const Node *node = map_find(&graph->nodes, name);
    return node ? (NodeId)map_number(&graph->nodes, node) + 1 : 0;
}

Node *graph_node(const Graph *graph, NodeId id)
{
    return map_at(&graph->nodes, id - 1);
}

Digest graph_key(const Graph *graph, NodeId id)
{
    return map_key(&graph->nodes, id - 1);
}

void graph_name(const Graph *graph, NodeId id, Source *module, Buf *out)
{
    const Node *node = graph_node(graph, id);
    if (node->injected)
        buf_puts(out, node->injected->name);
    else
        source_copy(module, node->name.from, node->name.to, buf_writer(out));
}

Place graph_place(const Graph *graph, NodeId id, Source *module)
{
    const Node *node = graph_node(graph, id);
    return node->injected ? node->injected->place
                          : source_place(graph->scope, module, node->name.from);
}

static void add_edge(Graph *graph, NodeId from, NodeId to)
{
    if (from == to || graph_node(graph, to)->last_user == from)
        return;
    PUSH(graph->scope, graph->edges) = (Edge){to, graph_node(graph, from)->edges};
    graph_node(graph, from)->edges = (uint32_t)graph->edges.len;
    graph_node(graph, to)->last_user = from;
}

static Node *declare(Graph *graph, const Event *event, Str name, bool defines)
{
    NodeId id = graph_add(graph, digest_of(name));
    /* The variables of one list can only be kept or dropped together. */
    if (graph->item.node) {
        add_edge(graph, id, graph->item.node);
        add_edge(graph, graph->item.node, id);
    }
    graph->item.node = id;
    graph->item.defines = defines;
    graph->percent_names |= name.ptr[0] == '%';
    Node *node = graph_node(graph, id);
    if (defines || !node->name.to) {
        node->name = event->span;
        node->injected = graph->item.cut ? graph->item.cut->injected : NULL;
    }
    node->defined |= defines;
    return node;
}

static void declare_variable(Graph *graph, const Event *event)
{
    const VarDecl *decl = event->decl;
    bool defines = decl->linkage != KW_EXTERN;
    Node *node = declare(graph, event, event->text, defines);
    node->global |= defines && decl->space == KW_GLOBAL && !keywords[decl->type].opaque;
    node->constant |= defines && decl->space == KW_CONST;
    node->unfollowed |= event->number != 0;
    node->initialised |= decl->initialised;
    node->managed |= decl->managed;
    if (event->number)
        graph->item.node = 0;
}

static NodeId look_up(Graph *graph, Str name)
{
    return graph->open ? graph_add(graph, digest_of(name)) : graph_find(graph, digest_of(name));
}

static void refer(Graph *graph, Str name)
{
    graph->item.filled = graph->item.kind == ITEM_SECTION;
    if (graph->item.filled)
        return;
    NodeId id = look_up(graph, name);
    if (id && graph->item.node && !graph_node(graph, id)->hidden)
        add_edge(graph, graph->item.node, id);
}

static void note_instruction(Graph *graph, const Event *event)
{
    if (!graph->item.node)
        return;
    NodeId callee = event->kind == EVENT_CALL ? graph_find(graph, digest_of(event->text)) : 0;
    Node *caller = graph_node(graph, graph->item.node);
    caller->sets_registers |= event->kind == EVENT_SETMAXNREG;
    caller->calls_indirectly |=
        event->kind == EVENT_CALL && (!callee || !graph_node(graph, callee)->function);
}

static void hide(Graph *graph, Str name, unsigned depth)
{
    NodeId id = look_up(graph, name);
    if (id) {
        PUSH(graph->scope, graph->locals) = (Local){id, depth};
        graph_node(graph, id)->hidden++;
    }
}

static void end_block(Graph *graph, unsigned depth)
{
    while (graph->locals.len && graph->locals.at[graph->locals.len - 1].depth >= depth)
        graph_node(graph, graph->locals.at[--graph->locals.len].node)->hidden--;
}

static void end_item(Graph *graph, const Event *event)
{
    Item *item = &graph->item;
    end_block(graph, 0);
    item->span = event->span;
    item->kind = (ItemKind)event->number;
    PUSH(graph->scope, graph->items) = *item;
    *item = (Item){0};
}

void graph_event(Graph *graph, const Event *event, const ItemEdit *cut)
{
    Node *node;
    switch (event->kind) {
    case EVENT_FUNCTION:
        node = declare(graph, event, str_of(event->function->name), event->function->defined);
        node->function = true;
        node->entry = event->function->entry;
        break;
    case EVENT_VARIABLE:
        declare_variable(graph, event);
        break;
    case EVENT_ALIAS:
        if (!graph->item.node)
            declare(graph, event, event->text, true);
        break;
    case EVENT_SECTION:
        graph->item.kind = ITEM_SECTION;
        /* .loc takes the names of inlined functions from .debug_str. */
        graph->item.describes_code =
            str_starts(event->text, ".debug_") && !str_is(event->text, ".debug_str");
        break;
    case EVENT_REFERENCE:
        refer(graph, event->text);
        break;
    case EVENT_CALL:
    case EVENT_SETMAXNREG:
        note_instruction(graph, event);
        break;
    case EVENT_LOCAL:
        hide(graph, event->text, (unsigned)event->number);
        break;
    case EVENT_PROTOTYPE: /* its function may be defined only later */
        if (graph->item.node)
            add_edge(graph, graph->item.node, graph_add(graph, digest_of(event->text)));
        break;
    case EVENT_BLOCK_END:
        end_block(graph, (unsigned)event->number);
        break;
    case EVENT_ITEM_BEGIN:
        graph->item = (Item){.after = event->span.from, .cut = cut};
        break;
    case EVENT_ITEM_END:
        end_item(graph, event);
        break;
    default:
        break;
    }
}

void graph_reach(Scope *scope, const Graph *graph, NodeId from, NodeId *reached, NodeId mark)
{
    if (reached[from])
        return;
    reached[from] = mark;
    VEC(NodeId) stack = {0};
    for (NodeId id = from; id; id = stack.len ? stack.at[--stack.len] : 0)
        EACH_EDGE (edge, graph, id)
            if (!reached[edge->to]) {
                reached[edge->to] = mark;
                PUSH(scope, stack) = edge->to;
            }
    release(stack.at);
}
