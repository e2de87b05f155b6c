#include "base/escape.h"

#include <ctype.h>

enum { NOT_UTF8 = -1 };

/* A lead byte of 110xxxxx starts two bytes, 1110xxxx three, and 11110xxx four. */
static size_t sequence_length(unsigned char lead)
{
    if (lead < 0xc0)
        return 1;
    if (lead < 0xe0)
        return 2;
    return lead < 0xf0 ? 3 : 4;
}

/* Takes one character off `*text`, or one byte if it is NOT_UTF8. */
static int32_t take_character(Str *text, Str *bytes)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)text->ptr[0];
    size_t len = sequence_length(lead);
    int32_t code = len == 1 ? lead : lead & (0x7f >> len);
    bool valid = len <= text->len && (lead < 0x80 || (lead >= 0xc0 && lead < 0xf8));
    for (size_t i = 1; valid && i < len; i++) {
        valid = (text->ptr[i] & 0xc0) == 0x80;
        code = code << 6 | (text->ptr[i] & 0x3f);
    }
    valid = valid && code >= least[len] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    *bytes = str_first(*text, valid ? len : 1);
    *text = str_after(*text, bytes->len);
    return valid ? code : NOT_UTF8;
}

static bool is_control(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Copies the leading bytes that no format needs to escape. Returns whether any text is left. */
static bool copy_plain(Buf *out, Str *text)
{
    size_t len = 0;
    for (; len < text->len; len++) {
        unsigned char c = (unsigned char)text->ptr[len];
        if (c < ' ' || c > '~' || c == '"' || c == '\\')
            break;
    }
    buf_add(out, str_first(*text, len));
    *text = str_after(*text, len);
    return text->len > 0;
}

void escape_terminal(Buf *out, Str text)
{
    while (copy_plain(out, &text)) {
        Str bytes;
        if (!is_control(take_character(&text, &bytes)))
            buf_add(out, bytes);
        else
            for (size_t i = 0; i < bytes.len; i++)
                buf_printf(out, "\\x%02x", (unsigned char)bytes.ptr[i]);
    }
}

void escape_json(Buf *out, Str text)
{
    buf_char(out, '"');
    while (copy_plain(out, &text)) {
        Str bytes;
        int32_t code = take_character(&text, &bytes);
        if (code == '"' || code == '\\')
            buf_char(out, '\\');
        if (is_control(code))
            buf_printf(out, "\\u%04x", code == NOT_UTF8 ? 0xfffd : (unsigned)code);
        else
            buf_add(out, bytes);
    }
    buf_char(out, '"');
}

void escape_uri(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (isalnum(c) || (c && strchr("-._~/", c)))
            buf_char(out, (char)c);
        else
            buf_printf(out, "%%%02X", c);
    }
}

size_t count_characters(Str text)
{
    size_t count = 0;
    for (Str bytes; text.len; count++)
        take_character(&text, &bytes);
    return count;
}
