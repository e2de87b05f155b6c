/* Cuts in a pass: injected text goes through the same listener as the module around it. */
#include "pipeline/pass.h"

#include <ctype.h>

static const char cause[] = "\"inject\"";

/* The file from the start of the item's line on, and in `*item` where the item is in that. */
static Source *injected_source(Scope *scope, const ItemEdit *cut, Span *item)
{
    const Injected *injected = cut->injected;
    size_t start = (size_t)injected->span.from;
    while (start && injected->file.ptr[start - 1] != '\n')
        start--;
    Str text = str_after(injected->file, start);
    *item = (Span){injected->span.from - start, injected->span.to - start};
    if (cut->prototype) {
        Buf declaration = {.scope = scope};
        buf_add(&declaration, str_first(text, (size_t)injected->prototype_end - start));
        buf_char(&declaration, ';');
        text = buf_str(&declaration);
        item->to = text.len;
    }
    return source_memory(scope, injected->path, text);
}

static void require(const Pass *pass, const Injected *injected, Use use)
{
    Use *noted = uses_note(&pass->validator->uses, use, (RuleSet){0});
    if (noted)
        noted->place = injected->place;
}

/* What the item needs without saying so itself: its file's header, and an inherited linkage. */
static void require_surroundings(const Pass *pass, const ItemEdit *cut)
{
    const Injected *injected = cut->injected;
    if (injected->version)
        require(pass, injected,
                (Use){USE_MODULE,
                      str_of(format(pass->scope, "the %s module %s",
                                    injected->target ? injected->target->name : "injected",
                                    injected->path)),
                      .target = injected->target, .version = injected->version});
    if (cut->inherited)
        require(pass, injected,
                (Use){USE_FEATURE, .feature = &keywords[cut->inherited->linkage].feature});
}

/* The injected item, as the policy leaves it. */
static Str render(Pass *pass, Scope *scope, const ItemEdit *cut)
{
    Buf text = {.scope = scope};
    Parser *outer_parser = pass->parser;
    Editor *outer_editor = pass->editor, editor = {.out = buf_writer(&text)};
    if (pass->job->log) {
        editor.listen = outer_editor->listen;
        editor.context = outer_editor->context;
    }
    Span item;
    Source *source = injected_source(scope, cut, &item);
    Parser *parser =
        parser_new(scope, source, pass->job->setup->scan, pass->outcome.findings, pass_event, pass);
    parser_report_names(parser);
    parser->thorough = true;
    parser->newer = cut->injected->version > version_latest();
    parser->lex.in.line = cut->injected->line;
    window_skip_to(&parser->lex.in, item.from);
    editor_attach(&editor, &parser->lex.in);

    pass->parser = parser;
    pass->editor = &editor;
    pass->cut = cut;
    pass->validator->uses.cause = cause;
    require_surroundings(pass, cut);
    parse_item(parser);
    editor_copy_to(&editor, item.to);
    pass->validator->uses.cause = NULL;
    pass->cut = NULL;
    pass->editor = outer_editor;
    pass->parser = outer_parser;
    return buf_str(&text);
}

/* A variable's linkage comes first, and that of the one it replaces stays. */
static Str with_linkage(Scope *scope, Str variable, Keyword own, Keyword linkage)
{
    if (own == linkage)
        return variable;
    if (own && str_starts(variable, keyword_name(own)))
        variable = str_trim(str_after(variable, strlen(keyword_name(own))));
    return linkage ? str_of(format(scope, "%s %.*s", keyword_name(linkage), STR_ARG(variable)))
                   : variable;
}

static void add_lines(Buf *out, Str text, const char *line_end)
{
    /* A lone CR would not end a // comment. */
    line_end = strcmp(line_end, "\r") == 0 ? "\n" : line_end;
    while (text.len) {
        size_t len = text.len;
        Str line = str_cut(&text, '\n');
        bool ended = line.len < len;
        buf_add(out, str_first(line, line.len - (ended && str_ends(line, "\r"))));
        buf_puts(out, ended ? line_end : "");
    }
}

static bool is_unchanged(Scope *scope, const Window *in, Span old, Str new)
{
    if (old.to - old.from != new.len)
        return false;
    Buf text = {.scope = scope};
    source_copy(in->source, old.from, old.to, buf_writer(&text));
    return str_equal(buf_str(&text), new);
}

/* ptxas and nvlink accept the sections, which are still right about all the other functions. */
static void check_debug_info(const Pass *pass, const ItemEdit *cut)
{
    if (cut->drops_body && (pass->validator->options & 1U << OPTION_DEBUG))
        with_help(DIAGNOSE_AT(pass->editor->in, RULE_INCOMPLETE_DEBUG_INFO, cut->old.from,
                              "the debug sections go on describing the '%.60s' that is replaced",
                              cut->injected->name),
                  "in the source, only declare the function; or compile with -lineinfo");
}

static void inject(Pass *pass, const ItemEdit *cut)
{
    Scope *scope = scope_child(pass->scope);
    const Window *in = pass->editor->in;
    bool inserted = cut->old.from == cut->old.to;
    Buf text = {.scope = scope};
    add_lines(&text, inserted ? STR("\n\n") : STR(""), in->line_end);
    Str item = render(pass, scope, cut);
    if (cut->inherited && !cut->injected->prototype_end)
        item = with_linkage(scope, item, cut->injected->linkage, cut->inherited->linkage);
    add_lines(&text, item, in->line_end);
    /* A prototype that ends in a name must not run into what follows. */
    if (inserted && !isspace((unsigned char)*window_at(in, cut->old.from)))
        buf_puts(&text, in->line_end);
    if (!is_unchanged(scope, in, cut->old, buf_str(&text))) {
        const char *name = cut->injected->name;
        const char *new =
            format(scope, "%s'%.60s' as in %s", cut->prototype ? "a declaration of " : "", name,
                   cut->injected->path);
        editor_tell(pass->editor, cut->old.from,
                    str_of(inserted ? "" : format(scope, "the module's '%.60s'", name)),
                    str_of(new), cause);
        check_debug_info(pass, cut);
        editor_replace(pass->editor, cut->old, buf_str(&text));
        Edits *edits = pass->editor->edits;
        if (edits) {
            edits->list.at[edits->list.len - 1].origin = cut->injected->path;
            edits->list.at[edits->list.len - 1].line = cut->injected->line;
        }
    }
    release(scope);
}

void pass_splice(Pass *pass, const ItemEdit *cut)
{
    Window *in = pass->editor->in;
    window_skip_to(in, cut->old.from);
    if (window_offset(in) != cut->old.from)
        return; /* reading has stopped */
    if (cut->injected) {
        inject(pass, cut);
        window_skip_to(in, cut->old.to);
        return;
    }
    editor_replace(pass->editor, cut->old, STR(""));
    window_skip_to(in, cut->old.to);
    /* On one line, ".address_size 64" and ".entry" would now touch. */
    if (in->pos < in->len && in->text[in->pos] == '.')
        editor_replace(pass->editor, (Span){window_offset(in), window_offset(in)}, STR(" "));
}
