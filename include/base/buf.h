/* Growing text. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/scope.h"

/* Start with only `scope` set. */
typedef struct {
    Scope *scope;
    char *ptr;
    size_t len, cap;
} Buf;

/* Makes room for `count` more bytes and a terminator; returns where they go. */
char *buf_reserve(Buf *buf, size_t count);
void buf_printf(Buf *buf, const char *format, ...) PRINTF(2, 3);
void buf_uint(Buf *buf, uint64_t value);
void buf_repeat(Buf *buf, char c, size_t count);
/* The text, NUL-terminated; valid until `buf` changes. */
char *buf_text(Buf *buf);

static inline void buf_add(Buf *buf, Str s)
{
    if (s.len == 0)
        return;
    bool fits = buf->ptr && buf->cap - buf->len > s.len;
    memcpy(fits ? buf->ptr + buf->len : buf_reserve(buf, s.len), s.ptr, s.len);
    buf->len += s.len;
}

static inline void buf_puts(Buf *buf, const char *text)
{
    buf_add(buf, str_of(text));
}

static inline void buf_char(Buf *buf, char c)
{
    buf_add(buf, (Str){&c, 1});
}

static inline Str buf_str(const Buf *buf)
{
    return (Str){buf->ptr ? buf->ptr : "", buf->len};
}

#endif
