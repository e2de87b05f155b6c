/* The operands of a call against the prototype of what it calls. */
#include "validate/state.h"

enum { CALLEES_COMPARED = 256 };
/* Before this version, a module could do without the ABI in ways that are not looked for. */
enum { ABI_BY_DEFAULT = 30 };

/* call := [results ","] callee ["," arguments] ["," prototype] */
typedef struct {
    const Operand *results, *callee, *arguments, *prototype; /* all but the callee may be NULL */
    const Operand *extra;                                    /* the first that is none of these */
} Call;

static const Operand *take(const Instruction *call, size_t *next, bool list)
{
    if (*next == call->count || (call->operands[*next].kind == OPERAND_LIST) != list)
        return NULL;
    return &call->operands[(*next)++];
}

static Call take_apart(const Instruction *instruction)
{
    size_t next = 0;
    Call call;
    call.results = take(instruction, &next, true);
    call.callee = take(instruction, &next, false);
    call.arguments = take(instruction, &next, true);
    call.prototype = take(instruction, &next, false);
    call.extra = next < instruction->count ? &instruction->operands[next] : NULL;
    return call;
}

static InstructionVerdict fault(const Operand *operand, const char *message, const char *help)
{
    return (InstructionVerdict){
        .fault = FAULT_OPERAND, .operand = operand, .message = message, .help = help};
}

static bool constant_fits(OperandKind kind, const VarDecl *formal)
{
    if (formal->array || formal->type == KW_PRED)
        return false;
    return kind == OPERAND_INTEGER ? !type_is_float(formal->type) : !type_is_integer(formal->type);
}

static InstructionVerdict mismatch(Scope *scope, const Operand *actual, const VarDecl *formal)
{
    Buf message = {.scope = scope};
    buf_printf(&message, "the callee's %s is ",
               formal->role == FUNC_RESULT ? "result" : "parameter");
    decl_put(&message, formal);
    buf_puts(&message, ", but this is ");
    if (operand_is_constant(actual))
        buf_puts(&message,
                 actual->kind == OPERAND_INTEGER ? "an integer" : "a floating-point number");
    else
        decl_put(&message, actual->decl);
    return fault(actual, buf_text(&message),
                 "make them agree in size, in alignment and in being an array");
}

static InstructionVerdict check_argument(Scope *scope, const Operand *actual, const VarDecl *formal)
{
    const VarDecl *decl = actual->decl;
    if (actual->kind == OPERAND_SINK && formal->role == FUNC_RESULT)
        return (InstructionVerdict){0};
    if (operand_is_constant(actual))
        return constant_fits(actual->kind, formal) ? (InstructionVerdict){0}
                                                   : mismatch(scope, actual, formal);
    bool passable = actual->kind == OPERAND_REGISTER ||
                    (actual->kind == OPERAND_VARIABLE && decl->space == KW_PARAM);
    if (!passable || !operand_is_plain(actual))
        return fault(actual, "a call takes only plain registers, .param variables and numbers",
                     "move this into a register first");
    if (decl->space == KW_PARAM && decl->role != NOT_PARAM)
        return fault(actual, "a function's own .param cannot be passed on",
                     "copy it into a .param variable that the body declares");
    return argument_fits(decl, formal) ? (InstructionVerdict){0} : mismatch(scope, actual, formal);
}

/* `list` may be NULL; then a wrong number is the fault of `callee`. */
static InstructionVerdict check_list(Scope *scope, const Operand *list, const Operand *callee,
                                     Prototype formals, const char *noun)
{
    size_t count = list ? list->count : 0;
    bool last_is_optional = formals.count && !formals.params[formals.count - 1]->decl.count;
    if (count != formals.count && !(last_is_optional && count + 1 == formals.count))
        return fault(list ? list : callee,
                     format(scope, "the callee has %zu %s%s, but this call has %zu", formals.count,
                            noun, plural(formals.count), count),
                     "give one for each in its prototype");
    InstructionVerdict verdict = {0};
    for (size_t i = 0; i < count && !verdict.fault; i++)
        verdict = check_argument(scope, &list->items[i], &formals.params[i]->decl);
    return verdict;
}

static const Declaration *declaration_of(const Validator *v, const Operand *operand)
{
    return names_resolve_text(v->setup.names, operand->name);
}

static InstructionVerdict check_against(const Validator *v, Call call, const Declaration *callee)
{
    const Prototype *prototype = &callee->type->prototype;
    Prototype results = {prototype->params, prototype->results};
    Prototype params = {prototype->params + prototype->results,
                        prototype->count - prototype->results};
    InstructionVerdict verdict = check_list(v->scope, call.results, call.callee, results, "result");
    return verdict.fault ? verdict
                         : check_list(v->scope, call.arguments, call.callee, params, "parameter");
}

