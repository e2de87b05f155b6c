#include "parse/statement_cache.h"

#include "parse/grammar.h"
#include "parse/replay.h"

enum { OPERANDS_LEARNT = 600, SLID_FOR_MAX = 256 };

struct StatementCache {
    Templates *templates;
    Layouts layouts;
    /* The last directive that had no layout and was left to the grammar. */
    Example directive;
    Span directive_span; /* after its braces, and with its semicolon */
};

StatementCache *cache_new(Scope *scope, bool large)
{
    StatementCache *cache = alloc(scope, sizeof *cache);
    cache->templates = templates_new(scope, large);
    layouts_init(&cache->layouts, scope, large);
    return cache;
}

void cache_clear(StatementCache *cache)
{
    templates_clear(cache->templates);
    layouts_clear(&cache->layouts);
}

static inline bool may_start_instruction(char c)
{
    return (unsigned char)(c - 'a') < 26 || c == '@';
}

/*
 * Moves over the braces of inner blocks. Returns false unless a word follows. `*learns` is
 * cleared if a layout cannot describe them.
 */
static inline bool pass_braces(Parser *p, Braces *braces, bool *learns)
{
    Window *w = &p->lex.in;
    Locals *locals = &p->names->locals;
    for (;;) {
        char c = w->text[w->pos];
        if (c == '{')
            locals_open_block(locals);
        else if (c != '}' || !locals_close_block(locals))
            return c != '}';
        *learns &= c == '{' || !braces->opens;
        ++*(c == '{' ? &braces->opens : &braces->closes);
        w->pos++;
        if (!lex_move_to_token(&p->lex))
            return false;
    }
}

/* The phrase from position `start` on; NULL if it is too long for a layout. */
static const Example *whole_example(const Window *w, size_t start, Braces braces, Example *example)
{
    if (bits_first(bits_at(w->maps.stop, start)) > PHRASE_TEXT_MAX)
        return NULL;
    *example = (Example){phrase_at(w->text, &w->maps, start), uncut(w->text + start), braces};
    example->text = example->place.start;
    return example;
}

static bool has_hole(const Match *match, Str word)
{
    for (size_t i = 0; i < min_size(match->hole_count, HOLES_KEPT); i++)
        if (match->holes[i].text.ptr == word.ptr && match->holes[i].text.len == word.len)
            return true;
    return false;
}

/* A long name is most likely a parameter's, and a layout with it would be of use only once. */
static void learn_instruction(Parser *p, size_t start, Braces braces, const Match *match)
{
    const Window *w = &p->lex.in;
    Abridged abridged;
    Example example;
    if (phrase_abridge(w->text, &w->maps, start, &abridged) && has_hole(match, abridged.place.cut))
        example = (Example){abridged.phrase, abridged.place, braces, abridged.text};
    else if (!whole_example(w, start, braces, &example))
        return;
    layouts_add_instruction(&p->cache->layouts, &example, match);
}

/* The grammar is left to declare the label. */
static void learn_block(Parser *p, size_t start, Braces braces)
{
    const Window *w = &p->lex.in;
    size_t end = name_end(&w->maps, w->pos);
    Str name = {w->text + w->pos, end - w->pos};
    Example example;
    if (is_block_name(name) && w->text[end] == ':' && bit_is_set(w->maps.stop, end + 1) &&
        whole_example(w, start, braces, &example))
        layouts_add_block(&p->cache->layouts, &example, name);
}

static void note_directive(Parser *p, size_t start, Braces braces, size_t stop)
{
    const Window *w = &p->lex.in;
    StatementCache *cache = p->cache;
    bool is_short = whole_example(w, start, braces, &cache->directive);
    cache->directive_span = is_short ? (Span){window_offset(w), w->base + stop + 1} : (Span){0};
}

/* Passes braces and one instruction, and learns their layout. False if the grammar must go on. */
static bool pass_statement(Parser *p)
{
    Window *w = &p->lex.in;
    if (!lex_move_to_token(&p->lex))
        return false;
    size_t start = w->pos;
    Braces braces = {0};
    bool learns = true;
    if (!pass_braces(p, &braces, &learns))
        return false;
    size_t stop = bits_next(w->maps.stop, w->pos, w->limit, 0);
    if (stop == w->limit)
        return false;
    if (w->pos > start && stop - start > PHRASE_TEXT_MAX)
        return true; /* from here on it may be short enough for a layout */
    braces.len = (uint8_t)(w->pos - start);
    char first = w->text[w->pos];
    if (learns && first == '$')
        learn_block(p, start, braces);
    if (learns && first == '.')
        note_directive(p, start, braces, stop);
    Match match;
    if (!may_start_instruction(first) || w->text[stop] != ';' ||
        !templates_match(p->cache->templates, p, w->pos, stop, &match))
        return false;
    if (learns)
        learn_instruction(p, start, braces, &match);
    replay_template(p, &match);
    w->pos = stop + 1;
    return true;
}

/* Otherwise the grammar would get one statement of each sheet, which takes as long as hundreds. */
static bool slide_for_statement(Window *w)
{
    if (w->limit > w->pos + SLID_FOR_MAX || bits_next(w->maps.stop, w->pos, w->limit, 0) < w->limit)
        return false;
    window_release(w);
    return window_slide(w);
}

void cache_skip(Parser *p)
{
    Window *w = &p->lex.in;
    do {
        bool more = window_comments_are_right(w);
        while (more && lex_move_to_token(&p->lex))
            more = replay_layouts(p, &p->cache->layouts) == HALT_FOR_TEMPLATE && pass_statement(p);
    } while (slide_for_statement(w));
}

/* Not a part of a comment or a line marker, nor a byte that is an error wherever it stands. */
static bool is_plain_byte(char c)
{
    return starts_token(c) || (c && strchr(" \t\r\n!", c));
}

static bool is_plain_text(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_plain_byte(text.ptr[i]))
            return false;
    return true;
}

void cache_learn_declaration(Parser *p, uint64_t start, const Declared *declared)
{
    const Window *w = &p->lex.in;
    StatementCache *cache = p->cache;
    Span span = cache->directive_span;
    const Example *example = &cache->directive;
    if (span.from == start && span.to == window_offset(w) &&
        window_at(w, start) == example->text + example->braces.len &&
        is_plain_text(window_text(w, span)))
        layouts_add_declaration(&cache->layouts, example, declared);
}

/* Whether the words of the walk are the tokens that the grammar saw. */
static bool has_template(const Parser *p, const Instruction *instruction, Str text)
{
    Span span = instruction->mnemonic_span;
    const char *after = window_at(&p->lex.in, span.to);
    bool mnemonic_is_word =
        span.to - span.from == instruction->mnemonic.len && after[-1] != ':' && after[0] != '%';
    return mnemonic_is_word && is_plain_text(text) && p->operands.len <= OPERANDS_LEARNT &&
           may_start_instruction(text.ptr[0]);
}

void cache_learn(Parser *p, const Instruction *instruction, InstructionTag tag, bool call)
{
    const Window *w = &p->lex.in;
    Str text = window_text(w, instruction->span);
    size_t at = (size_t)(text.ptr - w->text);
    if (has_template(p, instruction, text))
        templates_add(p->cache->templates, p, at, at + text.len - 1,
                      (TemplateNote)(tag | (call ? IS_CALL : 0)));
}
