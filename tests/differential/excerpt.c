#include "differential/excerpt.h"

#include "differential/words.h"

#include <stdlib.h>

enum {
    NEIGHBOURS = 3,   /* on each side */
    SMALL_BLOCK = 32, /* a block of so many parts, such as a call sequence, is kept whole */
    FORM_WORDS = 64,  /* later words, such as those of a long initialiser, make no new form */
};

static PartKind kind_of(Word first, Word second, bool in_section)
{
    if (word_is_mark(first, "{}"))
        return word_is_mark(first, "{") ? PART_OPEN : PART_CLOSE;
    if (first.kind != WORD_DOTTED)
        return word_is_mark(second, ":") ? PART_LABEL : PART_INSTRUCTION;
    if (word_listed(first.text, ".version .target .address_size .file"))
        return PART_HEADER;
    return in_section || str_is(first.text, ".loc") ? PART_LINE : PART_DECLARATION;
}

static bool has_body(Str opcode)
{
    return word_listed(opcode, ".entry .func .section");
}

/* Whether `word` is the last of `part`, whose kind it may settle. */
static bool ends_part(Part *part, Word word, Word next)
{
    switch (part->kind) {
    case PART_HEADER:
    case PART_LINE:
        return next.starts_line || word_is_mark(next, "}");
    case PART_LABEL:
        if (!word_is_mark(word, ":"))
            return false;
        if (!word_listed(next.text, ".callprototype .calltargets .branchtargets"))
            return true;
        part->kind = PART_DECLARATION;
        part->opcode = next.text;
        return false;
    case PART_DECLARATION:
        if (has_body(part->opcode) && word_is_mark(word, "{"))
            part->kind = PART_OPEN;
        else if (has_body(part->opcode) && word_is_mark(word, ")") && next.kind == WORD_DOTTED)
            return word_listed(next.text, ".visible .extern .weak .entry .func .global");
        return word_is_mark(word, ";") || part->kind == PART_OPEN;
    case PART_INSTRUCTION:
        return word_is_mark(word, ";");
    default:
        return true;
    }
}

static bool is_opcode(const Part *part, Word before, Word word)
{
    if (part->kind == PART_INSTRUCTION)
        return word.kind == WORD_NAME && !word_is_mark(before, "@!");
    return word.kind != WORD_NAME && !word_listed(word.text, ".visible .extern .weak .common");
}

static Digest form_with(Digest form, Word word)
{
    bool varies = word.kind != WORD_DOTTED && word.kind != WORD_MARK;
    return digest_with(form, varies ? word.kind : digest_of(word.text).low);
}

/* Reads the part that begins with `*next`, and leaves the word after it there. */
static Part read_part(Str *rest, Word *next, bool in_section)
{
    Word before = {WORD_END}, word = *next;
    *next = word_next(rest);
    Part part = {kind_of(word, *next, in_section), word.text};
    for (size_t count = 0;; count++) {
        if (!part.opcode.len && is_opcode(&part, before, word))
            part.opcode = word.text;
        if (count < FORM_WORDS)
            part.form = form_with(part.form, word);
        if (ends_part(&part, word, *next) || !next->kind)
            break;
        before = word;
        word = *next;
        *next = word_next(rest);
    }
    part.text.len = (size_t)(word.text.ptr - part.text.ptr) + word.text.len;
    part.form = digest_with(part.form, digest_of(part.opcode).low);
    return part;
}

/* The function or section that holds a part, or is it; 0 if there is none. */
static size_t outermost(const Outline *outline, size_t index)
{
    while (outline->parts.at[index].parent)
        index = outline->parts.at[index].parent;
    return outline->parts.at[index].kind == PART_OPEN ? index : 0;
}

/* The first name outside parentheses. */
static Str declared_name(Str text)
{
    int depth = 0;
    for (Word word; (word = word_next(&text)).kind;) {
        depth += word_is_mark(word, "(") - word_is_mark(word, ")");
        if (word.kind == WORD_NAME && !depth)
            return word.text;
    }
    return STR("");
}

/* Debug sections name labels and variables of functions, so a name is also filed under 0. */
static void declare(Outline *outline, size_t index)
{
    Part *part = &outline->parts.at[index];
    Digest name = digest_of(declared_name(part->text));
    size_t *global = map_add(&outline->declared, digest_with(name, 0), NULL);
    if (!part->parent)
        part->namesake = *global;
    if (!part->parent || !*global)
        *global = index;
    if (part->parent)
        *(size_t *)map_add(&outline->declared, digest_with(name, outermost(outline, index)), NULL) =
            index;
}

