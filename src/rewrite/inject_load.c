#include "rewrite/inject_load.h"

#include "isa/runtime.h"
#include "parse/parser.h"
#include "rewrite/editor.h"

enum { INJECTED_SIZE_MAX = 8 << 20 };

Signature signature_of(Scope *scope, const Event *event)
{
    Signature signature = {0};
    if (event->kind == EVENT_VARIABLE) {
        signature.linkage = event->decl->linkage;
        signature.defined = signature.linkage != KW_EXTERN;
        PUSH(scope, signature.shapes) = *event->decl;
        return signature;
    }
    const Function *function = event->function;
    signature = (Signature){true,
                            function->entry,
                            function->defined,
                            function->linkage,
                            .results = function->results,
                            .exact = function_signature(function)};
    EACH (const VarDecl, decl, function->params)
        PUSH(scope, signature.shapes) = *decl;
    return signature;
}

/* The module's code may rely on a variable's alignment, and the host on its being managed. */
static bool variables_agree(const VarDecl *ours, const VarDecl *theirs)
{
    bool open = !ours->count || !theirs->count;
    return (open || decl_size(ours) == decl_size(theirs)) &&
           (ours->linkage == KW_EXTERN ||
            (ours->align >= theirs->align && ours->managed == theirs->managed));
}

static bool parameters_agree(const VarDecl *ours, const VarDecl *theirs)
{
    return decl_size(ours) == decl_size(theirs) && ours->align == theirs->align;
}

bool signatures_agree(const Signature *ours, const Signature *theirs)
{
    if (ours->function != theirs->function || ours->entry != theirs->entry ||
        ours->results != theirs->results || ours->shapes.len != theirs->shapes.len)
        return false;
    for (size_t i = 0; i < ours->shapes.len; i++) {
        const VarDecl *x = &ours->shapes.at[i], *y = &theirs->shapes.at[i];
        if (x->space != y->space || !(ours->function ? parameters_agree : variables_agree)(x, y))
            return false;
    }
    return true;
}

static void put_shapes(Buf *out, const Signature *signature, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        const VarDecl *decl = &signature->shapes.at[i];
        buf_printf(out, "%s%s ", i > from ? ", " : "", keyword_name(decl->space));
        if (decl->managed)
            buf_puts(out, ".attribute(.managed) ");
        if (decl->align != (uint64_t)keywords[decl->type].size * decl->lanes)
            buf_printf(out, ".align %zu ", (size_t)decl->align);
        if (decl->lanes > 1)
            buf_printf(out, ".v%u ", decl->lanes);
        buf_puts(out, keyword_name(decl->type));
        if (decl->array)
            buf_printf(out, "[%.0zu]", (size_t)decl->count);
    }
}

const char *signature_text(Scope *scope, const Signature *signature, const char *name)
{
    Buf out = {.scope = scope};
    if (!signature->function) {
        put_shapes(&out, signature, 0, 1);
        buf_printf(&out, " %.60s", name);
        return buf_text(&out);
    }
    buf_puts(&out, signature->entry ? ".entry " : signature->results ? ".func (" : ".func ");
    put_shapes(&out, signature, 0, signature->results);
    buf_printf(&out, "%s%.60s(", signature->results ? ") " : "", name);
    put_shapes(&out, signature, signature->results, signature->shapes.len);
    buf_char(&out, ')');
    return buf_text(&out);
}

static bool is_marker(Str line, const char *name)
{
    line = str_trim(line);
    if (!str_starts(line, "#") || !str_starts(line = str_trim(str_after(line, 1)), "pragma"))
        return false;
    line = str_trim(str_after(line, strlen("pragma")));
    return str_starts(line, name) && (line.len == strlen(name) || !is_word(line.ptr[strlen(name)]));
}

