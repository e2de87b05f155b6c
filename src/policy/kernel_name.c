#include "policy/kernel_name.h"

#include <ctype.h>

KernelName *name_new(Scope *scope)
{
    KernelName *name = alloc(scope, sizeof *name);
    name->scope = name->folded.scope = scope;
    for (unsigned spelling = 0; spelling < SPELLING_COUNT; spelling++)
        name->text[spelling].scope = name->squeezed[spelling].scope = scope;
    return name;
}

void name_set(KernelName *name, const char *symbol)
{
    name->symbol = symbol;
    name->symbol_len = strlen(symbol);
    name->mangled = symbol[0] == '_' && is_mangled(symbol);
    name->unreadable = false;
    name->made = name->squeezed_made = 0;
}

static void spell(KernelName *name, unsigned spelling, Buf *text)
{
    if (name->symbol_len > MANGLED_MAX)
        fail("cannot match the kernel '%.60s...' by its readable name: its symbol is "
             "longer than the limit of %d KiB",
             name->symbol, MANGLED_MAX >> 10);
    if (spelling == NAME_BARE) {
        Str instance = name_text(name, NAME_INSTANCE), bare = name_without_arguments(instance);
        buf_add(text, bare.len < instance.len ? bare : STR(""));
    } else if (spelling == SPELLING_LLVM_INSTANCE) {
        demangle_as_llvm(text, name->symbol, NAME_INSTANCE);
    } else if (spelling == SPELLING_LLVM_SIGNATURE) {
        demangle_as_llvm(text, name->symbol, NAME_SIGNATURE);
    } else if (!demangle(text, name->symbol, (NameForm)spelling)) {
        name->unreadable = true;
    }
}

Str name_text(KernelName *name, unsigned spelling)
{
    if (spelling == NAME_SYMBOL)
        return (Str){name->symbol, name->symbol_len};
    if (!name->mangled)
        return STR("");
    Buf *text = &name->text[spelling];
    if (!(name->made & 1U << spelling)) {
        name->made |= 1U << spelling;
        text->len = 0;
        spell(name, spelling, text);
    }
    return buf_str(text);
}

size_t squeeze(char *to, Str text)
{
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        to[len] = c;
        len += c != ' ';
    }
    return len;
}

Str name_squeezed(KernelName *name, unsigned spelling)
{
    Str text = name_text(name, spelling);
    if (spelling == NAME_SYMBOL || !text.len)
        return text;
    Buf *squeezed = &name->squeezed[spelling];
    if (!(name->squeezed_made & 1U << spelling)) {
        name->squeezed_made |= 1U << spelling;
        squeezed->len = 0;
        squeezed->len = squeeze(buf_reserve(squeezed, text.len), text);
        buf_text(squeezed);
    }
    return buf_str(squeezed);
}

const char *name_folded(KernelName *name, unsigned spelling)
{
    Str text = name_squeezed(name, spelling);
    char *folded = buf_reserve(&name->folded, text.len);
    for (size_t i = 0; i < text.len; i++)
        folded[i] = (char)tolower((unsigned char)text.ptr[i]);
    folded[text.len] = '\0';
    return folded;
}

/* LLVM writes 'lambda'(int) for {lambda(int)#1}, and &f(int) for &(f(int)). */
uint8_t spellings_for(const char *pattern)
{
    for (const char *c = pattern; (c = strpbrk(c, "'&")); c++)
        if (*c == '\'' || isalpha((unsigned char)c[1]) || c[1] == '_')
            return SPELLING_COUNT;
    return NAME_FORM_COUNT;
}
