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

void list_ptx_title(Buf *out, const char *file, const Outcome *outcome)
{
    escape_terminal(out, str_of(file));
    buf_printf(out, ": %s",
               outcome->result.target ? outcome->result.target->name : "unknown target");
    put_version(out, ", ", outcome->result.version);
    if (outcome->lowest)
        put_version(out, "; needs ", outcome->lowest);
    else
        buf_puts(out, "; an unknown form hides what it needs");
    buf_puts(out, outcome->kernels ? "\n    line  cap  kernel\n" : "\n  no kernels\n");
}
