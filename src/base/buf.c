#include "base/buf.h"

char *buf_reserve(Buf *buf, size_t count)
{
    if (buf->cap - buf->len <= count) {
        size_t cap = buf->cap * 2 + count + 64;
        buf->ptr = resize(buf->scope, buf->ptr, cap);
        buf->cap = cap;
    }
    return buf->ptr + buf->len;
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat(buf->scope, format, arguments);
    va_end(arguments);
    buf_puts(buf, text);
    release(text);
}

void buf_uint(Buf *buf, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    buf_add(buf, (Str){digits + first, sizeof digits - first});
}

void buf_repeat(Buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf->len += count;
}

char *buf_text(Buf *buf)
{
    *buf_reserve(buf, 0) = '\0';
    return buf->ptr;
}
