#include "rewrite/kernel_edit.h"

Where pragma_home(const char *text)
{
    return pragma_find(str_of(text))->where & IN_ENTRY_HEADER ? IN_ENTRY_HEADER : IN_ENTRY_BODY;
}

static void tell(Editor *editor, uint64_t at, const Setting *old, const Setting *new,
                 const char *cause)
{
    if (!editor->listen)
        return;
    Buf words = {.scope = editor->in->scope};
    if (old)
        setting_put(&words, old);
    size_t len = words.len;
    if (new)
        setting_put(&words, new);
    editor_tell(editor, at, str_first(buf_str(&words), len), str_after(buf_str(&words), len),
                cause);
    release(words.ptr);
}

/* Appends the comments and line markers that stand between the tokens of a directive. */
static void keep_comments(Editor *editor, Span span)
{
    for (Str rest = window_text(editor->in, span); rest.len;) {
        bool comment = rest.ptr[0] == '/', marker = rest.ptr[0] == '#';
        const char *ending = str_starts(rest, "/*") ? "*/" : "\n";
        const char *end = comment || marker ? str_find(str_after(rest, 1 + comment), ending) : NULL;
        Str part = str_first(rest, end ? (size_t)(end - rest.ptr) + strlen(ending) : 1);
        if (end) {
            buf_add(&editor->text, editor->text.len ? STR(" ") : STR(""));
            buf_add(&editor->text, part);
        }
        rest = str_after(rest, part.len);
    }
}

static void remove_directive(Editor *editor, const Directive *directive, const char *cause)
{
    tell(editor, directive->span.from, &directive->setting, NULL, cause);
    editor->text.len = 0;
    keep_comments(editor, directive->span);
    if (editor->text.len)
        editor_replace(editor, directive->span, buf_str(&editor->text));
    else
        editor_delete(editor, directive->span);
}

static void set_operands(Editor *editor, Directive *directive, const Setting *setting,
                         const char *cause)
{
    tell(editor, directive->span.from, &directive->setting, setting, cause);
    editor->text.len = 0;
    setting_put_operands(&editor->text, setting);
    keep_comments(editor, directive->operands);
    /* "0x20.maxntid" is two tokens, but "32.maxntid" is not. */
    if (*window_at(editor->in, directive->operands.to) == '.')
        buf_char(&editor->text, ' ');
    editor_replace(editor, directive->operands, buf_str(&editor->text));
    directive->setting = *setting;
    directive->cause = cause;
}

static Directive *add_directive(KernelEdit *edit, const Directive *directive)
{
    Directive *added = &PUSH(edit->lines.scope, edit->header.directives);
    *added = *directive;
    return added;
}

/* Of several copies, the last is the one that is kept. Returns the directives present, as bits. */
static uint32_t revise(Editor *editor, const Function *input, const Wanted *wanted,
                       KernelEdit *edit)
{
    const Directive *last[DIRECTIVE_END] = {0};
    uint32_t present = 0;
    EACH (const Directive, directive, input->directives)
        last[directive->setting.keyword] = directive;
    EACH (const Directive, old, input->directives) {
        Directive directive = *old;
        Keyword keyword = old->setting.keyword;
        const Setting *setting = &wanted->tuning.of[keyword];
        const char *cause = keyword == KW_PRAGMA ? NULL : wanted->causes[keyword];
        present |= 1U << keyword;
        bool goes = cause && (!setting->keyword || old != last[keyword]),
             changes = cause && !goes && !setting_equal(&old->setting, setting);
        edit->revised |= goes || changes;
        if (changes)
            set_operands(editor, &directive, setting, cause);
        if (goes)
            remove_directive(editor, old, cause);
        else
            add_directive(edit, &directive);
    }
    return present;
}

