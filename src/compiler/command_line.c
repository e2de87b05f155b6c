#include "compiler/command_line.h"

#include "base/buf.h"

#include <sys/stat.h>

/* Between double quotes, a backslash escapes only the characters that are special there. */
static bool starts_with_escape(Str text, bool quoted)
{
    return text.len > 1 && text.ptr[0] == '\\' && (!quoted || strchr("\"\\$`", text.ptr[1]));
}

static const char *take_word(Scope *scope, Str *line)
{
    Buf word = {.scope = scope};
    bool quoted = false;
    for (; line->len && (quoted || line->ptr[0] != ' '); *line = str_after(*line, 1)) {
        if (line->ptr[0] == '"') {
            quoted = !quoted;
            continue;
        }
        if (starts_with_escape(*line, quoted))
            *line = str_after(*line, 1);
        buf_char(&word, line->ptr[0]);
    }
    return buf_text(&word);
}

Strings words_split(Scope *scope, Str line)
{
    Strings words = {0};
    for (line = str_trim(line); line.len; line = str_trim(line)) {
        const char *word = take_word(scope, &line);
        PUSH(scope, words) = word;
    }
    return words;
}

bool words_contain(Strings words, const char *word)
{
    EACH (const char *, other, words)
        if (strcmp(*other, word) == 0)
            return true;
    return false;
}

bool words_have_prefix(Strings words, const char *prefix)
{
    EACH (const char *, word, words)
        if (str_starts(str_of(*word), prefix))
            return true;
    return false;
}

Strings words_insert(Scope *scope, Strings words, size_t index, Strings more)
{
    Strings all = {0};
    for (size_t i = 0; i < index; i++)
        PUSH(scope, all) = words.at[i];
    EACH (const char *, word, more)
        PUSH(scope, all) = *word;
    for (size_t i = index; i < words.len; i++)
        PUSH(scope, all) = words.at[i];
    return all;
}

OptionValue words_option(Strings words, Strings names)
{
    OptionValue value = {0};
    for (size_t i = 1; i < words.len; i++) {
        const char *word = words.at[i];
        EACH (const char *, name, names) {
            size_t len = strlen(*name);
            if (strncmp(word, *name, len) != 0)
                continue;
            if (word[len] == '=')
                value = (OptionValue){i, len + 1, word + len + 1};
            else if (!word[len] && i + 1 < words.len)
                value = (OptionValue){i + 1, 0, words.at[i + 1]};
        }
    }
    return value;
}

const char *words_value(Strings words, const char *name)
{
    const char *text = words_option(words, STRINGS(name)).text;
    return text ? text : "";
}

static bool looks_like_input(const char *word, Strings suffixes)
{
    if (word[0] == '-')
        return !word[1];
    EACH (const char *, suffix, suffixes)
        if (str_ends(str_of(word), *suffix))
            return true;
    return false;
}

static bool names_file(const char *word)
{
    struct stat status;
    return word[0] != '-' && stat(word, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool may_take_value(const char *word)
{
    return word[0] == '-' && word[1] && !strchr(word, '=');
}

Indexes words_inputs(Scope *scope, Strings words, Strings suffixes, Strings options)
{
    Indexes inputs = {0}, doubtful = {0};
    for (size_t i = 1; i < words.len; i++) {
        const char *word = words.at[i], *before = words.at[i - 1];
        if (words_contain(options, before))
            continue;
        if (looks_like_input(word, suffixes) || (names_file(word) && !may_take_value(before)))
            PUSH(scope, inputs) = i;
        else if (names_file(word))
            PUSH(scope, doubtful) = i;
    }
    return inputs.len ? inputs : doubtful;
}
