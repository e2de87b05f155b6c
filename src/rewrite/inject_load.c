#include "rewrite/inject_load.h"

#include "isa/runtime.h"
#include "parse/lex.h"
#include "parse/parser.h"

enum { INJECTED_SIZE_MAX = 8 << 20, SUGGESTIONS_MAX = 20 };

/* Removes any blanks and then `prefix` from `*text`. Returns false if `prefix` is not there. */
static bool skip_prefix(Str *text, const char *prefix)
{
    *text = str_trim(*text);
    if (!str_starts(*text, prefix))
        return false;
    *text = str_after(*text, strlen(prefix));
    return true;
}

/* marker := [byte-order-mark] "#" "pragma" NAME */
static bool is_marker(Str line, const char *name)
{
    skip_prefix(&line, "\xef\xbb\xbf");
    return skip_prefix(&line, "#") && skip_prefix(&line, "pragma") && skip_prefix(&line, name) &&
           !(line.len && is_word(line.ptr[0]));
}

/* Blanks what is outside the marked blocks, so that places stay those of the file. */
static void keep_blocks(const char *path, char *text, size_t len)
{
    size_t number = 0, blocks = 0;
    size_t opened = 0; /* the line on which the current block began; 0 between blocks */
    for (Str rest = {text, len}; rest.len;) {
        Str line = str_cut(&rest, '\n');
        bool begins = is_marker(line, "INJECT_PTX_BEGIN"), ends = is_marker(line, "INJECT_PTX_END");
        number++;
        if (begins && opened)
            fail("%s:%zu: #pragma INJECT_PTX_BEGIN inside a block; end the one before it", path,
                 number);
        if (ends && !opened)
            fail("%s:%zu: #pragma INJECT_PTX_END without INJECT_PTX_BEGIN", path, number);
        if (!opened || ends)
            memset(text + (line.ptr - text), ' ', line.len);
        if (begins || ends)
            opened = begins ? number : 0;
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

/* .cu, .cuh, .cpp, .h and the like. */
static bool is_source_file(const char *path)
{
    const char *extension = strrchr(path_name(path).ptr, '.');
    return extension && (extension[1] == 'c' || extension[1] == 'h');
}

typedef struct {
    Scope *scope;
    Injection *injection;
    NameTable *names;
    Injected file;          /* what all its definitions share */
    InjectedSymbol current; /* being read */
    size_t items;
    size_t scanned;    /* how far the text was searched for line ends */
    size_t line_start; /* of the line that `scanned` is on */
} Loader;

size_t injection_find(const Injection *injection, Digest name)
{
    const void *record = map_find(&injection->by_name, name);
    return record ? map_number(&injection->by_name, record) + 1 : 0;
}

static void begin_symbol(Loader *l, const Event *event, SymbolId symbol, Keyword linkage)
{
    if (l->current.symbol) {
        with_help(diagnose_at(event->in, RULE_INJECT_MISMATCH, event->span.from,
                              "several injected variables in one declaration"),
                  "give each its own");
        return;
    }
    l->current = (InjectedSymbol){l->file, l->names, symbol};
    l->current.injected.name = symbol_at(l->names, symbol)->name;
    l->current.injected.place = window_keep_place(event->in, event->span.from, l->scope);
    l->current.injected.linkage = linkage;
}

/* Of several declarations of a name, in any of the files, the definition is the one that counts. */
static void add_symbol(Loader *l, InjectedSymbol symbol, Findings *findings)
{
    Injection *injection = l->injection;
    bool added;
    size_t index = map_enter(&injection->by_name, symbol_digest(l->names, symbol.symbol), &added);
    if (added) {
        PUSH(l->scope, injection->symbols) = symbol;
        return;
    }
    InjectedSymbol *earlier = &injection->symbols.at[index];
    if (!symbol.defined)
        return;
    if (!earlier->defined)
        *earlier = symbol;
    else if (earlier->names != l->names)
        diagnose(findings, RULE_REDEFINITION, symbol.injected.place,
                 "'%.60s' is already injected by %s", symbol.injected.name, earlier->injected.path);
}

static void refuse_item(const Event *event, uint64_t at)
{
    with_help(diagnose_at(event->in, RULE_INJECT_MISMATCH, at,
                          "only functions and variables can be injected"),
              "remove this, or move it into a function");
}

static size_t column_of(Loader *l, uint64_t offset)
{
    for (; l->scanned < offset; l->scanned++)
        if (l->file.file.ptr[l->scanned] == '\n')
            l->line_start = l->scanned + 1;
    return l->scanned - l->line_start;
}

static void end_item(Loader *l, const Event *event)
{
    const Item *item = event->item;
    InjectedSymbol symbol = l->current;
    l->current.symbol = 0;
    l->items++;
    if (item->kind == ITEM_ALIAS && item->span.from >= event->in->base)
        refuse_item(event, item->span.from);
    if (!symbol.symbol)
        return;
    symbol.injected.span = item->span;
    symbol.injected.line = item->line;
    symbol.injected.column = column_of(l, item->span.from);
    symbol.type = symbol_at(l->names, symbol.symbol)->declaration.type;
    symbol.defined = item->defines;
    add_symbol(l, symbol, event->in->findings);
}

static void on_event(void *context, const Event *event)
{
    Loader *l = context;
    if (event->kind == EVENT_HEADER) {
        l->file.version = event->header->version;
        l->file.target = event->header->target;
    } else if (event->kind == EVENT_FUNCTION) {
        begin_symbol(l, event, event->function->symbol, event->function->linkage);
        l->current.injected.prototype_end = event->function->prototype_end;
    } else if (event->kind == EVENT_VARIABLE && !event->variable->in_body) {
        begin_symbol(l, event, event->variable->symbol, event->variable->type->decl.linkage);
    } else if (event->kind == EVENT_PROTOTYPE) {
        map_add(&l->injection->declared_in_bodies, symbol_digest(l->names, event->function->symbol),
                NULL);
    } else if (event->kind == EVENT_ITEM) {
        end_item(l, event);
    } else if (event->kind == EVENT_PRAGMA && event->pragma->where == IN_MODULE) {
        refuse_item(event, event->span.from);
    }
}

static bool is_own_literal(const NameTable *names, Str name)
{
    SymbolId id = is_literal_name(name) ? symbol_find(names, digest_of(name)) : 0;
    return id && symbol_is(symbol_at(names, id), OPERAND_VARIABLE) &&
           !symbol_at(names, id)->linkage;
}

/* The "$str" of a compiled file must not replace that of the module, or of another file. */
static Str with_own_literals(Scope *scope, Str text, size_t number, const Lint *lint)
{
    Scope *reading = scope_child(scope);
    Source *source = source_memory(reading, "", text);
    NameTable *names = names_new(reading);
    parse_module(parser_new(reading, &(ParserSetup){source, findings_new(reading, lint), names,
                                                    .header_rule = HEADER_OPTIONAL}));
    Lexer lex;
    lex_open(&lex, reading, source, NULL, (Patches){0}, findings_new(reading, lint));
    Buf renamed = {.scope = scope};
    size_t done = 0;
    while (lex_begin(&lex) != TOKEN_END)
        if (lex.kind == TOKEN_NAME && is_own_literal(names, lex_text(&lex))) {
            buf_add(&renamed, (Str){text.ptr + done, (size_t)lex.span.to - done});
            buf_printf(&renamed, "$injected%zu", number);
            done = (size_t)lex.span.to;
        }
    release(reading);
    buf_add(&renamed, str_after(text, done));
    return (Str){buf_text(&renamed), renamed.len};
}

static void load_file(Scope *scope, Injection *injection, const char *path, size_t number,
                      Findings *findings)
{
    Str text = file_read(scope, path, INJECTED_SIZE_MAX);
    if (is_source_file(path) || has_markers(text))
        keep_blocks(path, (char *)text.ptr, text.len);
    text = with_own_literals(scope, text, number, findings->lint);
    Loader loader = {scope, injection, names_new(scope), {.path = path, .file = text}};
    Scope *reading = scope_child(scope);
    parse_module(parser_new(reading, &(ParserSetup){source_memory(reading, path, text),
                                                    findings,
                                                    loader.names,
                                                    {on_event, .context = &loader},
                                                    HEADER_OPTIONAL}));
    release(reading);
    if (!loader.items && !findings->errors)
        fail("%s: there is no function or variable to inject", path);
}

Injection *injection_load(Scope *scope, Strings paths, Findings *findings)
{
    Injection *injection = alloc(scope, sizeof *injection);
    injection->by_name = injection->declared_in_bodies = MAP(scope, char);
    EACH (const char *, path, paths)
        load_file(scope, injection, *path, (size_t)(path - paths.at) + 1, findings);
    return injection;
}

static void advise_on_unused(Finding *finding, const char *name, Strings externs)
{
    Nearest nearest = {.word = str_of(name)};
    EACH (const char *, declared, externs)
        nearest_offer(&nearest, *declared);
    if (nearest.best)
        with_help(finding, "did you mean '%.200s', which a module declares .extern?", nearest.best);
    else
        with_help(finding, "the compiler may have inlined it; in the source, only declare it, "
                           "as extern \"C\" __device__");
}

void injection_report(const Injection *injection, const bool *used, Strings externs,
                      Findings *findings)
{
    size_t reported = 0;
    for (size_t i = 0; i < injection->symbols.len; i++) {
        const Injected *injected = &injection->symbols.at[i].injected;
        if (used[i] || !injection->symbols.at[i].defined)
            continue;
        Finding *finding =
            diagnose(findings, RULE_UNMATCHED_RULE, injected->place,
                     "no module has or uses '%.60s', so it was not injected", injected->name);
        advise_on_unused(finding, injected->name,
                         reported++ < SUGGESTIONS_MAX ? externs : (Strings){0});
    }
}
