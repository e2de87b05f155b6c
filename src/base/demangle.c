#include "base/demangle.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

/* nvcc -rdc puts "__nv_static_N_", N characters and "_" before a kernel with internal linkage. */
static const char *skip_static_prefix(const char *symbol)
{
    if (strncmp(symbol, "__nv_static_", strlen("__nv_static_")) != 0)
        return symbol;
    char *end;
    size_t len = strtoul(symbol + strlen("__nv_static_"), &end, 10);
    size_t left = strlen(end);
    return len < left && left - len > 2 && *end == '_' && end[len + 1] == '_' ? end + len + 2
                                                                              : symbol;
}

bool is_mangled(const char *symbol)
{
    symbol = skip_static_prefix(symbol);
    return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

typedef struct {
    Buf *out;
    size_t limit;
    jmp_buf too_long;
} Collector;

/* Back references let a short symbol stand for gigabytes of text. */
static void collect(const char *text, size_t len, void *context)
{
    Collector *collector = context;
    if (collector->out->len + len > collector->limit)
        longjmp(collector->too_long, 1);
    buf_add(collector->out, (Str){text, len});
}

/* A legacy Rust symbol is valid C++ too, but ends in a hash that only its own demangler drops. */
static bool run_demanglers(Collector *collector, const char *symbol, int options)
{
    size_t start = collector->out->len;
    if (setjmp(collector->too_long))
        return false;
    bool rust = symbol[1] == 'R' || (symbol[2] == 'N' && strstr(symbol, "17h"));
    if (rust && rust_demangle_callback(symbol, options, collect, collector))
        return true;
    collector->out->len = start;
    return cplus_demangle_v3_callback(symbol, options | DMGL_NO_RECURSE_LIMIT, collect, collector);
}

Str name_without_arguments(Str instance)
{
    if (!str_ends(instance, ">"))
        return instance;
    /* Within parentheses, < and > are operators. */
    for (size_t i = instance.len, angles = 0, parentheses = 0; i--;) {
        char c = instance.ptr[i];
        parentheses += (size_t)(c == ')') - (c == '(');
        if (!parentheses && c == '>')
            angles++;
        else if (!parentheses && c == '<' && --angles == 0)
            return str_first(instance, str_ends(str_first(instance, i), "::") ? i - 2 : i);
    }
    return instance;
}

bool demangle(Buf *out, const char *symbol, NameForm form)
{
    if (form == NAME_SYMBOL) {
        buf_puts(out, symbol);
        return true;
    }
    if (!is_mangled(symbol) || strlen(symbol) > MANGLED_MAX)
        return false;
    size_t start = out->len;
    Collector collector = {.out = out, .limit = start + DEMANGLED_MAX};
    int options = form == NAME_SIGNATURE ? DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE : DMGL_ANSI;
    if (!run_demanglers(&collector, skip_static_prefix(symbol), options)) {
        out->len = start;
        return false;
    }
    if (form == NAME_BARE)
        out->len = start + name_without_arguments(str_after(buf_str(out), start)).len;
    return true;
}

static void form_or_symbol(Buf *out, const char *symbol, NameForm form)
{
    if (!demangle(out, symbol, form))
        buf_puts(out, symbol);
}

void readable_name(Buf *out, const char *symbol)
{
    form_or_symbol(out, symbol, NAME_INSTANCE);
}

char *full_name(Scope *scope, const char *symbol)
{
    Buf name = {.scope = scope};
    form_or_symbol(&name, symbol, NAME_SIGNATURE);
    return buf_text(&name);
}