static void put_pragmas(Editor *editor, const Function *input, const Wanted *wanted, Strings added,
                        Where where, Buf *text)
{
    const char *line_end = editor->in->line_end;
    EACH (const char *, pragma, added) {
        if (pragma_home(*pragma) != where)
            continue;
        if (where == IN_ENTRY_BODY)
            buf_printf(text, "%s\t", line_end);
        size_t start = text->len;
        buf_printf(text, ".pragma \"%s\"", *pragma);
        editor_tell(editor, input->name_span.from, STR(""), str_after(buf_str(text), start),
                    wanted->causes[KW_PRAGMA]);
        buf_printf(text, ";%s", where == IN_ENTRY_BODY ? "" : line_end);
    }
}

static void put_lines(Editor *editor, const Function *input, const Wanted *wanted, Strings added,
                      uint32_t present, KernelEdit *edit)
{
    Buf *text = &edit->lines;
    Str line_end = str_of(editor->in->line_end);
    text->len = 0;
    buf_add(text, line_end);
    for (Keyword keyword = KW_NONE + 1; keyword < (Keyword)DIRECTIVE_END; keyword++) {
        const Setting *setting = &wanted->tuning.of[keyword];
        if (!setting->keyword || !wanted->causes[keyword] || (present & 1U << keyword))
            continue;
        tell(editor, input->name_span.from, NULL, setting, wanted->causes[keyword]);
        setting_put(text, setting);
        buf_add(text, line_end);
        add_directive(edit, &(Directive){.setting = *setting,
                                         .span = input->name_span,
                                         .cause = wanted->causes[keyword]});
    }
    put_pragmas(editor, input, wanted, added, IN_ENTRY_HEADER, text);
    if (text->len == line_end.len)
        text->len = 0;
}

/* New directives get lines of their own, just above the opening brace. */
static void insert_lines(Editor *editor, const Function *input, Str lines)
{
    if (!lines.len)
        return;
    bool first;
    uint64_t at = editor_blanks_before(editor, input->brace, &first);
    size_t line_end = editor->in->line_end[1] ? 2 : 1;
    editor_replace(editor, (Span){at, first ? at : input->brace},
                   str_after(lines, first ? line_end : 0));
}

/* After the brace, and after a comment that ends its line, if that is short enough to see. */
static uint64_t body_start(const Editor *editor, const Function *input)
{
    const Window *in = editor->in;
    uint64_t start = input->brace + 1;
    Str rest = window_text(
        in,
        (Span){start, in->base + min_size(in->len, (size_t)(start - in->base) + SHEET_MARGIN - 1)});
    size_t len = rest.len;
    Str line = str_cut(&rest, '\n');
    if (line.len == len || !str_starts(str_trim(line), "//"))
        return start;
    return start + line.len - str_ends(line, "\r");
}

static void begin_edit(const Function *input, KernelEdit *edit)
{
    Directives directives = {edit->header.directives.at, 0, edit->header.directives.cap};
    edit->header = *input;
    edit->header.directives = directives;
    edit->revised = false;
}

void rewrite_kernel_alike(Editor *editor, const Function *input, Str lines, Directives added,
                          KernelEdit *edit)
{
    begin_edit(input, edit);
    EACH (const Directive, directive, input->directives)
        add_directive(edit, directive);
    EACH (const Directive, directive, added)
        add_directive(edit, directive)->span = input->name_span;
    insert_lines(editor, input, lines);
}

void rewrite_kernel(Editor *editor, const Function *input, const Wanted *wanted, Strings added,
                    KernelEdit *edit)
{
    begin_edit(input, edit);
    put_lines(editor, input, wanted, added, revise(editor, input, wanted, edit), edit);
    insert_lines(editor, input, buf_str(&edit->lines));
    editor->text.len = 0;
    put_pragmas(editor, input, wanted, added, IN_ENTRY_BODY, &editor->text);
    if (editor->text.len) {
        uint64_t at = body_start(editor, input);
        editor_replace(editor, (Span){at, at}, buf_str(&editor->text));
    }
}
