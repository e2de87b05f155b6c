/* libiberty's demanglers for C++ and Rust. */
#include "base/demangler.h"

#include <errno.h>
#include <stdlib.h>

/* Fedora installs the header without a folder. */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/*
 * The printer reports its output as it goes, so most of its work is bounded by DEMANGLED_MAX. But
 * it searches a pack expansion's whole operand in silence, and may do so once for each name
 * printed.
 */
enum { NODES_MAX = 1 << 20, EXPANDED_NODE_COST = 1 << 10, STEPS_MAX = 1 << 28 };

/* Inside a conversion operator, each "T_I" doubles the parser's work by backtracking. */
enum { BACKTRACKS_MAX = 8 };

typedef struct demangle_component Node;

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

static int options_for(NameForm form)
{
    return form == NAME_SIGNATURE ? DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE : DMGL_ANSI;
}

/* A legacy Rust symbol is valid C++ too, but ends in a hash that only its own demangler drops. */
static bool may_be_rust(const char *symbol)
{
    return symbol[1] == 'R' || (symbol[2] == 'N' && strstr(symbol, "17h"));
}

static DemangleStatus run(Buf *out, const char *symbol, NameForm form)
{
    Collector collector;
    collector.out = out;
    collector.limit = out->len + DEMANGLED_MAX;
    if (setjmp(collector.too_long))
        return DEMANGLE_TOO_LARGE;
    if (may_be_rust(symbol) &&
        rust_demangle_callback(symbol, options_for(form), collect, &collector))
        return DEMANGLE_DONE;
    out->len = collector.limit - DEMANGLED_MAX;
    int options = options_for(form) | DMGL_NO_RECURSE_LIMIT;
    return cplus_demangle_v3_callback(symbol, options, collect, &collector) ? DEMANGLE_DONE
                                                                            : DEMANGLE_DECLINED;
}

typedef struct {
    const Node *left, *right;
} Children;

static Children children_of(const Node *node)
{
    switch (node->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return (Children){0};
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        return (Children){node->u.s_extended_operator.name};
    case DEMANGLE_COMPONENT_CTOR:
        return (Children){node->u.s_ctor.name};
    case DEMANGLE_COMPONENT_DTOR:
        return (Children){node->u.s_dtor.name};
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        return (Children){node->u.s_unary_num.sub};
    default:
        return (Children){node->u.s_binary.left, node->u.s_binary.right};
    }
}

/* sizeof...(T) is a unary operator, and searches its operand as an expansion does. */
static bool searches_operand(const Node *node)
{
    return node->type == DEMANGLE_COMPONENT_PACK_EXPANSION ||
           node->type == DEMANGLE_COMPONENT_UNARY;
}

/* Takes `cost` from `*budget` for each node, with back references spelt out, until it is spent. */
static bool fits(const Node *node, size_t cost, size_t *budget)
{
    while (node) {
        if (*budget < cost)
            return false;
        *budget -= cost;
        cost = searches_operand(node) ? EXPANDED_NODE_COST : cost;
        Children children = children_of(node);
        if (!fits(children.left, cost, budget))
            return false;
        node = children.right;
    }
    return true;
}

static bool tree_is_small(const char *symbol, NameForm form)
{
    void *memory = NULL;
    errno = 0;
    const Node *root =
        cplus_demangle_v3_components(symbol, options_for(form) | DMGL_NO_RECURSE_LIMIT, &memory);
    if (!root)
        return errno != ENOMEM;
    size_t budget = NODES_MAX;
    bool small = fits(root, 1, &budget);
    free(memory);
    return small;
}

/* Counts "T_I" and "T12_I": a template parameter with arguments of its own. */
static size_t count_backtracks(const char *symbol)
{
    size_t count = 0;
    for (const char *c = symbol; (c = strchr(c, 'T'));) {
        c += 1 + strspn(c + 1, "0123456789");
        count += c[0] == '_' && c[1] == 'I';
    }
    return count;
}

static bool may_expand_packs(const char *symbol)
{
    for (const char *c = symbol; (c = strchr(c, 's')); c++)
        if (c[1] == 'p' || c[1] == 'Z' || c[1] == 'P')
            return true;
    return strstr(symbol, "Dp") != NULL;
}

/* Each back reference holds an underscore and at most doubles the tree; a pack may repeat it. */
static bool has_few_back_references(Str symbol)
{
    size_t underscores = count_byte(symbol, '_');
    return underscores < 32 && (uint64_t)symbol.len * symbol.len << underscores <= STEPS_MAX;
}

static bool is_quick(const char *symbol, NameForm form)
{
    /* Rust's for<'a, ...> loops in silence over as many lifetimes as the symbol claims. */
    if (symbol[1] == 'R')
        return !strstr(symbol, "FG") && !strstr(symbol, "DG");
    if (has_few_back_references(str_of(symbol)))
        return true;
    if (strstr(symbol, "cv") && count_backtracks(symbol) > BACKTRACKS_MAX)
        return false;
    return !may_expand_packs(symbol) || tree_is_small(symbol, form);
}

const Demangler gnu_demangler = {run, is_quick};