Outline outline_of(Scope *scope, Str module)
{
    Outline outline = {.declared = MAP(scope, size_t)};
    PUSH(scope, outline.parts) = (Part){PART_LINE};
    size_t open = 0;
    for (Word next = word_next(&module); next.kind;) {
        size_t index = outline.parts.len;
        Part part = read_part(&module, &next, str_is(outline.parts.at[open].opcode, ".section"));
        part.parent = open;
        part.close = index;
        PUSH(scope, outline.parts) = part;
        if (part.kind == PART_HEADER)
            PUSH(scope, outline.headers) = index;
        if (part.kind == PART_DECLARATION || part.kind == PART_LABEL || has_body(part.opcode))
            declare(&outline, index);
        if (part.kind == PART_OPEN)
            open = index;
        if (part.kind == PART_CLOSE && open) {
            outline.parts.at[open].close = index;
            open = outline.parts.at[open].parent;
        }
    }
    return outline;
}

typedef struct {
    Scope *scope;
    const Outline *outline;
    Map seen;
    VEC(size_t) kept;
} Selection;

static void keep(Selection *selection, size_t index)
{
    bool added;
    map_add(&selection->seen, digest_with((Digest){0}, index), &added);
    if (added && index)
        PUSH(selection->scope, selection->kept) = index;
}

static void keep_declarations_of_names(Selection *selection, size_t index)
{
    const Outline *outline = selection->outline;
    Str text = outline->parts.at[index].text;
    size_t function = outermost(outline, index);
    for (Word word; (word = word_next(&text)).kind;) {
        if (word.kind != WORD_NAME)
            continue;
        Digest name = digest_of(word.text);
        const size_t *found = map_find(&outline->declared, digest_with(name, function));
        bool in_section = str_is(outline->parts.at[function].opcode, ".section");
        if (!found)
            found = map_find(&outline->declared, digest_with(name, 0));
        if (!found)
            continue;
        size_t owner = outermost(outline, *found);
        bool is_local = owner != *found && !str_is(outline->parts.at[owner].opcode, ".section");
        if (!owner || owner == function || in_section || !is_local)
            keep(selection, *found);
    }
}

/* A name does not lead to `.reg .b32 %r<9>` or `.reg .b32 a, b`, so a block keeps them all. */
static bool declares_several(const Part *part)
{
    return part->kind == PART_DECLARATION && !str_find(part->text, "=") &&
           (str_find(part->text, "<") || str_find(part->text, ","));
}

static void keep_contents(Selection *selection, size_t open)
{
    const Part *parts = selection->outline->parts.at;
    bool whole = parts[open].close - open <= SMALL_BLOCK;
    for (size_t i = open + 1; i <= parts[open].close; i = parts[i].close + 1)
        if (whole || declares_several(&parts[i]) || parts[i].kind == PART_CLOSE)
            keep(selection, i);
}

static void keep_all_needed(Selection *selection)
{
    for (size_t i = 0; i < selection->kept.len; i++) {
        size_t index = selection->kept.at[i];
        const Part *part = &selection->outline->parts.at[index];
        keep(selection, part->parent);
        keep(selection, part->namesake);
        keep_declarations_of_names(selection, index);
        keep_contents(selection, index);
    }
}

static int by_index(const void *a, const void *b)
{
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

Excerpt excerpt_around(Scope *scope, const Outline *outline, size_t part)
{
    Scope *scratch = scope_child(scope);
    Selection selection = {scratch, outline, MAP(scratch, char)};
    EACH (size_t, header, outline->headers)
        keep(&selection, *header);
    size_t end = min_size(part + NEIGHBOURS + 1, outline->parts.len);
    for (size_t i = part - min_size(part, NEIGHBOURS); i < end; i++)
        if (outermost(outline, i) == outermost(outline, part))
            keep(&selection, i);
    keep_all_needed(&selection);
    if (selection.kept.at)
        qsort(selection.kept.at, selection.kept.len, sizeof(size_t), by_index);
    Buf text = {.scope = scope};
    Span line = {0};
    EACH (size_t, index, selection.kept) {
        size_t from = text.len;
        words_write(&text, words_of(scratch, outline->parts.at[*index].text));
        if (*index == part)
            line = (Span){from, text.len};
        buf_char(&text, '\n');
    }
    release(scratch);
    const char *start = buf_text(&text);
    return (Excerpt){buf_str(&text), {start + line.from, line.to - line.from}};
}
