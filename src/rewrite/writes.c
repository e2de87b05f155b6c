#include "rewrite/writes.h"

typedef enum { EFFECT_ESCAPES, EFFECT_READS, EFFECT_COMPUTES } Effect;

/* A register or a symbol that the function names. */
typedef struct {
    bool escapes;     /* its value may be stored, passed on or used as the address of a write */
    uint32_t sources; /* the newest Flow into it, counting from 1 */
} Value;

/* The value of `from` goes into a result; `next` is that result's flow before this. */
typedef struct {
    uint32_t from, next;
} Flow;

struct Writes {
    Scope *scope;
    const NameTable *names;
    bool *written; /* by SymbolId */
    Map values;    /* of the function being read, by name */
    VEC(Flow) flows;
    VEC(uint32_t) escaped;  /* values whose sources do not escape yet */
    SymbolId function;      /* being read */
    bool returns_registers; /* then any register may be a result, and escape */
};

/* Whoever loads an address from another variable can write through it. */
static void note_initialisers(Writes *writes)
{
    EACH (const Edge, edge, writes->names->edges)
        if (edge->kinds && symbol_is(symbol_at(writes->names, edge->from), OPERAND_VARIABLE))
            writes->written[edge->to] = true;
}

Writes *writes_new(Scope *scope, const NameTable *names)
{
    Writes *writes = alloc(scope, sizeof *writes);
    *writes =
        (Writes){scope, names, alloc(scope, (size_t)symbol_count(names) + 1), MAP(scope, Value)};
    note_initialisers(writes);
    return writes;
}

bool writes_may_write(const Writes *writes, SymbolId variable)
{
    return writes->written[variable];
}

static Effect effect_of(const Instruction *instruction)
{
    if (instruction_matches("ld|ldu|prefetch|prefetchu|setp|isspacep", instruction->mnemonic))
        return EFFECT_READS;
    /* A vector of results is rare enough not to follow. */
    bool computes = instruction->count && instruction->operands[0].name.len &&
                    instruction_matches("mov|cvta|cvt|add|sub|mad|mul|shl|shr|and|or|xor|selp",
                                        instruction->mnemonic);
    return computes ? EFFECT_COMPUTES : EFFECT_ESCAPES;
}

static uint32_t value_number(Writes *writes, Str name)
{
    return (uint32_t)map_enter(&writes->values, digest_of(name), NULL);
}

static Value *value_at(const Writes *writes, size_t number)
{
    return map_at(&writes->values, number);
}

static void escape(Writes *writes, uint32_t number)
{
    if (!value_at(writes, number)->escapes)
        PUSH(writes->scope, writes->escaped) = number;
    value_at(writes, number)->escapes = true;
}

/* The names among `operands` flow into `result`, or escape if that is NULL. */
static void note_operands(Writes *writes, const Operand *operands, size_t count,
                          const uint32_t *result)
{
    for (size_t i = 0; i < count; i++) {
        note_operands(writes, operands[i].items, operands[i].count, result);
        if (!operands[i].name.len)
            continue;
        uint32_t number = value_number(writes, operands[i].name);
        if (result) {
            PUSH(writes->scope, writes->flows) = (Flow){number, value_at(writes, *result)->sources};
            value_at(writes, *result)->sources = (uint32_t)writes->flows.len;
        } else {
            escape(writes, number);
        }
    }
}

void writes_instruction(Writes *writes, const Instruction *instruction)
{
    Effect effect = effect_of(instruction);
    if (effect == EFFECT_ESCAPES)
        note_operands(writes, instruction->operands, instruction->count, NULL);
    if (effect == EFFECT_COMPUTES) {
        uint32_t result = value_number(writes, instruction->operands[0].name);
        note_operands(writes, instruction->operands + 1, instruction->count - 1, &result);
    }
}

static bool may_escape(const Writes *writes, Digest name)
{
    const Value *value = map_find(&writes->values, name);
    return value && (value->escapes || writes->returns_registers);
}

/* Going by name is safe: a register that hides a variable can only add to what escapes. */
static void end_function(Writes *writes)
{
    while (writes->escaped.len) {
        uint32_t flow = value_at(writes, writes->escaped.at[--writes->escaped.len])->sources;
        for (; flow; flow = writes->flows.at[flow - 1].next)
            escape(writes, writes->flows.at[flow - 1].from);
    }
    EACH_EDGE (edge, writes->names, writes->function)
        writes->written[edge->to] |=
            may_escape(writes, digest_of(str_of(symbol_at(writes->names, edge->to)->name)));
    map_clear(&writes->values);
    writes->flows.len = 0;
}

void writes_event(Writes *writes, const Event *event)
{
    if (event->kind == EVENT_FUNCTION) {
        const Prototype *prototype = &event->function->type->prototype;
        writes->function = symbol_find(writes->names, digest_of(str_of(event->function->name)));
        writes->returns_registers =
            prototype->results && prototype->params[0]->decl.space == KW_REG;
    } else if (event->kind == EVENT_BODY_END && writes->function) {
        end_function(writes);
    }
}
