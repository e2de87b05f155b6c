/* Edits of whole items. Injected text is read by the same listener as the module around it. */
#include "pipeline/pass.h"

#include "rewrite/repair.h"

#include <ctype.h>

/* Of what is before the item on its line, findings show no more than this. */
enum { LEAD_MAX = 128 };

static const char cause[] = "\"inject\"";

/* The file from the start of the item's line on, and in `*item` where the item is in that. */
static Source *injected_source(Scope *scope, const ItemEdit *edit, Span *item)
{
    const Injected *injected = edit->injected;
    size_t start = (size_t)injected->span.from;
    while (start && injected->file.ptr[start - 1] != '\n' && injected->span.from - start < LEAD_MAX)
        start--;
    Str text = str_after(injected->file, start);
    *item = (Span){injected->span.from - start, injected->span.to - start};
    if (edit->prototype) {
        Buf declaration = {.scope = scope};
        buf_add(&declaration, str_first(text, (size_t)injected->prototype_end - start));
        buf_char(&declaration, ';');
        text = buf_str(&declaration);
        item->to = text.len;
    }
    Source *source = source_memory(scope, injected->path, text);
    source->chunk = WINDOW_FIRST;
    return source;
}

static Patches plan_repairs(Scope *scope, const Pass *pass, const Source *source, Span item)
{
    if (!pass->job->setup->policy->repair)
        return (Patches){0};
    return repair_plan(
        scope, source_memory(scope, source->name, str_first(source->memory, (size_t)item.to)));
}

/* The injected item, as the policy leaves it. */
static Str render(const Reader *module, Scope *scope, const ItemEdit *edit)
{
    Pass *pass = module->pass;
    const Injected *injected = edit->injected;
    Buf text = {.scope = scope};
    Reader reader = {pass, .editor = {.out = buf_writer(&text), .context = pass}, .splice = edit};
    if (pass->job->log)
        reader.editor.listen = module->editor.listen;
    Span item;
    Source *source = injected_source(scope, edit, &item);
    reader_open(&reader, scope, source, plan_repairs(scope, pass, source, item));
    Window *in = reader.editor.in;
    in->line = injected->line;
    in->column = injected->column - item.from;
    in->cause = cause;
    window_skip_to(in, item.from);
    reader.editor.done = item.from;
    if (injected->version)
        validate_injected_header(pass->validator, injected->place, injected->version,
                                 injected->target);
    parse_foreign_item(reader.parser, injected->version,
                       edit->inherited ? &edit->inherited->linkage : NULL);
    editor_copy_to(&reader.editor, item.to);
    return buf_str(&text);
}

/* Gives the item, which starts with the linkage `own`, that of the one it replaces. */
static Str with_linkage(Scope *scope, Str item, Keyword own, Keyword linkage)
{
    if (own == linkage)
        return item;
    if (own && str_starts(item, keyword_name(own)))
        item = str_trim(str_after(item, strlen(keyword_name(own))));
    return linkage ? str_of(format(scope, "%s %.*s", keyword_name(linkage), STR_ARG(item))) : item;
}

/* Appends `text` with `line_end` in place of its own line ends. */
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
static void check_debug_info(const Reader *module, const ItemEdit *edit)
{
    if (edit->drops_body && validator_has_option(module->pass->validator, OPTION_DEBUG))
        with_help(diagnose_at(module->editor.in, RULE_INCOMPLETE_DEBUG_INFO, edit->old.from,
                              "the debug sections go on describing the '%.60s' that is replaced",
                              edit->injected->name),
                  "in the source, only declare the function; or compile with -lineinfo");
}

static void replace_item(Scope *scope, Reader *module, const ItemEdit *edit, Str text)
{
    const Injected *injected = edit->injected;
    const char *old =
        edit->old.from == edit->old.to ? "" : format(scope, "the module's '%.60s'", injected->name);
    const char *new =
        format(scope, "%s'%.60s' as in %s", edit->prototype ? "a declaration of " : "",
               injected->name, injected->path);
    editor_tell(&module->editor, edit->old.from, str_of(old), str_of(new), cause);
    check_debug_info(module, edit);
    editor_replace(&module->editor, edit->old, text);
    Edits *edits = module->editor.edits;
    if (edits) {
        Edit *recorded = &edits->list.at[edits->list.len - 1];
        recorded->origin = injected->path;
        recorded->line = injected->line;
    }
}

static void inject(Reader *module, const ItemEdit *edit)
{
    Scope *scope = scope_child(module->pass->scope);
    const Window *in = module->editor.in;
    bool inserted = edit->old.from == edit->old.to;
    Buf text = {.scope = scope};
    add_lines(&text, inserted ? STR("\n\n") : STR(""), in->line_end);
    Str item = render(module, scope, edit);
    if (edit->inherited)
        item = with_linkage(scope, item, edit->injected->linkage, edit->inherited->linkage);
    add_lines(&text, item, in->line_end);
    /* A prototype that ends in a name must not run into what follows. */
    if (inserted && !isspace((unsigned char)*window_at(in, edit->old.from)))
        buf_puts(&text, in->line_end);
    if (!is_unchanged(scope, in, edit->old, buf_str(&text)))
        replace_item(scope, module, edit, buf_str(&text));
    release(scope);
}

void pass_splice(Reader *module, const ItemEdit *edit)
{
    Window *in = module->editor.in;
    window_skip_to(in, edit->old.from);
    if (window_offset(in) != edit->old.from)
        return; /* reading has stopped */
    if (edit->injected) {
        inject(module, edit);
        window_skip_to(in, edit->old.to);
        return;
    }
    editor_replace(&module->editor, edit->old, STR(""));
    window_skip_to(in, edit->old.to);
    /* On one line, ".address_size 64" and ".entry" would now touch. */
    if (in->pos < in->len && in->text[in->pos] == '.')
        editor_replace(&module->editor, (Span){window_offset(in), window_offset(in)}, STR(" "));
}
