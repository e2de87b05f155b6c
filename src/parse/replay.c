#include "parse/replay.h"

#include "parse/grammar.h"

enum { MENTIONS_MAX = 64 };

static void replay_uses(Parser *p, const NameUses *uses, TemplateNote note, Str mnemonic)
{
    const Window *w = &p->lex.in;
    for (const NameUse *use = uses->at; use < uses->at + uses->count; use++)
        use_name(p, &use->name, &use->declaration, window_offset_of(w, use->name.text.ptr),
                 note & IS_CALL);
    uint64_t at = window_offset_of(w, mnemonic.ptr);
    if (note & TAG_MAX)
        emit(p, &(Event){EVENT_TAGGED, .span = {at, at + mnemonic.len}, .tag = note & TAG_MAX});
}

void replay_template(Parser *p, const Match *match)
{
    replay_uses(p, &match->uses, match->note, match->mnemonic);
}

static Str word_of(const char *text, LayoutWord word)
{
    return (Str){text + word.offset, word.len};
}

static Str word_in_place(const PhrasePlace *place, LayoutWord word)
{
    const char *at = place->start + word.offset;
    if (at < place->cut.ptr)
        return (Str){at, word.len};
    return word.len ? (Str){at + place->cut.len, word.len} : place->cut;
}

static Span span_of(const Window *w, const char *text, LayoutWord word)
{
    uint64_t from = window_offset_of(w, text + word.offset);
    return (Span){from, from + word.len};
}

/* Returns false, having done nothing, if a name is not what the layout needs. */
INLINE bool replay_names(Parser *p, const Layout *layout, const PhrasePlace *place)
{
    NameUses uses;
    uses.count = 0;
    for (size_t i = 0; i < layout->name_count; i++)
        if (name_class(p->names, word_in_place(place, layout->names[i]), &uses) !=
            layout->classes[i])
            return false;
    if (uses.count || layout->note)
        replay_uses(p, &uses, layout->note, word_in_place(place, layout->mnemonic));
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
        declare_variable(p, span_of(&p->lex.in, text, layout->names[i]), &declaration);
}

/* The two directives that compilers put among instructions. */
static inline bool starts_annotation(const char *text)
{
    return (memcmp(text, ".loc", 4) == 0 && !is_word(text[4])) ||
           (memcmp(text, ".pragma", 7) == 0 && !is_word(text[7]));
}

