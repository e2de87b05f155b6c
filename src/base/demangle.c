#include "base/demangler.h"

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

bool has_mangled_name(const char *symbol)
{
    symbol = skip_static_prefix(symbol);
    if (!is_mangled(symbol) || !symbol[2])
        return false;
    return strchr(symbol[1] == 'Z' ? "123456789LNSZ" : "CIMNXY", symbol[2]) != NULL;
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

/* Appends nothing unless it succeeds. */
static DemangleStatus run_bounded(const Demangler *demangler, Buf *out, const char *symbol,
                                  NameForm form)
{
    size_t start = out->len;
    DemangleStatus status = demangler->is_quick(symbol, form)
                                ? demangler->run(out, symbol, form)
                                : demangle_in_child(demangler, out, symbol, form);
    if (status != DEMANGLE_DONE)
        out->len = start;
    else if (form == NAME_BARE)
        out->len = start + name_without_arguments(str_after(buf_str(out), start)).len;
    return status;
}

static bool can_be_demangled(const char *symbol)
{
    return is_mangled(symbol) && strlen(symbol) <= MANGLED_MAX;
}

bool demangle_as_llvm(Buf *out, const char *symbol, NameForm form)
{
    return can_be_demangled(symbol) &&
           run_bounded(&llvm_demangler, out, skip_static_prefix(symbol), form) == DEMANGLE_DONE;
}

static bool demangle_and_respell(Buf *out, const char *symbol, NameForm form)
{
    Buf name = {.scope = out->scope};
    bool done = demangle_as_llvm(&name, symbol, form);
    respell_as_gnu(out, buf_str(&name));
    release(name.ptr);
    return done;
}

bool demangle(Buf *out, const char *symbol, NameForm form)
{
    if (form == NAME_SYMBOL) {
        buf_puts(out, symbol);
        return true;
    }
    if (!can_be_demangled(symbol))
        return false;
    DemangleStatus status = run_bounded(&gnu_demangler, out, skip_static_prefix(symbol), form);
    if (status == DEMANGLE_DECLINED)
        return demangle_and_respell(out, symbol, form);
    return status == DEMANGLE_DONE;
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
