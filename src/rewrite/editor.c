#include "rewrite/editor.h"

/* Once there is an error the output is doomed, and the less of it there is the better. */
static bool is_writing(const Editor *editor)
{
    return editor->out.write && !editor->in->findings->errors &&
           (editor->changed || !editor->only_if_changed);
}

static void copy_to(Editor *editor, uint64_t offset)
{
    if (offset <= editor->done)
        return;
    Str text = window_text(editor->in, (Span){editor->done, offset});
    editor->done = offset;
    if (!is_writing(editor))
        return;
    if (editor->output && window_can_lend(editor->in))
        output_lend(editor->output, text);
    else
        editor->out.write(editor->out.context, text);
}

static void replace(Editor *editor, Span old, Str new)
{
    bool catch_up = editor->only_if_changed && !editor->changed;
    editor->changed = true;
    if (catch_up && is_writing(editor))
        source_copy(editor->in->source, 0, editor->done, editor->out);
    copy_to(editor, old.from);
    if (is_writing(editor))
        editor->out.write(editor->out.context, new);
    editor->done = old.to;
    Edits *edits = editor->edits;
    if (edits) {
        PUSH(edits->text.scope, edits->list) =
            (Edit){old, {edits->text.len, edits->text.len + new.len}};
        buf_add(&edits->text, new);
    }
}

static void tell_of_patch(const Editor *editor, const Patch *patch)
{
    Buf old = {.scope = editor->in->scope};
    source_copy(editor->in->source, patch->span.from, patch->span.to, buf_writer(&old));
    editor_tell(editor, patch->span.from, buf_str(&old), str_trim(str_of(patch->text)),
                "\"repair\"");
    release(old.ptr);
}

/* A patch inside a span that was replaced has gone with that span. */
static void make_patches_before(Editor *editor, uint64_t offset)
{
    Patches *patches = &editor->patches;
    for (; patches->len && patches->at->span.from < offset; patches->at++, patches->len--) {
        if (patches->at->span.from < editor->done)
            continue;
        if (editor->listen)
            tell_of_patch(editor, patches->at);
        replace(editor, patches->at->span, str_of(patches->at->text));
    }
}

void editor_copy_to(Editor *editor, uint64_t offset)
{
    make_patches_before(editor, offset);
    copy_to(editor, offset);
    if (editor->output && window_can_lend(editor->in))
        output_send(editor->output);
}

void editor_replace(Editor *editor, Span old, Str new)
{
    make_patches_before(editor, old.from);
    replace(editor, old, new);
}

static void copy_before_slide(void *editor, uint64_t offset)
{
    editor_copy_to(editor, offset);
}

void editor_attach(Editor *editor, Window *in)
{
    editor->in = in;
    editor->done = window_offset(in);
    editor->text.scope = in->scope;
    window_watch(in, (Watcher){copy_before_slide, editor});
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(const Window *in, char c)
{
    return c == '\n' || (c == '\r' && strcmp(in->line_end, "\r") == 0);
}

uint64_t editor_blanks_before(const Editor *editor, uint64_t offset, bool *first)
{
    const Window *in = editor->in;
    uint64_t floor = editor->done > in->base ? editor->done : in->base;
    while (offset > floor && is_blank(*window_at(in, offset - 1)))
        offset--;
    *first = offset > in->base && ends_line(in, *window_at(in, offset - 1));
    return offset;
}

void editor_delete(Editor *editor, Span span)
{
    bool first;
    uint64_t start = editor_blanks_before(editor, span.from, &first);
    const char *after = window_at(editor->in, span.to);
    size_t blanks = 0;
    while (blanks < SHEET_MARGIN / 2 && is_blank(after[blanks]))
        blanks++;
    const char *next = after + blanks;
    size_t line_end = next[0] == '\r';
    line_end += next[line_end] == '\n';
    if (line_end)
        span = (Span){start, span.to + blanks + (first ? line_end : 0)};
    else if (first || start < span.from)
        span.to += blanks;
    editor_replace(editor, span, STR(""));
}

void editor_tell(const Editor *editor, uint64_t offset, Str old, Str new, const char *cause)
{
    if (editor->listen)
        editor->listen(editor->context, window_place(editor->in, offset), old, new, cause);
}

void edits_write(const Edits *edits, Source *source, Writer writer)
{
    uint64_t done = 0;
    EACH (const Edit, edit, edits->list) {
        Str text = str_first(buf_str(&edits->text), (size_t)edit->new.to);
        source_copy(source, done, edit->old.from, writer);
        writer.write(writer.context, str_after(text, (size_t)edit->new.from));
        done = edit->old.to;
    }
    source_copy(source, done, UINT64_MAX, writer);
}
