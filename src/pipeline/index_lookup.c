#include "pipeline/index_lookup.h"

bool index_symbol_offset(const ModuleIndex *index, Str name, uint64_t *offset)
{
    const NameTable *names = index->outcome.names;
    SymbolId id = names ? symbol_find(names, digest_of(name)) : 0;
    if (!id || !symbol_at(names, id)->declaration.line)
        return false;
    *offset = symbol_at(names, id)->declaration.offset;
    return true;
}

const char *index_kernel_at(const ModuleIndex *index, uint64_t offset)
{
    EACH (const IndexedItem, indexed, index->items) {
        const Item *item = &indexed->item;
        if (!item->symbol || offset < item->span.from || offset >= item->span.to)
            continue;
        const Symbol *symbol = symbol_at(index->outcome.names, item->symbol);
        return symbol_is(symbol, OPERAND_KERNEL) ? symbol->name : NULL;
    }
    return NULL;
}
