#include "cmd/wrap_compile.h"

#include "cmd/wrap_module.h"
#include "io/output.h"
#include "io/source.h"
#include "tool/process.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Compile *compile;
    Orders orders;
    bool several_archs;   /* so that messages have to say which one they are about */
    const Unit *streamed; /* the unit that the user sends to a stream; or NULL */
    const char *diverted; /* where the compiler writes that unit instead */
} Wrapping;

int wrap_start(Scope *scope, Invocation invocation)
{
    return ending_status(process_run(scope, invocation.argv, invocation.settings, CAPTURE_NONE,
                                     "name the compiler after --"));
}

/* "sm_80" for "compute_80". */
static const char *arch_name(const char *arch)
{
    const Target *target = target_find(str_of(arch));
    return target ? target->name : arch;
}

static bool differs_from_first(const char **first, const char *arch)
{
    if (!**first)
        *first = arch_name(arch);
    return *arch && strcmp(*first, arch_name(arch)) != 0;
}

static bool has_several_archs(const Compile *compile)
{
    const char *first = "";
    EACH (const Unit, unit, compile->units)
        if (differs_from_first(&first, unit->arch))
            return true;
    EACH (const Step, step, compile->steps)
        if (differs_from_first(&first, step->arch))
            return true;
    return false;
}

/* Line numbers in messages are those of the PTX, which is why the label says "PTX". */
static const char *label_of(const Wrapping *wrapping, const Unit *unit, const char *arch)
{
    Scope *scope = wrapping->compile->scope;
    const char *source = strcmp(unit->source, "-") == 0 ? "<stdin>" : unit->source;
    if (!*arch)
        arch = unit->arch;
    if (wrapping->several_archs && *arch)
        return format(scope, "%s (PTX, %s)", source, arch_name(arch));
    return unit->kind == UNIT_GIVEN_PTX ? source : format(scope, "%s (PTX)", source);
}

static Order order_for(const Wrapping *wrapping, const Step *step)
{
    if (step->unit == NO_UNIT)
        return (Order){step->hook, step->tool, "", "", "", ""};
    const Unit *unit = &wrapping->compile->units.at[step->unit];
    return (Order){.hook = step->hook,
                   .tool = step->tool,
                   .ptx = compile_stable_name(wrapping->compile->scope, unit->path),
                   .arch = step->arch,
                   .source = unit->source,
                   .label = label_of(wrapping, unit, step->arch),
                   .assembled = unit->assembled};
}

static bool is_generated_ptx(const Unit *unit)
{
    return (unit->kind == UNIT_PTX || unit->kind == UNIT_ASSEMBLY) &&
           strcmp(unit->path, "/dev/null") != 0;
}