/* `table` is an array of the functions that may be called. Only so many of them are compared. */
static InstructionVerdict check_against_table(const Validator *v, Call call, SymbolId table)
{
    const NameTable *names = v->setup.names;
    InstructionVerdict verdict = {0};
    size_t left = CALLEES_COMPARED;
    EACH_EDGE (edge, names, table) {
        const Symbol *callee = symbol_at(names, edge->to);
        if (symbol_is(callee, OPERAND_FUNCTION))
            verdict = check_against(v, call, &callee->declaration);
        if (verdict.fault || !--left)
            break;
    }
    return verdict;
}

static bool is_table(const Validator *v, const Operand *operand)
{
    return operand->kind == OPERAND_VARIABLE && operand->decl->initialised &&
           declaration_of(v, operand)->symbol;
}

static bool can_hold_function(const VarDecl *decl)
{
    return decl->lanes == 1 && !type_is_float(decl->type) &&
           (decl_size(decl) == 4 || decl_size(decl) == 8);
}

static InstructionVerdict check_indirect(const Validator *v, Call call)
{
    const Operand *prototype = call.prototype;
    if (prototype && !operand_is_plain(prototype))
        return fault(prototype, "a call's prototype is a plain name", "write only the name");
    if (!can_hold_function(call.callee->decl))
        return fault(call.callee, "a function's address needs an integer register of 32 or 64 bits",
                     NULL);
    if (prototype && is_table(v, prototype))
        return check_against_table(v, call, declaration_of(v, prototype)->symbol);
    if (!prototype ||
        (prototype->kind != OPERAND_PROTOTYPE && prototype->kind != OPERAND_CALL_TARGETS))
        return fault(prototype ? prototype : call.callee,
                     "a call through a register needs a prototype as its last operand",
                     "name the label of a .callprototype or .calltargets above");
    return v->setup.names->incomplete ? (InstructionVerdict){0}
                                      : check_against(v, call, declaration_of(v, prototype));
}

InstructionVerdict call_check(const Validator *v, const Instruction *instruction)
{
    Call call = take_apart(instruction);
    if (!call.callee || call.extra)
        return fault(call.extra, "these are not the operands of a call",
                     "write call (RESULT), FUNCTION, (ARGUMENTS);");
    if (call.callee->kind == OPERAND_REGISTER && operand_is_plain(call.callee))
        return check_indirect(v, call);
    if (call.callee->kind != OPERAND_FUNCTION || !operand_is_plain(call.callee))
        return fault(call.callee, "only a .func, or a register that holds one, can be called",
                     call.callee->kind == OPERAND_KERNEL
                         ? "a kernel can only be launched; move its code into a .func"
                         : NULL);
    if (call.prototype)
        return fault(call.prototype, "a direct call takes nothing after its arguments",
                     "put the arguments in parentheses, and leave out any prototype");
    return check_against(v, call, declaration_of(v, call.callee));
}

/* The first parameter or result that the ABI has no place for; or NULL. */
static const VarDecl *narrow_param(const Prototype *prototype)
{
    for (size_t i = 0; i < prototype->count; i++) {
        const VarDecl *decl = &prototype->params[i]->decl;
        bool small = decl->type == KW_PRED || (type_is_integer(decl->type) && decl_size(decl) < 4);
        if (small && !decl->array && decl->lanes == 1)
            return decl;
    }
    return NULL;
}

/* A table that holds its address may be one that ptxas drops. */
static bool is_used_by_code(const NameTable *names, const Symbol *function)
{
    return function->last_use &&
           !symbol_is(symbol_at(names, names->edges.at[function->last_use - 1].from),
                      OPERAND_VARIABLE);
}

/* There are none if any function has several results, since ptxas then turns the ABI off. */
static SymbolIds narrow_functions(Scope *scope, const NameTable *names)
{
    SymbolIds narrow = {0};
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        const Symbol *symbol = symbol_at(names, id);
        if (!symbol_is(symbol, OPERAND_FUNCTION))
            continue;
        if (symbol->declaration.type->prototype.results > 1)
            return (SymbolIds){0};
        if (is_used_by_code(names, symbol) && narrow_param(&symbol->declaration.type->prototype))
            PUSH(scope, narrow) = id;
    }
    return narrow;
}

void check_abi(const Validator *v)
{
    const NameTable *names = v->setup.names;
    if (!v->kernels.len || v->context.version < ABI_BY_DEFAULT)
        return;
    SymbolIds narrow = narrow_functions(v->scope, names);
    if (!narrow.len)
        return;
    const SymbolId *reached = mark_users(v->scope, names, narrow);
    EACH (const KernelRecord, kernel, v->kernels) {
        SymbolId id = reached[kernel->symbol];
        if (!id)
            continue;
        const Symbol *function = symbol_at(names, id);
        Keyword type = narrow_param(&function->declaration.type->prototype)->type;
        with_help(diagnose(v->setup.findings, RULE_INVALID_DECLARATION, symbol_place(v, id),
                           "'%.60s' takes or returns a %s, which the ABI cannot pass",
                           function->name, keyword_name(type)),
                  "widen it to 32 bits, here and in the calls");
    }
}
