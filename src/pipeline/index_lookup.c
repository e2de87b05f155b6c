#include "pipeline/index_lookup.h"

bool index_symbol_offset(const ModuleIndex *index, Str name, uint64_t *offset)
{
    NodeId id = graph_find(index->graph, digest_of(name));
    if (id)
        *offset = graph_node(index->graph, id)->name.from;
    return id != 0;
}

const char *index_kernel_at(Scope *scope, const ModuleIndex *index, Str text, uint64_t offset)
{
    EACH (const Item, item, index->graph->items) {
        if (!item->node || offset < item->span.from || offset >= item->span.to)
            continue;
        const Node *node = graph_node(index->graph, item->node);
        Str name = {text.ptr + node->name.from, node->name.to - node->name.from};
        return node->entry ? copy_str(scope, name) : NULL;
    }
    return NULL;
}
