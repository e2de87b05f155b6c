#include "rewrite/header_edit.h"

static void replace_word(Editor *editor, Span span, const char *directive, const char *word,
                         const char *cause)
{
    Buf *text = &editor->text;
    text->len = 0;
    buf_printf(text, "%s %.*s", directive, STR_ARG(window_text(editor->in, span)));
    size_t old = text->len;
    buf_printf(text, "%s %s", directive, word);
    editor_tell(editor, span.from, str_first(buf_str(text), old), str_after(buf_str(text), old),
                cause);
    editor_replace(editor, span, str_of(word));
}

static const char *drop_cause(const TargetWord *word, const ModuleTarget *result)
{
    return word->option == OPTION_COUNT ? NULL : module_target_drops(result, word->option);
}

static bool only_blanks(const Editor *editor, Span span)
{
    return strspn(window_at(editor->in, span.from), " \t") >= span.to - span.from;
}

/* A dropped word takes its comma with it, and a list that is left empty its `.target`. */
static void rewrite_list(Editor *editor, const TargetWord *word, const TargetWord *end,
                         const ModuleTarget *result)
{
    bool any_kept = false, kept_before = false;
    for (const TargetWord *other = word; other < end; other++)
        any_kept |= !drop_cause(other, result);
    for (; word < end; word++) {
        const char *cause = drop_cause(word, result);
        bool drop_lead = word->first ? !any_kept : (cause || !kept_before);
        bool together =
            cause && drop_lead && only_blanks(editor, (Span){word->lead.to, word->span.from});
        if (drop_lead && !together)
            editor_replace(editor, word->lead, STR(""));
        if (cause) {
            editor_tell(editor, word->span.from, window_text(editor->in, word->span), STR(""),
                        cause);
            editor_delete(editor,
                          (Span){together ? word->lead.from : word->span.from, word->span.to});
        } else if (word->architecture && result->target_cause && word->target != result->target) {
            replace_word(editor, word->span, ".target", result->target->name, result->target_cause);
        }
        kept_before |= !cause;
    }
}

void rewrite_header(Editor *editor, const Header *header, const ModuleTarget *result)
{
    if (header->version && header->version != result->version)
        replace_word(editor, header->version_span, ".version",
                     format(editor->in->scope, "%u.%u", VERSION_ARG(result->version)),
                     result->version_cause);
    const TargetWord *words = header->words.at;
    for (size_t first = 0, end; first < header->words.len; first = end) {
        for (end = first + 1; end < header->words.len && !words[end].first;)
            end++;
        rewrite_list(editor, words + first, words + end, result);
    }
}

/* `name` has its quotes, and a backslash in it is doubled: "/src", "C:\\src", "\\\\host". */
static bool is_absolute(Str name)
{
    bool has_drive = str_starts(str_after(name, 2), ":\\") || str_starts(str_after(name, 2), ":/");
    return has_drive || str_starts(name, "\"/") || str_starts(name, "\"\\\\");
}

void join_file_names(Editor *editor, const SourceFile *file)
{
    Str directory = window_text(editor->in, file->directory),
        name = window_text(editor->in, file->name);
    Span between = {file->directory.to - 1, file->name.from + 1};
    bool needs_slash = directory.len > strlen("\"\"") && !str_ends(directory, "/\"");
    editor_tell(editor, file->directory.from, STR("a directory and a name"), STR("one name"),
                "ptxas refuses two");
    if (is_absolute(name))
        editor_replace(editor, (Span){file->directory.from, file->name.from}, STR(""));
    else
        editor_replace(editor, between, needs_slash ? STR("/") : STR(""));
}
