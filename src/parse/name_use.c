/* What follows from a use of a name in code: an edge, a loop, or a wait for a label. */
#include "parse/grammar.h"

void use_name(Parser *p, const Name *name, const Declaration *declaration, uint64_t offset,
              bool called)
{
    const Type *type = declaration->type;
    if (!type) {
        locals_use_forward(&p->names->locals, name, offset);
        PUSH(p->scope, p->forward_places) = (ForwardPlace){p->lex.in.source_line};
    } else if (type == &label_type) {
        emit(p, (Event){EVENT_LOOP, .span = {declaration->offset, offset}});
    } else if (declaration->symbol && type->kind != OPERAND_SPECIAL) {
        called = called && type->kind == OPERAND_FUNCTION;
        if (edge_add(p->names, p->function.symbol, declaration->symbol,
                     called ? EDGE_CALLS : EDGE_TAKES_ADDRESS) &&
            called)
            emit(p, (Event){EVENT_CALL, .span = {offset, offset + name->text.len},
                            .symbol = declaration->symbol});
    }
}

void use_undeclared(Parser *p, SymbolId user, const UndeclaredName *undeclared)
{
    emit(p, (Event){EVENT_UNDECLARED, .undeclared = undeclared});
    Name name = name_from(undeclared->name);
    SymbolId id = symbol_enter(p->names, &name);
    edge_add(p->names, user, id, EDGE_CALLS);
}

static Place forward_place(const Parser *p, size_t number)
{
    const ForwardPlace *forward = &p->forward_places.at[number];
    if (forward->place)
        return *forward->place;
    Place place = window_place(&p->lex.in, p->names->locals.forward.at[number].offset);
    place.source_line = forward->source_line;
    return place;
}

/* Most labels come while their use is still in the window, so a place is only kept if need be. */
void keep_forward_places(void *parser, uint64_t offset)
{
    Parser *p = parser;
    const ForwardUse *uses = p->names->locals.forward.at;
    for (; p->forward_kept < p->forward_places.len && uses[p->forward_kept].offset < offset;
         p->forward_kept++) {
        if (uses[p->forward_kept].resolved)
            continue;
        Place *place = alloc(p->scope, sizeof *place);
        *place = place_keep(p->scope, forward_place(p, p->forward_kept));
        p->forward_places.at[p->forward_kept].place = place;
    }
}

void end_function_names(Parser *p)
{
    Locals *locals = &p->names->locals;
    for (size_t i = 0; i < p->forward_places.len; i++) {
        const ForwardUse *use = &locals->forward.at[i];
        if (!use->resolved && !p->lex.in.stopped)
            use_undeclared(p, p->function.symbol,
                           &(UndeclaredName){str_of(locals_spelling(locals, use->spelling)),
                                             forward_place(p, i)});
        Place *kept = p->forward_places.at[i].place;
        if (kept) {
            place_release(kept);
            release(kept);
        }
    }
    p->forward_places.len = p->forward_kept = 0;
    locals_end_function(locals);
}
