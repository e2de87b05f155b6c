#include "tool/ptxas_message.h"

enum { TEXT_MAX = 4096 };

/* `origin` is "ptxas FILE, line 7;" or only "ptxas". FILE may hold any text. */
static void read_origin(PtxasMessage *message, Str origin)
{
    static const char in_origin[] = ", line ", in_text[] = " encountered on line ";
    for (Str rest = origin; str_find(rest, in_origin);) {
        rest = str_past(rest, in_origin);
        message->line = str_leading_uint(rest);
    }
    const char *found = str_find(message->text, in_text);
    if (found && !message->line) {
        message->line = str_leading_uint(str_past(message->text, in_text));
        message->text.len = (size_t)(found - message->text.ptr);
    }
}

/* ORIGIN SEVERITY : TEXT */
static bool read_message(Str line, PtxasMessage *message)
{
    static const struct {
        const char *label;
        bool error;
    } severities[] = {{" error   :", true}, {" fatal   :", true}, {" warning :", false}};
    for (size_t i = 0; i < COUNT(severities); i++) {
        const char *found = str_find(line, severities[i].label);
        if (!found)
            continue;
        Str text = str_first(str_trim(str_past(line, severities[i].label)), TEXT_MAX);
        *message = (PtxasMessage){severities[i].error, .text = text};
        read_origin(message, str_first(line, (size_t)(found - line.ptr)));
        return !str_find(text, "aborted due to errors");
    }
    return false;
}

PtxasMessages ptxas_messages(Scope *scope, Str output)
{
    PtxasMessages messages = {0};
    PtxasMessage message;
    while (output.len)
        if (read_message(str_cut(&output, '\n'), &message))
            PUSH(scope, messages) = message;
    return messages;
}

Str ptxas_first_error(Scope *scope, Str output)
{
    PtxasMessages messages = ptxas_messages(scope, output);
    EACH (const PtxasMessage, message, messages)
        if (message->error)
            return message->text;
    Str all = str_first(str_trim(output), TEXT_MAX);
    return all.len ? all : STR("it failed, and gave no reason");
}

Str ptxas_next_quoted(Str *text)
{
    str_cut(text, '\'');
    return str_cut(text, '\'');
}
