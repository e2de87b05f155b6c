#include "parse/skim.h"

#include "parse/grammar.h"

static uint64_t *initials_row(Skim *skim, const char *name)
{
    return &skim->initials[(unsigned char)name[0] % SKIM_INITIALS];
}

static uint64_t initials_bit(const char *name)
{
    return (uint64_t)1 << (is_word(name[1]) ? name[1] % 64 : 0);
}

static void note_new_symbols(Skim *skim, const NameTable *names)
{
    while (skim->noted < symbol_count(names)) {
        const Symbol *symbol = symbol_at(names, ++skim->noted);
        if (symbol_is(symbol, OPERAND_SPECIAL))
            continue;
        skim->impossible |= symbol->name[0] == '%' || symbol->declaration.is_range;
        *initials_row(skim, symbol->name) |= initials_bit(symbol->name);
    }
}

/* A word includes any dots. The last one of the window may be cut short. */
static Str word_at(const Window *w, size_t start)
{
    return (Str){w->text + start, bits_next(w->maps.edge, start + 1, w->limit, 0) - start};
}

/*
 * Whether the word at `start` names a symbol, even one that nothing declares yet; or a prototype,
 * which marks a call through a register.
 */
static bool is_reference(Parser *p, size_t start)
{
    const Window *w = &p->lex.in;
    const char *text = w->text + start;
    if (!(*initials_row(&p->skim, text) & initials_bit(text)) && !p->skim.has_prototypes)
        return false;
    Str word = word_at(w, start);
    Name name = name_from(str_cut(&word, '.'));
    if (symbol_find(p->names, name.digest))
        return true;
    const Declaration *local = locals_find(&p->names->locals, &name);
    return local && (local->symbol || local->type->kind == OPERAND_PROTOTYPE ||
                     local->type->kind == OPERAND_CALL_TARGETS);
}

/* What is before a colon looks like an opcode to the scanner, if it starts with a letter. */
static bool label_hides_symbol(Parser *p, size_t colon)
{
    const Window *w = &p->lex.in;
    size_t start = colon;
    while (start > w->pos && bit_is_set(w->maps.blank, start - 1))
        start--;
    while (start > w->pos && is_word(w->text[start - 1]))
        start--;
    return is_reference(p, start);
}

/* For any landmark but a brace. */
static bool needs_grammar(Parser *p, size_t at)
{
    const Window *w = &p->lex.in;
    char c = w->text[at];
    if (c == ':')
        return label_hides_symbol(p, at);
    if (c == '.')
        return !str_equal(word_at(w, at), STR(".loc"));
    return !is_word(c) || is_reference(p, at);
}

/*
 * The first landmark from the position on that the grammar has to see, or else the limit. The
 * braces that are open there, of those after the position, are counted in `*depth`.
 */
static size_t find_stop(Parser *p, size_t *depth)
{
    const Window *w = &p->lex.in;
    uint64_t wanted = UINT64_MAX << w->pos % SCAN_BLOCK;
    for (size_t block = w->pos / SCAN_BLOCK; block * SCAN_BLOCK < w->limit; block++) {
        uint64_t marks = w->scan->landmarks(w->text, block, &w->maps) & wanted;
        for (wanted = UINT64_MAX; marks; marks &= marks - 1) {
            size_t at = block * SCAN_BLOCK + (unsigned)__builtin_ctzll(marks);
            char c = w->text[at];
            if (at >= w->limit)
                return w->limit;
            if (c == '{')
                ++*depth;
            else if (c == '}' && *depth)
                --*depth;
            else if (needs_grammar(p, at))
                return at;
        }
    }
    return w->limit;
}

/* Moves to just after the last semicolon before `stop`, and opens the blocks that this is in. */
static void move_to_statement(Parser *p, size_t stop, size_t depth)
{
    Window *w = &p->lex.in;
    size_t at = stop;
    for (; at > w->pos && !window_is_semicolon(w, at - 1); at--)
        if (!bit_is_set(w->maps.comment, at - 1))
            depth += (size_t)(w->text[at - 1] == '}') - (w->text[at - 1] == '{');
    w->pos = at;
    while (depth--)
        locals_open_block(&p->names->locals);
}

bool skim_statements(Parser *p)
{
    Window *w = &p->lex.in;
    /* Each injected item has a parser of its own, which would go through all the symbols again. */
    if (p->foreign)
        return false;
    note_new_symbols(&p->skim, p->names);
    if (p->skim.impossible)
        return false;
    bool more = window_offset(w) > p->skim.resume && window_comments_are_right(w);
    while (more && w->pos < w->limit) {
        size_t start = w->pos, depth = 0, stop = find_stop(p, &depth);
        move_to_statement(p, stop, depth);
        p->skim.resume = w->base + stop;
        window_release(w);
        more = stop == w->limit && w->pos > start && window_slide(w);
    }
    return true;
}
