#include "parse/statement_cache.h"

#include "parse/grammar.h"
#include "parse/layout.h"

enum { OPERANDS_LEARNT = 600 };

struct StatementCache {
    Templates *templates;
    Layouts layouts;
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

/* Does for a known statement what the grammar does besides judging it. */
static void replay(Parser *p, const NameUses *uses, TemplateNote note, Str mnemonic)
{
    const Window *w = &p->lex.in;
    for (const NameUse *use = uses->at; use < uses->at + uses->count; use++)
        use_name(p, &use->name, &use->declaration, window_offset_of(w, use->name.text.ptr),
                 note & IS_CALL);
    uint64_t at = window_offset_of(w, mnemonic.ptr);
    if (note & TAG_MAX)
        emit(p, (Event){EVENT_TAGGED, .span = {at, at + mnemonic.len}, .tag = note & TAG_MAX});
}

/* Returns false, having done nothing, if a register or a name is not what the layout needs. */
static bool replay_layout(Parser *p, const Layout *layout, const char *text)
{
    NameUses uses;
    uses.count = 0;
    if (!registers_fit(layout, text, p->names->locals.steady_limits))
        return false;
    for (const LayoutName *name = layout->names; name < layout->names + layout->name_count; name++)
        if (name_class(p->names, (Str){text + name->offset, name->len}, &uses) != name->class)
            return false;
    replay(p, &uses, layout->note, (Str){text + layout->mnemonic.offset, layout->mnemonic.len});
    return true;
}

typedef bool RegisterTest(const Layout *layout, const char *text, const uint64_t *limits);

/*
 * Passes over the statements whose layout is all there is to check, and returns the layout of the
 * next, if it has one. It calls nothing, so that all it needs stays in registers.
 */
INLINE const Layout *pass_layouts(Parser *p, RegisterTest *registers_are_declared)
{
    Window *w = &p->lex.in;
    Locals *locals = &p->names->locals;
    const Layouts table = p->cache->layouts;
    const Layout *layout;
    size_t pos = w->pos, bare_blocks = locals->bare_blocks;
    for (;;) {
        Str text = {w->text + pos, bits_first(bits_at(w->maps.semicolon, pos))};
        size_t end = pos + text.len;
        layout = LIKELY(text.len <= LAYOUT_TEXT_MAX) && LIKELY(end < w->limit)
                     ? layouts_find(&table, text, bits_at(w->maps.digit, pos))
                     : NULL;
        if (!LIKELY(layout) || !LIKELY(layout->blocks_needed <= bare_blocks) ||
            !LIKELY(registers_are_declared(layout, text.ptr, locals->steady_limits)))
            break;
        bare_blocks += (size_t)layout->blocks_added;
        pos = end + 1;
    }
    w->pos = pos;
    locals->bare_blocks = bare_blocks;
    return layout;
}

static const Layout *pass_layouts_baseline(Parser *p)
{
    return pass_layouts(p, registers_fit);
}

#if defined(__x86_64__)
FOR_AVX2 static const Layout *pass_layouts_avx2(Parser *p)
{
    return pass_layouts(p, registers_fit);
}

FOR_AVX512 static const Layout *pass_layouts_avx512(Parser *p)
{
    return pass_layouts(p, registers_fit_avx512);
}
#endif

static const Layout *(*const layout_passers[])(Parser *) = {
    [SET_BASELINE] = pass_layouts_baseline,
#if defined(__x86_64__)
    [SET_AVX2] = pass_layouts_avx2,
    [SET_AVX512] = pass_layouts_avx512,
#endif
};

static inline bool may_start_instruction(char c)
{
    return (unsigned char)(c - 'a') < 26 || c == '@';
}

/* Moves over the braces of inner blocks. Returns whether an instruction may follow. */
static inline bool pass_braces(Parser *p, Braces *braces)
{
    Window *w = &p->lex.in;
    Locals *locals = &p->names->locals;
    for (;;) {
        char c = w->text[w->pos];
        if (c == '{')
            locals_open_block(locals);
        else if (c != '}' || !locals_close_block(locals))
            return may_start_instruction(c);
        braces->opens += c == '{';
        braces->closes += c == '}';
        w->pos++;
        if (!lex_move_to_token(&p->lex))
            return false;
    }
}

/* The instruction at the position. With `braces`, the text from `start` on becomes a layout. */
static bool pass_template(Parser *p, size_t start, size_t end, const Braces *braces)
{
    const Window *w = &p->lex.in;
    Match match;
    if (!templates_match(p->cache->templates, p, w->pos, end, &match))
        return false;
    if (braces)
        layouts_add(&p->cache->layouts, (Str){w->text + start, end - start},
                    bits_at(w->maps.digit, start), *braces, &match);
    replay(p, &match.uses, match.note, match.mnemonic);
    return true;
}

/* Blanks, braces and one instruction. `layout` is what pass_layouts found for them. */
static bool pass_statement(Parser *p, const Layout *layout)
{
    Window *w = &p->lex.in;
    size_t start = w->pos;
    Braces braces = {0};
    if (!lex_move_to_token(&p->lex) || !pass_braces(p, &braces))
        return false;
    size_t end = bits_next(w->maps.semicolon, w->pos, w->limit, 0);
    if (end == w->limit)
        return false;
    if (end - start > LAYOUT_TEXT_MAX && end - w->pos <= LAYOUT_TEXT_MAX)
        return true; /* from here on it is short enough for a layout */
    bool fits = layout && replay_layout(p, layout, w->text + start);
    bool lacks_layout = !layout && end - start <= LAYOUT_TEXT_MAX;
    if (!fits && !pass_template(p, start, end, lacks_layout ? &braces : NULL))
        return false;
    w->pos = end + 1;
    return true;
}

void cache_skip(Parser *p)
{
    const Window *w = &p->lex.in;
    if (!window_comments_are_right(w) || !lex_move_to_token(&p->lex) || w->text[w->pos] == '.')
        return;
    while (pass_statement(p, layout_passers[w->scan->set](p)))
        ;
}

/* Not a part of a comment or a line marker, nor a byte that is an error wherever it stands. */
static bool is_plain_byte(char c)
{
    return starts_token(c) || (c && strchr(" \t\r\n!", c));
}

/* Whether the words of the walk are the tokens that the grammar saw. */
static bool has_template(const Parser *p, const Instruction *instruction, Str text)
{
    Span span = instruction->mnemonic_span;
    const char *after = window_at(&p->lex.in, span.to);
    bool mnemonic_is_word =
        span.to - span.from == instruction->mnemonic.len && after[-1] != ':' && after[0] != '%';
    for (size_t i = 0; i < text.len; i++)
        if (!is_plain_byte(text.ptr[i]))
            return false;
    return mnemonic_is_word && p->operands.len <= OPERANDS_LEARNT &&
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
