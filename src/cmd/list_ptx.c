#include "cmd/list_ptx.h"

#include "base/escape.h"
#include "pipeline/describe.h"

/* Rows are streamed, so the columns cannot be fitted to them. */
enum { LINE_WIDTH = 8, CAP_WIDTH = 5, NAME_WIDTH = 36 };

static void put_right(Buf *out, uint64_t number, size_t width)
{
    for (uint64_t rest = number; width > 1 && rest; rest /= 10)
        width--;
    buf_repeat(out, ' ', width);
    buf_uint(out, number);
}

/* Trailing spaces are written only once something follows them. */
static void separate(Buf *out, size_t *gap)
{
    buf_repeat(out, ' ', *gap);
    *gap = 2;
}

void list_ptx_row(Buf *out, Buf *scratch, const Kernel *kernel, const Policy *policy)
{
    Buf *name = scratch;
    put_right(out, kernel->place.line, LINE_WIDTH);
    put_right(out, least(kernel_cap(kernel), REGISTERS_MAX), CAP_WIDTH);
    name->len = 0;
    readable_name(name, kernel->name);
    buf_add(out, STR("  "));
    escape_terminal(out, buf_str(name));
    size_t gap = 2 + NAME_WIDTH - min_size(name->len, NAME_WIDTH);
    for (size_t keyword = 0; keyword < DIRECTIVE_END; keyword++)
        if (kernel->tuning->of[keyword].keyword && keyword != KW_LANGUAGE) {
            separate(out, &gap);
            setting_put(out, &kernel->tuning->of[keyword]);
        }
    const Wanted *wanted = kernel->wanted;
    EACH (const char *, pragma, wanted->pragmas) {
        separate(out, &gap);
        buf_printf(out, ".pragma \"%s\"", *pragma);
    }
    if (wanted->target_cause && wanted->target != policy->target) {
        separate(out, &gap);
        buf_printf(out, ".target %s", wanted->target->name);
    }
    EACH (const size_t, number, wanted->rules) {
        if (number == wanted->rules.at)
            separate(out, &gap);
        buf_puts(out, number == wanted->rules.at ? "<- " : ", ");
        buf_puts(out, policy->rules.at[*number].label);
    }
    buf_char(out, '\n');
}

static void put_version(Buf *out, const char *lead, Version version)
{
    const char *cuda = version_first_cuda(version);
    buf_printf(out, "%sPTX %u.%u", lead, VERSION_ARG(version));
    if (cuda)
        buf_printf(out, " (CUDA %s)", cuda);
}

static void put_line(Buf *out, uint64_t line)
{
    if (line)
        buf_printf(out, " for line %llu", (unsigned long long)line);
}

static void put_reach(Buf *out, const Outcome *outcome)
{
    if (!outcome->lowest) {
        buf_puts(out, "; an unknown form hides what it needs");
        return;
    }
    put_version(out, "; needs ", outcome->lowest);
    put_line(out, outcome->lowest_line);
    if (outcome->lowest_target.target) {
        buf_printf(out, "; lowest target %s", outcome->lowest_target.target->name);
        put_line(out, outcome->lowest_target.line);
    }
}

static void put_externs(Buf *out, const Outcome *outcome)
{
    Strings externs = outcome_externs(out->scope, outcome);
    Buf name = {.scope = out->scope};
    EACH (const char *, symbol, externs) {
        name.len = 0;
        readable_name(&name, *symbol);
        buf_puts(out, symbol == externs.at ? "\n  externs: " : ", ");
        escape_terminal(out, buf_str(&name));
    }
    release(name.ptr);
    release(externs.at);
}

void list_ptx_title(Buf *out, const char *file, const Outcome *outcome)
{
    escape_terminal(out, str_of(file));
    if (outcome->result.target)
        buf_printf(out, ": %s", outcome->result.target->name);
    else if (outcome->unknown_target)
        buf_printf(out, ": unknown target %.60s", outcome->unknown_target);
    else
        buf_puts(out, ": no target");
    put_version(out, ", ", outcome->result.version);
    put_reach(out, outcome);
    if (outcome->debug && !outcome->result.debug_cause)
        buf_puts(out, "\n  its .target has the option debug, which switches off ptxas's optimiser");
    put_externs(out, outcome);
    buf_puts(out, outcome->kernels ? "\n    line  cap  kernel\n" : "\n  no kernels\n");
}