/* Blanks what is outside the marked blocks, so that places stay those of the file. */
static void keep_blocks(const char *path, char *text, size_t len)
{
    size_t number = 0, opened = 0, blocks = 0;
    for (Str rest = {text, len}; rest.len;) {
        Str line = str_cut(&rest, '\n'),
            bare = str_starts(line, "\xef\xbb\xbf") ? str_after(line, 3) : line;
        bool begins = is_marker(bare, "INJECT_PTX_BEGIN"), ends = is_marker(bare, "INJECT_PTX_END");
        number++;
        if ((begins && opened) || (ends && !opened))
            fail("%s:%zu: #pragma INJECT_PTX_%s", path, number,
                 begins ? "BEGIN inside a block; end the one before it"
                        : "END without INJECT_PTX_BEGIN");
        if (!opened || ends)
            memset(text + (line.ptr - text), ' ', line.len);
        opened = begins ? number : ends ? 0 : opened;
        blocks += begins;
    }
    if (opened)
        fail("%s:%zu: this block has no #pragma INJECT_PTX_END", path, opened);
    if (!blocks)
        fail("%s: there is no PTX to inject; put it between the lines #pragma INJECT_PTX_BEGIN and "
             "#pragma INJECT_PTX_END, or in a .ptx file",
             path);
}

static bool has_markers(Str text)
{
    while (text.len)
        if (is_marker(str_cut(&text, '\n'), "INJECT_PTX_BEGIN"))
            return true;
    return false;
}

typedef struct {
    Scope *scope;
    Injection *injection;
    Injected file;        /* what all its definitions share */
    InjectedSymbol offer; /* being read */
    Map prototypes;       /* declared inside bodies */
} Loader;

size_t injection_find(const Injection *injection, Digest name)
{
    const size_t *index = map_find(&injection->by_name, name);
    return index ? *index + 1 : 0;
}

static void begin_offer(Loader *l, const Event *event, Str name)
{
    if (l->offer.node) {
        with_help(DIAGNOSE_AT(event->in, RULE_INJECT_MISMATCH, event->span.from,
                              "several injected variables in one declaration"),
                  "give each its own");
        return;
    }
    l->offer =
        (InjectedSymbol){l->file, signature_of(l->scope, event), l->injection->graph->item.node};
    l->offer.injected.name = copy_str(l->scope, name);
    l->offer.injected.place = window_keep_place(event->in, event->span.from, l->scope);
    l->offer.injected.linkage = l->offer.signature.linkage;
    l->offer.injected.prototype_end =
        event->kind == EVENT_FUNCTION ? event->function->prototype_end : 0;
}

static void end_offer(Loader *l, const Event *event)
{
    Injection *injection = l->injection;
    InjectedSymbol offer = l->offer;
    l->offer.node = 0;
    if (!offer.node)
        return;
    offer.injected.span = event->span;
    bool added;
    size_t *index = map_add(&injection->by_name, graph_key(injection->graph, offer.node), &added);
    if (added) {
        *index = injection->offers.len;
        PUSH(l->scope, injection->offers) = offer;
        return;
    }
    InjectedSymbol *earlier = &injection->offers.at[*index];
    if (earlier->signature.defined && offer.signature.defined)
        diagnose(event->in->findings, RULE_REDEFINITION, offer.injected.place,
                 "'%.60s' is already injected by %s", offer.injected.name, earlier->injected.path);
    else if (offer.signature.defined)
        *earlier = offer;
}

static void note_call(Loader *l, const Event *event)
{
    Injection *injection = l->injection;
    Digest callee = digest_of(event->text);
    NodeId id = graph_find(injection->graph, callee);
    if (event->text.ptr[0] == '%' || is_optix_call(event->text) ||
        map_find(&l->prototypes, callee) || (id && graph_node(injection->graph, id)->hidden))
        return;
    InjectedCall call = {l->offer.node, callee,
                         window_keep_place(event->in, event->span.from, l->scope)};
    PUSH(l->scope, injection->calls) = call;
}

