#include "rewrite/writes.h"

static void begin_function(Writes *writes, Scope *owner)
{
    Scope *scope = scope_child(owner);
    *writes = (Writes){writes->graph, writes->written, scope, MAP(scope, bool)};
}

Writes *writes_new(Scope *scope, const Graph *graph)
{
    Writes *writes = alloc(scope, sizeof *writes);
    writes->graph = graph;
    writes->written = alloc(scope, graph->nodes.len + 1);
    begin_function(writes, scope);
    return writes;
}

static Effect effect_of(Str form)
{
    if (instruction_matches("ld|ldu|prefetch|prefetchu|setp|isspacep", form))
        return EFFECT_READS;
    bool computes =
        instruction_matches("mov|cvta|cvt|add|sub|mad|mul|shl|shr|and|or|xor|selp", form);
    return computes ? EFFECT_COMPUTES : EFFECT_ESCAPES;
}

static void note_operand(Writes *writes, Str name, bool first)
{
    bool *escapes = map_add(&writes->names, digest_of(name), NULL);
    uint32_t number = (uint32_t)map_number(&writes->names, escapes);
    if (writes->effect == EFFECT_ESCAPES)
        *escapes = true;
    else if (writes->effect == EFFECT_COMPUTES && first && writes->result == UINT32_MAX)
        writes->result = number;
    else if (writes->effect == EFFECT_COMPUTES && writes->result != UINT32_MAX)
        PUSH(writes->scope, writes->flows) = (Flow){number, writes->result};
    /* A vector of results is rare enough not to follow. */
    if (writes->effect == EFFECT_COMPUTES && first && writes->result != number)
        writes->effect = EFFECT_ESCAPES;
}

static bool *escapes(const Writes *writes, size_t number)
{
    return map_at(&writes->names, number);
}

/* Values mostly flow forward, so going backward settles in a round or two. */
static void end_function(Writes *writes)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = writes->flows.len; i--;) {
            Flow flow = writes->flows.at[i];
            if (*escapes(writes, flow.to) && !*escapes(writes, flow.from))
                changed = *escapes(writes, flow.from) = true;
        }
    }
    for (size_t i = 0; i < writes->names.len; i++)
        if (*escapes(writes, i) || writes->returns_registers)
            writes->written[graph_find(writes->graph, map_key(&writes->names, i))] = true;
    Scope *owner = writes->scope->parent;
    release(writes->scope);
    begin_function(writes, owner);
}

void writes_event(Writes *writes, const Event *event)
{
    if (event->kind == EVENT_OPCODE) {
        writes->effect = effect_of(event->text);
        writes->result = UINT32_MAX;
    } else if (event->kind == EVENT_OPERAND) {
        note_operand(writes, event->text, event->number == 0);
    } else if (event->kind == EVENT_REFERENCE && event->number) {
        /* Whoever loads the address from that other variable can write through it. */
        writes->written[graph_find(writes->graph, digest_of(event->text))] = true;
    } else if (event->kind == EVENT_FUNCTION) {
        writes->returns_registers =
            event->function->results && event->function->params.at[0].space == KW_REG;
    } else if (event->kind == EVENT_BODY_END) {
        end_function(writes);
    }
}