/* A label is not one if a directive such as .callprototype follows it. */
static inline bool is_before_code(const Window *w, const Phrase *label)
{
    if (phrase_is_none(label + 1))
        return false;
    const char *next = w->text + label[1].at;
    return starts_token(next[0]) && (LIKELY(next[0] != '.') || starts_annotation(next));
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

typedef struct {
    TextTest *text;
    RegisterTest *registers;
} Tests;

/* With its braces done. Returns false, having done nothing, if the grammar has to see it. */
INLINE bool replay_layout(Parser *p, const Phrase *phrase, const Layout *layout, Tests tests)
{
    const Window *w = &p->lex.in;
    const char *text = w->text + phrase->at;
    const PhrasePlace place = uncut(text);
    switch (layout->kind) {
    case LAYOUT_DECLARATION:
        replay_declaration(p, layout, text);
        return true;
    case LAYOUT_BLOCK:
        if (!is_before_code(w, phrase))
            return false;
        declare_label(p, span_of(w, text, layout->names[0]), &label_type);
        return true;
    default:
        return tests.registers(layout, text, p->names->locals.steady_limits) &&
               replay_names(p, layout, &place);
    }
}

static inline bool is_for_grammar(const Parser *p, const char *text)
{
    bool ends_function = text[0] == '}' && !locals_depth(&p->names->locals);
    return ends_function || starts_annotation(text);
}

static bool is_cut_alike(const Layout *layout, const PhrasePlace *place)
{
    for (size_t i = 0; i < layout->name_count; i++)
        if (!layout->names[i].len)
            return place->start + layout->names[i].offset == place->cut.ptr;
    return false;
}

/* For a phrase that has no layout as it is. */
INLINE Halt replay_abridged(Parser *p, const Layouts *table, const Phrase *phrase, Tests tests)
{
    Window *w = &p->lex.in;
    Abridged abridged;
    if (phrase_is_none(phrase))
        return HALT_FOR_TEMPLATE;
    if (is_for_grammar(p, w->text + phrase->at))
        return HALT_FOR_GRAMMAR;
    if (!phrase_abridge(w->text, &w->maps, phrase->at, &abridged))
        return HALT_FOR_TEMPLATE;
    const Layout *layout = layouts_find(table, abridged.text, &abridged.phrase, tests.text);
    if (!layout || !is_cut_alike(layout, &abridged.place))
        return HALT_FOR_TEMPLATE;
    if (!replay_braces(p, phrase, layout->braces) ||
        !tests.registers(layout, abridged.text, p->names->locals.steady_limits) ||
        !replay_names(p, layout, &abridged.place))
        return HALT_FOR_TEMPLATE;
    w->pos = phrase->at + abridged.place.cut.len + phrase_stop(&abridged.phrase) + 1;
    return HALT_NONE;
}

INLINE Halt replay_whole(Parser *p, const Phrase *phrase, const Layout *layout, Tests tests)
{
    if (!replay_braces(p, phrase, layout->braces) || !replay_layout(p, phrase, layout, tests))
        return HALT_FOR_TEMPLATE;
    p->lex.in.pos = phrase_stop(phrase) + 1;
    return HALT_NONE;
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
INLINE void pass_run(Parser *p, const Layouts *layouts, Run *run, Tests tests)
{
    Locals *locals = &p->names->locals;
    const char *text = p->lex.in.text;
    const Layouts table = *layouts;
    const unsigned passed =
        locals->labels.closed || locals->blocks.len > 1 ? 0 : LAYOUT_BRANCH | LAYOUT_BLOCK;
    const Phrase *phrase = run->end;
    const Layout *layout;
    size_t bare_blocks = locals->bare_blocks;
    Mention *mention = run->mentions;
    for (; LIKELY(layout = layouts_find(&table, text, phrase, tests.text)); phrase++) {
        if (!LIKELY(!(layout->kind & ~passed)) || !LIKELY(layout->braces.closes <= bare_blocks) ||
            !LIKELY(mention < run->mentions + MENTIONS_MAX) ||
            !LIKELY(tests.registers(layout, text + phrase->at, locals->steady_limits)))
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

/* Returns false, having done nothing, unless it uses a block label or is the first to declare it.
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

INLINE Halt pass_layouts(Parser *p, const Layouts *table, const Phrase *next, Tests tests)
{
    Window *w = &p->lex.in;
    for (Run run;; next = run.end + 1) {
        run.end = next;
        pass_run(p, table, &run, tests);
        replay_mentions(p, &run);
        if (run.end > next)
            w->pos = phrase_stop(run.end - 1) + 1;
        window_pass_phrases(w, run.end);
        Halt halt = run.layout ? replay_whole(p, run.end, run.layout, tests)
                               : replay_abridged(p, table, run.end, tests);
        if (halt != HALT_NONE)
            return halt;
    }
}

static Halt pass_layouts_baseline(Parser *p, const Layouts *table, const Phrase *first)
{
    return pass_layouts(p, table, first, (Tests){text_fits, registers_fit});
}

#if defined(__x86_64__)
FOR_AVX2 static Halt pass_layouts_avx2(Parser *p, const Layouts *table, const Phrase *first)
{
    return pass_layouts(p, table, first, (Tests){text_fits_avx2, registers_fit});
}

FOR_AVX512 static Halt pass_layouts_avx512(Parser *p, const Layouts *table, const Phrase *first)
{
    return pass_layouts(p, table, first, (Tests){text_fits_avx512, registers_fit_avx512});
}
#endif

Halt replay_layouts(Parser *p, const Layouts *table)
{
    static Halt (*const passers[])(Parser *, const Layouts *, const Phrase *) = {
        [SET_BASELINE] = pass_layouts_baseline,
#if defined(__x86_64__)
        [SET_AVX2] = pass_layouts_avx2,
        [SET_AVX512] = pass_layouts_avx512,
#endif
    };
    Window *w = &p->lex.in;
    const Phrase *first = is_for_grammar(p, w->text + w->pos) ? NULL : window_phrase(w);
    return first ? passers[w->scan->set](p, table, first) : HALT_FOR_GRAMMAR;
}