static void on_event(void *context, const Event *event)
{
    Loader *l = context;
    graph_event(l->injection->graph, event, NULL);
    if (event->kind == EVENT_HEADER) {
        l->file.version = event->header->version;
        l->file.target = event->header->target;
    } else if (event->kind == EVENT_ITEM_BEGIN) {
        l->file.line = window_line(event->in, event->span.to);
    } else if (event->kind == EVENT_FUNCTION) {
        begin_offer(l, event, str_of(event->function->name));
    } else if (event->kind == EVENT_VARIABLE) {
        begin_offer(l, event, event->text);
    } else if (event->kind == EVENT_ITEM_END) {
        end_offer(l, event);
    } else if (event->kind == EVENT_CALL) {
        note_call(l, event);
    } else if (event->kind == EVENT_PROTOTYPE) {
        map_add(&l->prototypes, digest_of(event->text), NULL);
    } else if (event->kind == EVENT_ALIAS ||
               (event->kind == EVENT_PRAGMA && event->number == IN_MODULE)) {
        with_help(DIAGNOSE_AT(event->in, RULE_INJECT_MISMATCH, event->span.from,
                              "only functions and variables can be injected"),
                  "remove this, or move it into a function");
    }
}

typedef struct {
    Editor editor;
    Map defined;
    const char *suffix;
} Renamer;

static void rename_literal(void *context, const Event *event)
{
    Renamer *r = context;
    if (event->kind == EVENT_VARIABLE && !event->decl->linkage && is_literal_name(event->text))
        map_add(&r->defined, digest_of(event->text), NULL);
    if ((event->kind == EVENT_VARIABLE || event->kind == EVENT_REFERENCE) &&
        map_find(&r->defined, digest_of(event->text)))
        editor_replace(&r->editor, (Span){event->span.to, event->span.to}, str_of(r->suffix));
}

/* The "$str" of a compiled file must not replace that of the module, or of another file. */
static Str with_own_literals(Scope *scope, Str text, size_t number, const Lint *lint)
{
    Buf renamed = {.scope = scope};
    Scope *reading = scope_child(scope);
    Renamer r = {
        {.out = buf_writer(&renamed)}, MAP(reading, char), format(reading, "$injected%zu", number)};
    Findings *findings = findings_new(reading, lint);
    Parser *parser =
        parser_new(reading, source_memory(reading, "", text), NULL, findings, rename_literal, &r);
    parser_report_names(parser);
    editor_attach(&r.editor, &parser->lex.in);
    parse_module(parser, true);
    editor_copy_to(&r.editor, window_offset(&parser->lex.in));
    text = findings->errors ? text : (Str){buf_text(&renamed), renamed.len};
    release(reading);
    return text;
}

static void load_file(Scope *scope, Injection *injection, const char *path, size_t number,
                      Findings *findings)
{
    Str text = file_read(scope, path, INJECTED_SIZE_MAX);
    const char *extension = strrchr(path_name(path).ptr, '.');
    bool source =
        extension && (extension[1] == 'c' || extension[1] == 'h'); /* .cu, .cuh, .cpp, .h */
    if (source || has_markers(text))
        keep_blocks(path, (char *)text.ptr, text.len);
    text = with_own_literals(scope, text, number, findings->lint);
    Loader loader = {
        scope, injection, {.path = path, .file = text}, .prototypes = MAP(scope, char)};
    Parser *parser =
        parser_new(scope, source_memory(scope, path, text), NULL, findings, on_event, &loader);
    parser_report_names(parser);
    parser->thorough = true;
    size_t before = injection->graph->items.len;
    parse_module(parser, true);
    if (injection->graph->items.len == before && !findings->errors)
        fail("%s: there is no function or variable to inject", path);
}

Injection *injection_load(Scope *scope, Strings paths, Findings *findings)
{
    Injection *injection = alloc(scope, sizeof *injection);
    injection->graph = graph_new(scope);
    injection->graph->open = true;
    injection->by_name = MAP(scope, size_t);
    EACH (const char *, path, paths)
        load_file(scope, injection, *path, (size_t)(path - paths.at) + 1, findings);
    return injection;
}

void injection_report(const Injection *injection, const bool *used, Findings *findings)
{
    for (size_t i = 0; i < injection->offers.len; i++) {
        const InjectedSymbol *offer = &injection->offers.at[i];
        if (!used[i] && offer->signature.defined)
            with_help(diagnose(findings, RULE_UNMATCHED_RULE, offer->injected.place,
                               "no module has or uses '%.60s', so it was not injected",
                               offer->injected.name),
                      "the compiler may have inlined it; in the source, only declare it, as extern "
                      "\"C\" __device__");
    }
}
