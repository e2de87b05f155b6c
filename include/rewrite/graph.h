/* A module's items, and which of its symbols refer to which. */
#ifndef REWRITE_GRAPH_H
#define REWRITE_GRAPH_H

#include "base/map.h"
#include "parse/event.h"
#include "rewrite/item_edit.h"

/* Counts from 1; 0 is none. */
typedef uint32_t NodeId;

typedef struct {
    Span name;                /* in the module, unless it is injected */
    const Injected *injected; /* or NULL */
    uint32_t edges;           /* its first, counting from 1 */
    NodeId last_user;         /* keeps an edge from being added again and again */
    uint32_t hidden;          /* by this many locals of the same name */
    bool function, entry, defined;
    bool global;   /* a .global variable that this module defines, and that has bytes */
    bool constant; /* likewise, in .const */
    bool initialised, managed;
    bool unfollowed; /* it is x<N>, whose names are not followed, so every piece keeps it */
    bool calls_indirectly, sets_registers; /* the latter with setmaxnreg */
} Node;

typedef struct {
    NodeId to;
    uint32_t next;
} Edge;

/* A function, a variable list or a directive at module scope. */
typedef struct {
    uint64_t after; /* the end of the item before, so that comments go with what follows them */
    Span span;
    const ItemEdit *cut; /* what brought it in, if it is not from the module itself */
    NodeId node;
    ItemKind kind;
    bool defines;
    bool describes_code; /* a section that refers to code, or is of no use without one that does */
    bool filled;         /* a section that refers to something */
} Item;

typedef struct {
    NodeId node;
    unsigned depth;
} Local;

typedef struct {
    Scope *scope;
    Map nodes;
    VEC(Edge) edges;
    VEC(Item) items;
    bool open;          /* also make nodes for names that are referred to and not declared */
    bool percent_names; /* some symbol starts with %, which only a thorough parser reports */
    Item item;          /* being read */
    VEC(Local) locals;
} Graph;

Graph *graph_new(Scope *scope);
/* The parser must report names. `cut` is what brought in the text being read, or NULL. */
void graph_event(Graph *graph, const Event *event, const ItemEdit *cut);
NodeId graph_add(Graph *graph, Digest name);
NodeId graph_find(const Graph *graph, Digest name);
/* Holds until a node is added. */
Node *graph_node(const Graph *graph, NodeId id);
Digest graph_key(const Graph *graph, NodeId id);
/* These two read `module` again. */
void graph_name(const Graph *graph, NodeId id, Source *module, Buf *out);
Place graph_place(const Graph *graph, NodeId id, Source *module);
/* Sets `reached[id]` to `mark` for `from` and all that it leads to, where that is still 0. */
void graph_reach(Scope *scope, const Graph *graph, NodeId from, NodeId *reached, NodeId mark);

#define EACH_EDGE(it, graph, id)                                                            \
    for (const Edge *it = graph_edge(graph, graph_node(graph, id)->edges); it; /* NOLINT */ \
         it = graph_edge(graph, it->next))                                     /* NOLINT */

static inline const Edge *graph_edge(const Graph *graph, uint32_t number)
{
    return number ? &graph->edges.at[number - 1] : NULL;
}

#endif
