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
    if (cache->layouts.layouts.len > 1)
        layouts_init(&cache->layouts, cache->layouts.scope, false);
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

/* Returns false, having done nothing, if a name is not of the type that the layout has for it. */
static bool replay_layout(Parser *p, const Layout *layout, const char *text)
{
    NameUses uses;
    uses.count = 0;
    for (const LayoutName *name = layout->names; name < layout->names + layout->name_count; name++)
        if (name_class(p->names, (Str){text + name->offset, name->len}, &uses) != name->class)
            return false;
    replay(p, &uses, layout->note, (Str){text + layout->mnemonic.offset, layout->mnemonic.len});
    return true;
}

/* The statement from `at` to its semicolon at `end`. `has_layout`: it has one, which did not fit.
 */
static bool pass_template(Parser *p, size_t at, size_t end, bool has_layout)
{
    const Window *w = &p->lex.in;
    Match match;
    if (!templates_match(p->cache->templates, p, at, end, &match))
        return false;
    if (!has_layout && layout_takes(end - at))
        layouts_add(&p->cache->layouts, (Str){w->text + at, end - at}, bits_at(w->maps.digit, at),
                    &match, &p->names->locals);
    replay(p, &match.uses, match.note, match.mnemonic);
    return true;
}

static inline bool may_start_instruction(char c)
{
    return (unsigned char)(c - 'a') < 26 || c == '@';
}

/* Inline assembly puts a block around each instruction, so those are not left to the grammar. */
static inline bool pass_brace(Parser *p, size_t at)
{
    const Window *w = &p->lex.in;
    Locals *locals = &p->names->locals;
    if (w->text[at] == '{')
        locals_open_block(locals, w->base + at);
    else if (w->text[at] == '}' && locals->blocks.len > 1)
        locals_close_block(locals);
    else
        return false;
    return true;
}

/*
 * Passes over the statements whose layout is all there is to check, and returns the layout of the
 * next, if that was found. It calls nothing, so that all it needs stays in registers.
 *
 * A statement's end is searched for from the end of the one before, not from its own start, so
 * that the processor can go on to the next statement while it still looks up this one.
 */
INLINE const Layout *pass_layouts(Parser *p)
{
    Window *w = &p->lex.in;
    const Layouts table = p->cache->layouts;
    const uint64_t *limits = p->names->locals.steady_limits;
    const Layout *layout;
    size_t pos = w->pos;
    for (;;) {
        size_t lead = bits_first(~bits_at(w->maps.blank, pos)),
               reach = bits_first(bits_at(w->maps.semicolon, pos));
        Str text = {w->text + pos + lead, reach - lead};
        layout = NULL;
        if (!LIKELY(may_start_instruction(text.ptr[0])) || !LIKELY(reach < BITS_VALID) ||
            !LIKELY(layout_takes(text.len)) || !LIKELY(pos + reach < w->limit))
            break;
        layout = layouts_find(&table, text, bits_at(w->maps.digit, pos) >> lead);
        if (!LIKELY(layout) || !LIKELY(layout->is_plain) ||
            !LIKELY(usual_registers_fit(layout, text.ptr, limits)))
            break;
        pos += reach + 1;
    }
    w->pos = pos;
    return layout;
}

SCAN_WIDE NOINLINE static const Layout *pass_layouts_wide(Parser *p)
{
    return pass_layouts(p);
}

NOINLINE static const Layout *pass_layouts_narrow(Parser *p)
{
    return pass_layouts(p);
}

/* The instruction at the position. `layout` is its own, or NULL if none was found or sought. */
static bool pass_instruction(Parser *p, const Layout *layout)
{
    Window *w = &p->lex.in;
    size_t at = w->pos, end = bits_next(w->maps.semicolon, at, w->limit, 0);
    Str text = {w->text + at, end - at};
    if (end == w->limit)
        return false;
    if (!layout && layout_takes(text.len))
        layout = layouts_find(&p->cache->layouts, text, bits_at(w->maps.digit, at));
    bool fits = layout && registers_fit(layout, text.ptr, p->names->locals.steady_limits) &&
                replay_layout(p, layout, text.ptr);
    if (!fits && !pass_template(p, at, end, layout != NULL))
        return false;
    w->pos = end + 1;
    return true;
}

void cache_skip(Parser *p)
{
    Window *w = &p->lex.in;
    if (!window_comments_are_right(w) || w->pos >= w->limit)
        return;
    for (const Layout *layout = NULL;;) {
        size_t at = bits_next(w->maps.blank, w->pos, w->limit, UINT64_MAX);
        if (!lex_is_token_at(&p->lex, at))
            return;
        w->pos = at;
        if (pass_brace(p, at))
            w->pos++;
        else if (!may_start_instruction(w->text[at]) || !pass_instruction(p, layout))
            return;
        layout = w->scan->wide ? pass_layouts_wide(p) : pass_layouts_narrow(p);
    }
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
