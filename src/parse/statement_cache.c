#include "parse/statement_cache.h"

#include "parse/grammar.h"

enum { OPERANDS_LEARNT = 600, MENTIONS_MAX = 64 };

struct StatementCache {
    Templates *templates;
    Layouts layouts;
    /* The last phrase that had no layout and was left to the grammar. */
    Example example;
    uint64_t example_word; /* the offset of what follows its braces; 0 if there is none */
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

static Str word_of(const char *text, LayoutWord word)
{
    return (Str){text + word.offset, word.len};
}

static Span span_of(const Window *w, const char *text, LayoutWord word)
{
    uint64_t from = window_offset_of(w, text + word.offset);
    return (Span){from, from + word.len};
}

/* Returns false, having done nothing, if a register or a name is not what the layout needs. */
static bool replay_instruction(Parser *p, const Layout *layout, const char *text)
{
    NameUses uses;
    uses.count = 0;
    if (!registers_fit(layout, text, p->names->locals.steady_limits))
        return false;
    for (size_t i = 0; i < layout->name_count; i++)
        if (name_class(p->names, word_of(text, layout->names[i]), &uses) != layout->classes[i])
            return false;
    replay(p, &uses, layout->note, word_of(text, layout->mnemonic));
    return true;
}

static void replay_declaration(Parser *p, const Layout *layout, const char *text)
{
    Declaration declaration = {type_by_number(&p->names->types, layout->classes[0]),
                               .is_range = layout->count.len > 0};
    for (size_t i = 0; i < layout->count.len; i++)
        declaration.count =
            declaration.count * 10 + (uint32_t)(text[layout->count.offset + i] - '0');
    for (size_t i = 0; i < layout->name_count; i++)
        declare_variable(p, span_of(&p->lex.in, text, layout->names[i]), declaration);
}

/* A label is not one if a directive such as .callprototype follows it. */
static bool is_before_code(const Window *w, const Phrase *label)
{
    return label[1].digits && starts_token(w->text[label[1].at]) && w->text[label[1].at] != '.';
}

/* Makes the position that of the first word. Returns false if the braces would end the function. */
static bool replay_braces(Parser *p, const Phrase *phrase, Braces braces)
{
    Locals *locals = &p->names->locals;
    if (braces.closes > locals_depth(locals))
        return false;
    for (size_t i = 0; i < braces.closes; i++)
        locals_close_block(locals);
    locals->bare_blocks += braces.opens;
    p->lex.in.pos = phrase->at + braces.len;
    return true;
}

/* With its braces done. Returns false, having done nothing, if the grammar has to see it. */
static bool replay_layout(Parser *p, const Phrase *phrase, const Layout *layout)
{
    const Window *w = &p->lex.in;
    const char *text = w->text + phrase->at;
    switch (layout->kind) {
    case LAYOUT_DECLARATION:
        replay_declaration(p, layout, text);
        return true;
    case LAYOUT_BLOCK:
        if (is_before_code(w, phrase))
            declare_label(p, span_of(w, text, layout->names[0]), &label_type);
        return is_before_code(w, phrase);
    default:
        return replay_instruction(p, layout, text);
    }
}

/* A phrase that names a block, and was passed before the block's label was looked at. */
typedef struct {
    const Phrase *phrase;
    const Layout *layout;
    size_t bare_blocks; /* that were open before it */
} Mention;

/* Phrases that were passed in one go. */
typedef struct {
    const Phrase *end;    /* the first that was not */
    const Layout *layout; /* of that one; NULL if it has none */
    size_t mention_count;
    Mention mentions[MENTIONS_MAX];
} Run;

/*
 * Passes over the phrases whose layout is all there is to check, and over those that name a block.
 * It calls nothing, so that all it needs stays in registers, and only lists the latter, since the
 * processor could not guess which they are.
 */
INLINE void pass_run(Parser *p, Run *run, TextTest *fits, RegisterTest *registers_are_declared)
{
    Locals *locals = &p->names->locals;
    const char *text = p->lex.in.text;
    const Layouts table = p->cache->layouts;
    const unsigned passed =
        locals->labels.closed || locals->blocks.len > 1 ? 0 : LAYOUT_BRANCH | LAYOUT_BLOCK;
    const Phrase *phrase = run->end;
    const Layout *layout;
    size_t bare_blocks = locals->bare_blocks;
    Mention *mention = run->mentions;
    for (; LIKELY(layout = layouts_find(&table, text, phrase, fits)); phrase++) {
        if (!LIKELY(!(layout->kind & ~passed)) || !LIKELY(layout->braces.closes <= bare_blocks) ||
            !LIKELY(mention < run->mentions + MENTIONS_MAX) ||
            !LIKELY(registers_are_declared(layout, text + phrase->at, locals->steady_limits)))
            break;
        *mention = (Mention){phrase, layout, bare_blocks};
        mention += layout->kind != LAYOUT_PLAIN;
        bare_blocks += (size_t)layout->braces.opens - layout->braces.closes;
    }
    locals->bare_blocks = bare_blocks;
    run->end = phrase;
    run->layout = layout;
    run->mention_count = (size_t)(mention - run->mentions);
}

/* Returns false, having done nothing, unless it is a use or the first declaration of a block label.
 */
INLINE bool replay_mention(Parser *p, const Mention *mention)
{
    const Window *w = &p->lex.in;
    BlockLabels *labels = &p->names->locals.labels;
    const Layout *layout = mention->layout;
    Str name = word_of(w->text + mention->phrase->at, layout->names[0]);
    bool declares = layout->kind == LAYOUT_BLOCK;
    if (!LIKELY(mention->bare_blocks + layout->braces.opens == layout->braces.closes) ||
        (declares && !LIKELY(is_before_code(w, mention->phrase))))
        return false;
    size_t number = block_number(labels, name);
    BlockLabel *label = LIKELY(number < labels->cap) ? block_mention(labels, number)
                                                     : block_labels_enter(labels, name);
    if (!LIKELY(label) || (declares && !LIKELY(!label->declaration.type)))
        return false;
    uint64_t offset = window_offset_of(w, name.ptr);
    if (declares)
        label->declaration = (Declaration){&label_type, offset, window_line(w, offset)};
    else
        use_block(p, label, offset);
    return true;
}

/* The run is cut short at the first that needs more. */
INLINE void replay_mentions(Parser *p, Run *run)
{
    for (const Mention *mention = run->mentions; mention < run->mentions + run->mention_count;
         mention++)
        if (!LIKELY(replay_mention(p, mention))) {
            run->end = mention->phrase;
            run->layout = mention->layout;
            p->names->locals.bare_blocks = mention->bare_blocks;
            return;
        }
}

/*
 * Passes over all phrases from `first` on that have a layout. Returns the next, unless the position
 * is inside it, and in `*known` whether it has a layout, which did not do.
 */
INLINE bool pass_layouts(Parser *p, const Phrase *first, TextTest *fits, RegisterTest *registers)
{
    Window *w = &p->lex.in;
    Run run;
    for (run.end = first;; run.end++) {
        pass_run(p, &run, fits, registers);
        replay_mentions(p, &run);
        if (run.end > first) {
            w->pos = phrase_stop(run.end - 1) + 1;
            w->phrase = (Phrase *)run.end;
        }
        if (!run.layout)
            return false;
        if (!replay_braces(p, run.end, run.layout->braces) ||
            !replay_layout(p, run.end, run.layout))
            return true;
    }
}

static bool pass_layouts_baseline(Parser *p, const Phrase *first)
{
    return pass_layouts(p, first, text_fits, registers_fit);
}

#if defined(__x86_64__)
FOR_AVX2 static bool pass_layouts_avx2(Parser *p, const Phrase *first)
{
    return pass_layouts(p, first, text_fits_avx2, registers_fit);
}

FOR_AVX512 static bool pass_layouts_avx512(Parser *p, const Phrase *first)
{
    return pass_layouts(p, first, text_fits_avx512, registers_fit_avx512);
}
#endif

static bool (*const layout_passers[])(Parser *, const Phrase *) = {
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

/*
 * Moves over the braces of inner blocks. Returns false unless a word follows. `*is_example` is
 * cleared if a layout cannot describe them.
 */
static inline bool pass_braces(Parser *p, Braces *braces, bool *is_example)
{
    Window *w = &p->lex.in;
    Locals *locals = &p->names->locals;
    for (;;) {
        char c = w->text[w->pos];
        if (c == '{')
            locals_open_block(locals);
        else if (c != '}' || !locals_close_block(locals))
            return c != '}';
        *is_example &= c == '{' || !braces->opens;
        ++*(c == '{' ? &braces->opens : &braces->closes);
        w->pos++;
        if (!lex_move_to_token(&p->lex))
            return false;
    }
}

/* The instruction at the position. `example` is its phrase, if that is to have a layout. */
static bool pass_template(Parser *p, const Example *example)
{
    Window *w = &p->lex.in;
    size_t end = bits_next(w->maps.stop, w->pos, w->limit, 0);
    Match match;
    if (end == w->limit || w->text[end] != ';' ||
        !templates_match(p->cache->templates, p, w->pos, end, &match))
        return false;
    if (example && phrase_stop(&example->phrase) == end)
        layouts_add_instruction(&p->cache->layouts, example, &match);
    replay(p, &match.uses, match.note, match.mnemonic);
    w->pos = end + 1;
    return true;
}

/* The grammar is left to declare the label. */
static void learn_block(Parser *p, const Example *example)
{
    const Window *w = &p->lex.in;
    size_t end = window_name_end(w, w->pos);
    Str name = {w->text + w->pos, end - w->pos};
    if (is_block_name(name) && w->text[end] == ':' && phrase_stop(&example->phrase) == end + 1)
        layouts_add_block(&p->cache->layouts, example, name);
}

/*
 * Blanks, braces and one instruction. `is_example`: they have no layout yet. Returns false if the
 * grammar has to go on.
 */
static bool pass_statement(Parser *p, bool is_example)
{
    Window *w = &p->lex.in;
    StatementCache *cache = p->cache;
    if (!lex_move_to_token(&p->lex))
        return false;
    size_t start = w->pos, stop = start + bits_first(bits_at(w->maps.stop, start));
    Braces braces = {0};
    if (!pass_braces(p, &braces, &is_example))
        return false;
    stop = bits_next(w->maps.stop, stop, w->limit, 0);
    if (stop - start > PHRASE_TEXT_MAX && stop - w->pos <= PHRASE_TEXT_MAX && stop < w->limit)
        return true; /* from here on it is short enough for a layout */
    char first = w->text[w->pos];
    Example *example = NULL;
    if (is_example && stop - start <= PHRASE_TEXT_MAX && w->pos < stop && stop < w->limit) {
        braces.len = (uint8_t)(w->pos - start);
        example = &cache->example;
        *example = (Example){phrase_at(w->text, &w->maps, start), w->text + start, braces};
        cache->example_word = window_offset(w);
    }
    if (example && first == '$')
        learn_block(p, example);
    return may_start_instruction(first) && pass_template(p, example);
}

void cache_skip(Parser *p)
{
    Window *w = &p->lex.in;
    if (!window_comments_are_right(w))
        return;
    for (bool more = true; more && lex_move_to_token(&p->lex);) {
        const Phrase *first = window_phrase(w);
        more = first && pass_statement(p, !layout_passers[w->scan->set](p, first));
    }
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
    const Example *example = &cache->example;
    uint64_t phrase_start = start - example->braces.len;
    bool is_example = start == cache->example_word &&
                      phrase_start == w->base + example->phrase.at &&
                      example->text == w->text + example->phrase.at &&
                      phrase_stop(&example->phrase) + 1 == w->pos;
    if (is_example && is_plain_text(window_text(w, (Span){start, window_offset(w)})))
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
