#include "cmd/hook.h"

#include "cmd/wrap_budget.h"
#include "cmd/wrap_cache.h"
#include "cmd/wrap_module.h"
#include "compiler/command_line.h"
#include "compiler/compile.h"
#include "compiler/tool_command.h"
#include "io/file.h"
#include "tool/process.h"

#include <stdlib.h>
#include <unistd.h>

/* One start of a tool. */
typedef struct {
    const Orders *orders;
    const char *name;
    Strings argv; /* for the real tool */
    VEC(const Order *) taken;
} Hook;

bool is_hook(const char *program)
{
    return getenv(ORDERS_VARIABLE) &&
           (tool_kind(program) != TOOL_NONE || str_is(path_name(program), CACHE_HOOK));
}

static const char *real_tool(const Orders *orders, const char *name)
{
    EACH (const Order, order, orders->list)
        if (strcmp(order->hook, name) == 0)
            return order->tool;
    fail(ORDERS_VARIABLE " is for 'ptxpost wrap' alone; unset it");
}

static int run_tool(const Hook *hook)
{
    return ending_status(process_run(hook->orders->scope, hook->argv, (Strings){0}, CAPTURE_NONE,
                                     "the CUDA toolkit may be incomplete"));
}

static const Order *take_order(Hook *hook, const char *ptx, const char *arch)
{
    Scope *scope = hook->orders->scope;
    const Order *order =
        orders_take(hook->orders, hook->name, compile_stable_name(scope, ptx), arch);
    if (order)
        PUSH(scope, hook->taken) = order;
    return order;
}

static ModuleCopy private_copy(const Hook *hook, const Order *order, const char *ptx)
{
    const char *name = format(hook->orders->scope, "%ld-%zu.ptx", (long)getpid(), hook->taken.len);
    return (ModuleCopy){ptx,         orders_path(hook->orders, name), order->source, order->label,
                        order->arch, .assembled = order->assembled};
}

static int stand_in_for_ptxas(Hook *hook)
{
    PtxasCommand command = ptxas_command_read(hook->orders->scope, hook->argv);
    const char *ptx = hook->argv.at[command.input];
    /* A linker can start ptxas too, which no dry run shows. */
    Order unforeseen = {.arch = command.arch, .source = ptx, .label = ptx};
    const Order *order = take_order(hook, ptx, command.arch);
    if (!order)
        order = &unforeseen;
    ModuleCopy copy = private_copy(hook, order, ptx);
    hook->argv.at[command.input] = copy.to;
    int status = wrap_module(hook->orders, &copy);
    if (status == EXIT_CLEAN)
        status = run_tool(hook);
    if (status == EXIT_CLEAN && command.output)
        status = wrap_judge_assembled(hook->orders, command.output, order->source);
    return status;
}

static int stand_in_for_embedder(Hook *hook)
{
    Scope *scope = hook->orders->scope;
    EACH (const char *, word, hook->argv) {
        Str file = embedded_file(*word);
        const char *path = file.ptr ? copy_str(scope, file) : NULL;
        const Order *order = path ? take_order(hook, path, "") : NULL;
        if (!order)
            continue;
        ModuleCopy copy = private_copy(hook, order, path);
        copy.ships = true;
        int status = wrap_module(hook->orders, &copy);
        if (status != EXIT_CLEAN)
            return status;
        Str before = {*word, (size_t)(file.ptr - *word)};
        *word = format(scope, "%.*s%s%s", STR_ARG(before), copy.to, file.ptr + file.len);
    }
    return run_tool(hook);
}

/* Only here do the figures of a kernel include those of its callees in other files. */
static int stand_in_for_nvlink(Hook *hook)
{
    take_order(hook, "", "");
    int status = run_tool(hook);
    if (status != EXIT_CLEAN)
        return status;
    return wrap_judge_linked(hook->orders, words_value(hook->argv, "-o"));
}

int hook_main(Scope *scope, char *const *arguments)
{
    static int (*const stand_ins[])(Hook *) = {[TOOL_ASSEMBLER] = stand_in_for_ptxas,
                                               [TOOL_EMBEDDER] = stand_in_for_embedder,
                                               [TOOL_LINKER] = stand_in_for_nvlink};
    Orders orders = orders_load(scope);
    Hook hook = {&orders, path_name(arguments[0]).ptr};
    ToolKind kind = tool_kind(hook.name);
    if (kind != TOOL_NONE)
        PUSH(scope, hook.argv) = real_tool(&orders, hook.name);
    for (char *const *word = arguments + 1; *word; word++)
        PUSH(scope, hook.argv) = *word;
    if (kind == TOOL_NONE)
        return wrap_cache_miss(&orders, hook.argv);
    int status = stand_ins[kind](&hook);
    if (status == EXIT_CLEAN)
        EACH (const Order *, order, hook.taken)
            orders_finish(&orders, *order);
    return status;
}
