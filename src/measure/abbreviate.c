/*
 * A long name loses its versioned namespaces, and then its middle. Names that would look alike
 * show the words in which they differ instead, and as a last resort a hash:
 *
 *     gemm<Shape<128, 64, 32>, RowMajor, Epilogue<float, float>>    gemm<Shape<128, ...RowMajor...
 *     gemm<Shape<128, 64, 32>, ColMajor, Epilogue<float, float>>    gemm<Shape<128, ...ColMajor...
 */
#include "measure/abbreviate.h"

#include "base/escape.h"
#include "measure/identity.h"
#include "measure/variety.h"

#include <ctype.h>
#include <stdlib.h>

enum { HEAD_MIN = 4, WORD_WIDTH_MAX = 48, WORD_WIDTH_MIN = 6, HASH_WIDTH = 8 };

static const char ellipsis[] = "...";
enum { ELLIPSIS_WIDTH = sizeof ellipsis - 1 };

typedef struct {
    Str whole;
    const char **shown;
    VEC(size_t) forks; /* the offsets at which it parts from other names, in rising order */
} Name;

typedef VEC(Name *) Names;

/* The start of the character that `at` is in. */
static size_t character_start(Str text, size_t at)
{
    while (at && at < text.len && (text.ptr[at] & 0xc0) == 0x80)
        at--;
    return min_size(at, text.len);
}

static Str head(Str text, size_t width)
{
    return str_first(text, character_start(text, width));
}

static const char *without_middle(Scope *scope, Str text, size_t width)
{
    size_t tail = (width - ELLIPSIS_WIDTH) / 2;
    Buf out = {.scope = scope};
    buf_add(&out, head(text, width - ELLIPSIS_WIDTH - tail));
    buf_puts(&out, ellipsis);
    buf_add(&out, str_after(text, character_start(text, text.len - tail)));
    return buf_text(&out);
}

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || (c & 0x80);
}

/* The word around offset `at`, or `width` bytes of it. */
static Span word_at(Str text, size_t at, size_t width)
{
    size_t from = at, to = at + 1;
    while (from && at - from < width / 2 && is_word_byte(text.ptr[from - 1]))
        from--;
    while (to < text.len && to - from < width && is_word_byte(text.ptr[to]))
        to++;
    return (Span){character_start(text, from), character_start(text, to)};
}

/* Appends the words at the forks from offset `shown` on, with an ellipsis for each gap. */
static void put_forks(Buf *out, const Name *name, size_t shown, size_t word_width)
{
    EACH (const size_t, fork, name->forks) {
        Span word = word_at(name->whole, *fork, word_width);
        if (word.to <= shown)
            continue;
        if (word.from > shown) {
            buf_puts(out, ellipsis);
            shown = (size_t)word.from;
        }
        buf_add(out, (Str){name->whole.ptr + shown, (size_t)word.to - shown});
        shown = (size_t)word.to;
    }
    if (shown < name->whole.len)
        buf_puts(out, ellipsis);
}

/* With the longest head that leaves room for them; NULL if there is none. */
static const char *with_forks(Scope *scope, const Name *name, size_t width, size_t word_width)
{
    Buf out = {.scope = scope};
    for (size_t len = width - ELLIPSIS_WIDTH;; len -= out.len - width) {
        out.len = 0;
        buf_add(&out, head(name->whole, len));
        put_forks(&out, name, out.len, word_width);
        if (out.len <= width)
            return buf_text(&out);
        if (len < HEAD_MIN + out.len - width)
            return NULL;
    }
}

static size_t common_prefix(Str a, Str b)
{
    size_t len = 0;
    while (len < a.len && len < b.len && a.ptr[len] == b.ptr[len])
        len++;
    return len;
}

/* Walks the trie of the sorted `names`, no deeper than there is room to show. */
static void find_forks(Scope *scope, Name **names, size_t count, size_t depth)
{
    Str first = names[0]->whole, last = names[count - 1]->whole;
    if (!depth || str_equal(first, last))
        return;
    size_t fork = common_prefix(first, last);
    for (size_t from = 0, to = 0; from < count; from = to) {
        for (; to < count && names[to]->whole.ptr[fork] == names[from]->whole.ptr[fork]; to++)
            PUSH(scope, names[to]->forks) = fork;
        find_forks(scope, names + from, to - from, depth - 1);
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp((*(Name *const *)a)->whole.ptr, (*(Name *const *)b)->whole.ptr);
}

/* Those that are shown as a different name is. */
static Names lookalikes(Scope *scope, Names names)
{
    Map seen = MAP(scope, Variety);
    EACH (Name *, name, names)
        variety_add(&seen, digest_of(str_of(*(*name)->shown)), digest_of((*name)->whole).low);
    Names found = {0};
    EACH (Name *, name, names)
        if (varies(&seen, digest_of(str_of(*(*name)->shown))))
            PUSH(scope, found) = *name;
    return found;
}

static bool is_too_long(const char *text, size_t width)
{
    return strlen(text) > width && count_characters(str_of(text)) > width;
}

void abbreviate(Scope *scope, Strings texts, size_t width)
{
    Scope *scratch = scope_child(scope);
    Name *all = alloc(scratch, texts.len * sizeof *all);
    Names names = {0};
    EACH (const char *, text, texts) {
        if (!is_too_long(*text, width))
            continue;
        Buf stable = {.scope = scope};
        drop_unstable_namespaces(&stable, *text);
        *text = buf_text(&stable);
        if (!is_too_long(*text, width))
            continue;
        Str whole = buf_str(&stable);
        Name *name = &all[names.len];
        *name = (Name){whole, text};
        *text = without_middle(scope, whole, width);
        PUSH(scratch, names) = name;
    }
    Names alike = lookalikes(scratch, names);
    if (alike.len) {
        qsort((void *)alike.at, alike.len, VEC_STEP(alike), by_text);
        find_forks(scratch, alike.at, alike.len, width);
    }
    EACH (Name *, name, alike) {
        const char *shown = NULL;
        for (size_t word = WORD_WIDTH_MAX; !shown && word >= WORD_WIDTH_MIN; word /= 2)
            shown = with_forks(scope, *name, width, word);
        if (shown)
            *(*name)->shown = shown;
    }
    alike = lookalikes(scratch, names);
    EACH (Name *, name, alike)
        *(*name)->shown =
            format(scope, "%.*s#%07x", STR_ARG(head((*name)->whole, width - HASH_WIDTH)),
                   (unsigned)digest_of((*name)->whole).low & 0xfffffff);
    release(scratch);
}
