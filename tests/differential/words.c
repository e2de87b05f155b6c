#include "differential/words.h"

#include <ctype.h>

static bool in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static Str after(Str text, const char *end)
{
    const char *found = str_find(text, end);
    return str_after(text, found ? (size_t)(found - text.ptr) + strlen(end) : text.len);
}

static void skip_blanks(Str *text, Word *word)
{
    for (; text->len; word->spaced = true) {
        bool line_comment = str_starts(*text, "//") || *text->ptr == '#';
        word->starts_line |= line_comment || *text->ptr == '\n';
        if (line_comment)
            *text = after(*text, "\n");
        else if (str_starts(*text, "/*"))
            *text = after(str_after(*text, 2), "*/");
        else if ((unsigned char)*text->ptr <= ' ')
            *text = str_after(*text, 1);
        else
            break;
    }
}

static WordKind kind_at(const char *at)
{
    if (is_digit(*at))
        return WORD_NUMBER;
    if (in_name(*at) || (*at == '%' && in_name(at[1])))
        return WORD_NAME;
    if (*at == '.' && in_name(at[1]))
        return WORD_DOTTED;
    return *at == '"' ? WORD_STRING : WORD_MARK;
}

static size_t length_at(Str text, WordKind kind)
{
    if (kind == WORD_MARK)
        return 1;
    if (kind == WORD_STRING)
        return text.len - after(str_after(text, 1), "\"").len;
    for (size_t len = 1;; len++) {
        if (kind == WORD_DOTTED && str_starts(str_after(text, len), "::"))
            len++;
        else if (!in_name(text.ptr[len]) && (kind != WORD_NUMBER || text.ptr[len] != '.'))
            return len;
    }
}

Word word_next(Str *text)
{
    Word word = {WORD_END};
    skip_blanks(text, &word);
    word.text = str_first(*text, 0);
    if (!text->len)
        return word;
    word.kind = kind_at(text->ptr);
    word.text = str_first(*text, length_at(*text, word.kind));
    *text = str_after(*text, word.text.len);
    return word;
}

Words words_of(Scope *scope, Str text)
{
    Words words = {0};
    for (Word word; (word = word_next(&text)).kind;)
        PUSH(scope, words) = word;
    return words;
}

void words_write(Buf *out, Words words)
{
    EACH (Word, word, words) {
        if (word->spaced && word != words.at)
            buf_char(out, ' ');
        buf_add(out, word->text);
    }
}

bool word_listed(Str text, const char *list)
{
    for (Str rest = str_of(list); rest.len;)
        if (str_equal(str_cut(&rest, ' '), text) && text.len)
            return true;
    return false;
}