/* What is written there cannot be read back. */
static bool is_stream(const char *path)
{
    struct stat status;
    Str name = str_of(path);
    return str_is(name, "-") || str_starts(name, "/dev/std") || str_starts(name, "/dev/fd/") ||
           str_starts(name, "/proc/") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static void divert_stream(Wrapping *wrapping, Invocation *invocation)
{
    EACH (const Unit, unit, wrapping->compile->units) {
        if (!is_generated_ptx(unit) || !is_stream(unit->path))
            continue;
        if (wrapping->streamed)
            fail("cannot wrap a compiler that writes several PTX modules to one stream");
        wrapping->streamed = unit;
        wrapping->diverted = orders_path(&wrapping->orders, "stream.ptx");
        compile_divert(wrapping->compile, invocation, wrapping->diverted);
    }
}

static void check_steps(const Wrapping *wrapping)
{
    const char *program = wrapping->compile->argv.at[0];
    if (!wrapping->compile->understood)
        fail("'%s' ran, but its dry run failed, so the policy was not applied", program);
    EACH (const Order, order, wrapping->orders.list)
        if (!orders_finished(&wrapping->orders, order))
            fail("'%s' compiled device code, but did not start %s through ptxpost, so the policy "
                 "was not applied; call the compiler directly or through ccache, not through "
                 "another cache or a script that changes its options",
                 program, order->hook);
}

/* llc starts a PTX module with comments and `.version`. */
static bool holds_ptx(Scope *scope, const char *path)
{
    char start[1024];
    Source *source = source_open(scope, path);
    Str rest = {start, source_read(source, 0, start, sizeof start)};
    source_close(source);
    Str line = {0};
    while (rest.len && (!line.len || str_starts(line, "//")))
        line = str_trim(str_cut(&rest, '\n'));
    return str_starts(line, ".version");
}

static void copy_file(Scope *scope, const char *from, const char *to)
{
    Output *output = output_open(scope, to);
    source_copy(source_open(scope, from), 0, UINT64_MAX, output_writer(output));
    output_commit(output);
}

/* As for two sources with one base name. */
static bool is_overwritten(const Compile *compile, const Unit *unit)
{
    for (const Unit *later = unit + 1; later < compile->units.at + compile->units.len; later++)
        if (strcmp(later->path, unit->path) == 0)
            return true;
    return false;
}

static bool is_temporary(Scope *scope, const Unit *unit)
{
    return !str_is(path_name(unit->path), compile_stable_name(scope, unit->path));
}

/* For PTX that the user asked for, and for what --keep and -save-temps leave. */
static int rewrite_remaining(const Wrapping *wrapping, const Unit *unit)
{
    Scope *scope = wrapping->compile->scope;
    if (!is_generated_ptx(unit) || is_overwritten(wrapping->compile, unit))
        return EXIT_CLEAN;
    const char *path = unit == wrapping->streamed ? wrapping->diverted : unit->path;
    if ((unit->read || is_temporary(scope, unit)) && access(path, F_OK) != 0)
        return EXIT_CLEAN;
    if (unit->kind == UNIT_ASSEMBLY && !holds_ptx(scope, path)) {
        if (unit == wrapping->streamed)
            copy_file(scope, path, unit->path);
        return EXIT_CLEAN;
    }
    ModuleCopy copy = {path,
                       unit->path,
                       unit->source,
                       label_of(wrapping, unit, ""),
                       "",
                       .ships = !unit->read || unit->embedded,
                       .assembled = unit->assembled};
    return wrap_module(&wrapping->orders, &copy);
}

static bool any_step_taken(const Orders *orders)
{
    EACH (const Order, order, orders->list)
        if (orders_taken(orders, order))
            return true;
    return false;
}

/* PTX that a tool reads is left out: under --keep it shows the line that a finding is about. */
OutputGuard *wrap_guard_outputs(const Compile *compile)
{
    Strings outputs = {0}, inputs = {0};
    EACH (const Unit, unit, compile->units)
        PUSH(compile->scope, inputs) = unit->source;
    EACH (const char *, path, compile->outputs) {
        bool read = false;
        EACH (const Unit, unit, compile->units)
            read |= unit->read && strcmp(unit->path, *path) == 0;
        if (!read)
            PUSH(compile->scope, outputs) = *path;
    }
    return output_guard_new(compile->scope, outputs, inputs);
}

int wrap_compile(const Options *options, const Compile *compile, OutputGuard *guard)
{
    Scope *scope = compile->scope;
    Wrapping wrapping = {compile, orders_new(scope, options), has_several_archs(compile)};
    EACH (const Step, step, compile->steps)
        PUSH(scope, wrapping.orders.list) = order_for(&wrapping, step);
    Invocation invocation = compile_redirect(compile, wrapping.orders.folder);
    PUSH(scope, invocation.settings) = orders_publish(&wrapping.orders);
    divert_stream(&wrapping, &invocation);

    int status = wrap_start(scope, invocation);
    /* After an error in the source, an older object stays as it would without wrap. */
    if (status == EXIT_CLEAN || any_step_taken(&wrapping.orders))
        output_guard_include_stale(guard);
    if (status == EXIT_CLEAN)
        check_steps(&wrapping);
    for (size_t i = 0; i < compile->units.len && status == EXIT_CLEAN; i++)
        status = rewrite_remaining(&wrapping, &compile->units.at[i]);
    return status;
}
