/* What follows from a use of a name in code: an edge, a loop, or a wait for a label. */
#include "parse/grammar.h"

static void await_label(Parser *p, const Name *name, uint64_t offset)
{
    BlockLabel *label = locals_await_block(&p->names->locals, name->text);
    if (label) {
        use_block(p, label, offset);
        return;
    }
    locals_use_forward(&p->names->locals, name, offset);
    PUSH(p->scope, p->forward_places) = (ForwardPlace){p->lex.in.source_line};
}

void use_name(Parser *p, const Name *name, const Declaration *declaration, uint64_t offset,
              bool called)
{
    const Type *type = declaration->type;
    if (!type) {
        await_label(p, name, offset);
    } else if (type == &label_type) {
        emit(p, &(Event){EVENT_LOOP, .span = {declaration->offset, offset}});
    } else if (declaration->symbol && type->kind != OPERAND_SPECIAL) {
        called = called && type->kind == OPERAND_FUNCTION;
        if (edge_add(p->names, p->function.symbol, declaration->symbol,
                     called ? EDGE_CALLS : EDGE_TAKES_ADDRESS) &&
            called)
            emit(p, &(Event){EVENT_CALL, .span = {offset, offset + name->text.len},
                             .symbol = declaration->symbol});
    }
}

void use_undeclared(Parser *p, SymbolId user, const UndeclaredName *undeclared)
{
    emit(p, &(Event){EVENT_UNDECLARED, .undeclared = undeclared});
    Name name = name_from(undeclared->name);
    SymbolId id = symbol_enter(p->names, &name);
    edge_add(p->names, user, id, EDGE_CALLS);
}

static Place place_of_use(const Parser *p, uint64_t offset, const ForwardPlace *forward)
{
    if (forward->kept)
        return *forward->kept;
    Place place = window_place(&p->lex.in, offset);
    place.source_line = forward->source_line;
    return place;
}

static void keep_place(const Parser *p, uint64_t offset, ForwardPlace *forward)
{
    Place *place = alloc(p->scope, sizeof *place);
    *place = place_keep(p->scope, place_of_use(p, offset, forward));
    forward->kept = place;
}

static void release_place(const ForwardPlace *forward)
{
    if (forward->kept) {
        place_release(forward->kept);
        release(forward->kept);
    }
}

/* Most labels come while their use is still in the window, so a place is only kept if need be. */
void keep_forward_places(void *parser, uint64_t offset)
{
    Parser *p = parser;
    const ForwardUse *uses = p->names->locals.forward.at;
    for (; p->forward_kept < p->forward_places.len && uses[p->forward_kept].offset < offset;
         p->forward_kept++)
        if (!uses[p->forward_kept].resolved)
            keep_place(p, uses[p->forward_kept].offset, &p->forward_places.at[p->forward_kept]);
    const BlockLabels *labels = &p->names->locals.labels;
    for (; p->blocks_kept < labels->count; p->blocks_kept++) {
        BlockLabel *label = &labels->at[labels->mentioned[p->blocks_kept]];
        if (label->used >= offset)
            break;
        if (!label->declaration.type)
            keep_place(p, label->used, &label->place);
    }
}

static void report_missing_label(Parser *p, const char *name, uint64_t offset,
                                 const ForwardPlace *forward)
{
    if (!p->lex.in.stopped)
        use_undeclared(p, p->function.symbol,
                       &(UndeclaredName){str_of(name), place_of_use(p, offset, forward)});
}

static void end_block_labels(Parser *p, const BlockLabels *labels)
{
    for (size_t i = 0; i < labels->count; i++) {
        const BlockLabel *label = &labels->at[labels->mentioned[i]];
        if (!label->declaration.type) {
            char *name = block_label_name(p->scope, labels, i);
            report_missing_label(p, name, label->used, &label->place);
            release(name);
        }
        release_place(&label->place);
    }
}

void end_function_names(Parser *p)
{
    Locals *locals = &p->names->locals;
    end_block_labels(p, &locals->labels);
    for (size_t i = 0; i < p->forward_places.len; i++) {
        const ForwardUse *use = &locals->forward.at[i];
        if (!use->resolved)
            report_missing_label(p, locals_spelling(locals, use->spelling), use->offset,
                                 &p->forward_places.at[i]);
        release_place(&p->forward_places.at[i]);
    }
    p->forward_places.len = p->forward_kept = p->blocks_kept = 0;
    locals_end_function(locals);
}
