/* LLVM's demangler for C++, as libc++abi has it. */
#include "base/demangler.h"

#include <stdlib.h>

/* Its header is C++. NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *size, int *status);

enum { STATUS_NO_MEMORY = -1 };

/* A longer symbol could nest deeply enough to overflow the stack. */
enum { QUICK_SYMBOL_MAX = 2048, QUICK_NAME_MAX = 16 << 20 };

/* Comparisons are printed as "a < b", and as "(a > b)". */
static bool opens_arguments(Str text, size_t at)
{
    return text.ptr[at] == '<' && at > 0 && text.ptr[at - 1] != ' ' && text.ptr[at - 1] != '<';
}

/* The offset just after the character, or the whole (...) or <...>, that starts at `at`. */
static size_t skip_group(Str text, size_t at)
{
    size_t parentheses = 0, angles = 0;
    do {
        char c = text.ptr[at];
        if (c == '(')
            parentheses++;
        else if (c == ')' && parentheses)
            parentheses--;
        else if (!parentheses && opens_arguments(text, at))
            angles++;
        else if (!parentheses && angles && c == '>' && text.ptr[at - 1] != '-')
            angles--;
    } while (++at < text.len && (parentheses || angles));
    return at;
}

/*
 * The library gives only whole signatures. The name ends at the last parenthesis outside brackets,
 * and starts after the last space before that:
 *
 *   void (anonymous namespace)::k<unsigned int>(float*) requires Real<T>
 *        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
 */
static Str instance_of(Str signature)
{
    Str name = signature;
    for (size_t at = 0, start = 0; at < signature.len; at = skip_group(signature, at)) {
        Str rest = str_after(signature, at);
        if (str_starts(rest, " requires "))
            break;
        if (rest.ptr[0] == ' ' && !str_starts(rest, " const::"))
            start = at + 1;
        else if (rest.ptr[0] == '(' && at > start)
            name = (Str){signature.ptr + start, at - start};
    }
    return name;
}

static void free_text(void *text)
{
    free(*(char **)text);
}

static DemangleStatus run(Buf *out, const char *symbol, NameForm form)
{
    int status = 0;
    char **text = alloc_resource(out->scope, sizeof *text, free_text);
    *text = __cxa_demangle(symbol, NULL, NULL, &status);
    if (status == STATUS_NO_MEMORY)
        fail("out of memory");
    Str signature = str_of(*text ? *text : "");
    if (signature.len <= DEMANGLED_MAX)
        buf_add(out, form == NAME_SIGNATURE ? signature : instance_of(signature));
    release(text);
    if (!signature.len)
        return DEMANGLE_DECLINED;
    return signature.len <= DEMANGLED_MAX ? DEMANGLE_DONE : DEMANGLE_TOO_LARGE;
}

/* S_, S1A_, T_, T0_ and TL0__. A word that only looks like one makes the estimate higher. */
static bool is_back_reference(const char *c)
{
    return (c[0] == 'S' || c[0] == 'T') &&
           c[1 + strspn(c + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_';
}

/* A back reference at most doubles the name; in a symbol with a pack, it may be repeated too. */
static bool is_quick(const char *symbol, NameForm form)
{
    (void)form;
    size_t len = strlen(symbol), most = len;
    if (len > QUICK_SYMBOL_MAX)
        return false;
    for (const char *c = symbol; *c && most <= QUICK_NAME_MAX; c++) {
        if (is_back_reference(c))
            most *= 2;
        else if ((c[0] == 'D' || c[0] == 's') && c[1] == 'p')
            most *= len;
        else if (c[0] == 'f' && c[1] && strchr("lrLR", c[1]))
            most *= strchr(symbol, 'J') ? len : 1; /* a fold expression */
    }
    return most <= QUICK_NAME_MAX;
}

const Demangler llvm_demangler = {run, is_quick};

/*
 * Removes 'lambda0' or 'unnamed' from the front of `*name`, given as `opening`. Returns libiberty's
 * number for it, which counts from 1 where LLVM has nothing, 0, 1 and so on; or 0 if it is absent.
 */
static uint64_t take_closure(Str *name, const char *opening)
{
    if (!str_starts(*name, opening))
        return 0;
    Str rest = str_after(*name, strlen(opening)), digits = str_cut(&rest, '\'');
    uint64_t number = 0;
    if (digits.len && !str_to_uint(digits, &number))
        return 0;
    *name = rest;
    return digits.len ? number + 2 : 1;
}

/* The length of "<typename $T>(int)" at the start of `text`. */
static size_t closure_signature_length(Str text)
{
    const char *parameters = memchr(text.ptr, '(', text.len);
    return parameters ? skip_group(text, (size_t)(parameters - text.ptr)) : 0;
}

enum { CLOSURE_DEPTH_MAX = 64 };

static void respell(Buf *out, Str name, unsigned depth)
{
    for (uint64_t number; name.len;) {
        if (depth < CLOSURE_DEPTH_MAX && (number = take_closure(&name, "'lambda"))) {
            size_t len = closure_signature_length(name);
            buf_puts(out, "{lambda");
            respell(out, str_first(name, len), depth + 1);
            buf_printf(out, "#%zu}", (size_t)number);
            name = str_after(name, len);
        } else if ((number = take_closure(&name, "'unnamed"))) {
            buf_printf(out, "{unnamed type#%zu}", (size_t)number);
        } else {
            bool closes_twice = str_starts(name, ">>") && !str_ends(buf_str(out), " ");
            buf_add(out, str_first(name, 1));
            name = str_after(name, 1);
            for (; closes_twice && str_starts(name, ">"); name = str_after(name, 1))
                buf_puts(out, " >");
        }
    }
}

void respell_as_gnu(Buf *out, Str name)
{
    respell(out, name, 0);
}
