/*
 * The templates form a trie. Each step goes over one word and the gap of punctuation and blanks
 * before it, and is one look-up of an exact 64-bit key in an open-addressed table:
 *
 *   | 17 bits: the state | 14 bits: the word's class | 33 bits: up to 4 bytes of gap, then a 1 |
 *
 * The new state is the slot at which the key is found. One function walks a statement, both to
 * find its template and to add it, so the two cannot differ.
 */
#include "parse/statement_cache.h"

#include "parse/grammar.h"
#include "parse/layout.h"


typedef uint32_t State;

enum {
    SLOT_BITS_SMALL = 11,
    SLOT_BITS_LARGE = 14,
    SLOT_BITS_MAX = 16,
    START = 1 << SLOT_BITS_MAX, /* and START + N is the state after mnemonic N with no guard */
    NO_STATE = 2 * START - 1,
    GAP_MAX = 4,

    /* Below these, a word's class is the number of its Type. */
    CLASS_SPELLING = (1 << 14) - 4, /* the gap before a word that stands only for itself */
    CLASS_TEXT,                     /* four bytes, with more to come */
    CLASS_TEXT_END,
    CLASS_SEMICOLON,

    MNEMONIC_BITS = 12,
    MNEMONICS_MAX = 1024,
    MNEMONIC_KEY_SIZE = 32,
    USES_MAX = 4,
    OPERANDS_LEARNT = 600,
    IS_CALL = TAG_MAX + 1,
};

/* The text padded with zeros, or the digest of a longer one. */
typedef struct {
    uint64_t a, b, c, d;
} MnemonicKey;

struct StatementCache {
    Scope *scope;
    Layouts layouts;
    uint64_t *keys; /* 0 in a free slot */
    uint16_t *tags; /* at the end of a template, its InstructionTag and IS_CALL */
    unsigned shift; /* from a hash to its slot */
    size_t mask, used;
    size_t mnemonic_count;
    uint16_t mnemonic_slots[1 << MNEMONIC_BITS]; /* 0 is free; otherwise an index in `mnemonics` */
    MnemonicKey mnemonics[MNEMONICS_MAX + 1];
};

/* A label or a symbol of the module, which the name table must hear of if the template is known. */
typedef struct {
    Name name;
    Declaration declaration;
} NameUse;

typedef struct {
    Parser *parser;
    bool learning;
    bool has_name;         /* other than a register of a range */
    bool has_exact_number; /* one that stands for no others */
    size_t use_count;
    NameUse uses[USES_MAX];
} Walk;

/* Copies of what the inner loop reads, so that they stay in registers. */
typedef struct {
    StatementCache *cache;
    uint64_t *keys;
    unsigned shift;
    const char *text;
    const uint64_t *edge;
    const RangeSlot *ranges;
} View;


static void make_slots(StatementCache *cache, unsigned bits)
{
    size_t count = (size_t)1 << bits;
    release(cache->keys);
    cache->keys = NULL;
    cache->keys = alloc(cache->scope, count * sizeof *cache->keys);
    cache->tags = resize(cache->scope, cache->tags, count * sizeof *cache->tags);
    cache->shift = 64 - bits;
    cache->mask = count - 1;
    cache->used = cache->mnemonic_count = 0;
    memset(cache->mnemonic_slots, 0, sizeof cache->mnemonic_slots);
}

StatementCache *cache_new(Scope *scope, bool large)
{
    StatementCache *cache = resize(scope, NULL, sizeof *cache);
    cache->scope = scope;
    cache->keys = NULL;
    cache->tags = NULL;
    cache->layouts = (Layouts){0};
    layouts_init(&cache->layouts, scope, large);
    make_slots(cache, large ? SLOT_BITS_LARGE : SLOT_BITS_SMALL);
    return cache;
}

void cache_clear(StatementCache *cache)
{
    if (!cache->used)
        return;
    make_slots(cache, SLOT_BITS_SMALL);
    layouts_init(&cache->layouts, cache->scope, false);
}

/* Most keys must be in their first slot, for the processor to guess that they are. */
static bool is_full(const StatementCache *cache)
{
    return cache->used > cache->mask / 4 || cache->mnemonic_count == MNEMONICS_MAX;
}

INLINE View view_of(const Parser *p)
{
    const Window *w = &p->lex.in;
    return (View){p->cache, p->cache->keys, p->cache->shift,
                  w->text,  w->maps.edge,   p->names->locals.ranges};
}


/* `count` is below 8. */
INLINE uint64_t low_bytes(uint64_t word, size_t count)
{
    return word & (((uint64_t)1 << 8 * count) - 1);
}

INLINE State step(View v, State state, uint64_t class, const char *gap, size_t len, bool learning)
{
    uint64_t key = (uint64_t)state << 47 | class << 33 | (uint64_t)1 << 8 * len |
                   low_bytes(load_word(gap), len);
    size_t slot = key * GOLDEN >> v.shift;
    for (; !LIKELY(v.keys[slot] == key); slot = (slot + 1) & v.cache->mask) {
        if (v.keys[slot])
            continue;
        if (!learning || state == NO_STATE || is_full(v.cache))
            return NO_STATE;
        v.keys[slot] = key;
        v.cache->used++;
        break;
    }
    return (State)slot;
}

/* The same, for text of any length. */
INLINE State step_over(View v, State state, uint64_t class, Str text, bool learning)
{
    for (; !LIKELY(text.len <= GAP_MAX); text = str_after(text, GAP_MAX))
        state = step(v, state, CLASS_TEXT, text.ptr, GAP_MAX, learning);
    return step(v, state, class, text.ptr, text.len, learning);
}

/* The kind of a number, or CLASS_SPELLING for one that stands for no others. */
static uint64_t number_class(Str word)
{
    OperandKind kind = literal_hex_float_kind(word);
    if (kind != OPERAND_INTEGER)
        return kind;
    if (word.len > 9 || (word.ptr[0] == '0' && word.len > 1))
        return CLASS_SPELLING;
    for (size_t i = 0; i < word.len; i++)
        if (!is_digit(word.ptr[i]))
            return CLASS_SPELLING;
    return OPERAND_INTEGER;
}

static bool value_matters(const Parser *p, Str word)
{
    uint64_t offset = window_offset_of(&p->lex.in, word.ptr);
    EACH (const Operand, operand, p->operands)
        if (operand->value_matters && offset >= operand->span.from && offset < operand->span.to)
            return true;
    return false;
}

static bool is_name(Str word)
{
    bool letter = (unsigned)(word.ptr[0] | 32) - 'a' < 26;
    return letter || word.len > 1;
}

/* The class of a name, or CLASS_SPELLING if it has none. */
static uint64_t name_class(Walk *walk, Str text)
{
    Name name = name_from(text);
    const Declaration *found = names_resolve(walk->parser->names, name);
    if (!found && !is_name(text))
        return CLASS_SPELLING;
    const Type *type = found ? found->type : &label_type;
    if (type == &label_type || (found->symbol && type->kind != OPERAND_SPECIAL)) {
        if (walk->use_count == USES_MAX)
            return CLASS_SPELLING;
        walk->uses[walk->use_count++] = (NameUse){name, found ? *found : (Declaration){0}};
    }
    return type->number;
}

/* Steps over any word: a name with its selector, a number, or one that is neither. */
static State step_word(Walk *walk, State state, Str gap, Str word)
{
    const View v = view_of(walk->parser);
    bool learning = walk->learning;
    if (is_digit(word.ptr[0])) {
        uint64_t class = number_class(word);
        if (class != CLASS_SPELLING && !(learning && value_matters(walk->parser, word))) {
            State next = step_over(v, state, class, gap, learning);
            if (next != NO_STATE)
                return next;
        }
        walk->has_exact_number = true;
    } else if (word.ptr[0] != '.' && !str_equal(word, STR("_")) && !is_warp_size(word)) {
        size_t start = (size_t)(word.ptr - v.text);
        Str name = {word.ptr, window_name_end(&walk->parser->lex.in, start + 1) - start};
        Str selector = str_after(word, name.len);
        uint64_t class = name_class(walk, name);
        walk->has_name = true;
        if (class >= CLASS_SPELLING)
            return NO_STATE;
        state = step_over(v, state, class, gap, learning);
        return selector.len ? step_over(v, state, CLASS_TEXT_END, selector, learning) : state;
    }
    state = step_over(v, state, CLASS_SPELLING, gap, learning);
    return step_over(v, state, CLASS_TEXT_END, word, learning);
}

/*
 * The slot that vouches for a register of a range, or for a small decimal integer; or NULL. The
 * word's last byte is made the lowest, so that its digits are at the bottom:
 *
 *   text         %  r  d  9  7
 *   bytes     00 25 72 64 39 37
 *   others    40 40 40 40 00 00    of a word's bytes, only a digit has bit 4 set and bit 6 clear
 *   prefix    00 25 72 64
 *   digits                39 37
 */
INLINE const RangeSlot *find_range(View v, size_t start, size_t stop)
{
    size_t len = stop - start;
    uint64_t bytes = __builtin_bswap64(load_word(v.text + start)) >> ((64 - 8 * len) & 63);
    uint64_t others = (bytes | ~bytes << 2) & 0x4040404040404040;
    unsigned digit_bits = (unsigned)__builtin_ctzll(others | (uint64_t)1 << 62) & 56;
    uint64_t prefix = bytes >> digit_bits, digits = bytes - (prefix << digit_bits);
    const RangeSlot *slot = &v.ranges[range_slot_of(prefix)];
    bool octal = (v.text[start] == '0') & (len > 1);
    return LIKELY(len <= 8) && LIKELY(slot->prefix == prefix) && LIKELY(digits < slot->limit) &&
                   LIKELY(digits) && LIKELY(!octal)
               ? slot
               : NULL;
}

INLINE State step_operand(View v, Walk *walk, State state, size_t from, size_t start, size_t stop,
                          bool learning)
{
    Str gap = {v.text + from, start - from};
    const RangeSlot *slot = learning ? NULL : find_range(v, start, stop);
    if (LIKELY(slot) && LIKELY(slot->type_number < CLASS_SPELLING)) {
        State next = step_over(v, state, slot->type_number, gap, false);
        if (LIKELY(next != NO_STATE))
            return next;
    }
    return step_word(walk, state, gap, (Str){v.text + start, stop - start});
}

INLINE MnemonicKey mnemonic_key(Str text)
{
    static const uint64_t masks[2 * MNEMONIC_KEY_SIZE / 8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                              UINT64_MAX};
    if (!LIKELY(text.len <= MNEMONIC_KEY_SIZE)) {
        Digest digest = digest_of(text);
        return (MnemonicKey){UINT64_MAX, digest.low, digest.high};
    }
    const char *mask = (const char *)masks + MNEMONIC_KEY_SIZE - text.len;
    return (MnemonicKey){load_word(text.ptr) & load_word(mask),
                         load_word(text.ptr + 8) & load_word(mask + 8),
                         load_word(text.ptr + 16) & load_word(mask + 16),
                         load_word(text.ptr + 24) & load_word(mask + 24)};
}

/* Mnemonics are numbered from 1; 0 is one that is not known. */
INLINE uint32_t find_mnemonic(StatementCache *cache, Str text, bool learning)
{
    MnemonicKey key = mnemonic_key(text);
    size_t slot = (key.a + 3 * key.b + 5 * key.c + key.d) * GOLDEN >> (64 - MNEMONIC_BITS);
    for (uint32_t number; LIKELY(number = cache->mnemonic_slots[slot]);
         slot = (slot + 1) % COUNT(cache->mnemonic_slots)) {
        const MnemonicKey *kept = &cache->mnemonics[number];
        if (LIKELY(
                !((kept->a ^ key.a) | (kept->b ^ key.b) | (kept->c ^ key.c) | (kept->d ^ key.d))))
            return number;
    }
    if (!learning)
        return 0;
    cache->mnemonics[++cache->mnemonic_count] = key;
    return cache->mnemonic_slots[slot] = (uint16_t)cache->mnemonic_count;
}

/* The starts and ends of words, in turn, from some place on. */
typedef struct {
    size_t base, end;
    uint64_t bits;
} Edges;

INLINE uint64_t valid_bits_at(const uint64_t *map, size_t at)
{
    return bits_at(map, at) & (((uint64_t)1 << BITS_VALID) - 1);
}

/* Returns more than `end` if there are no more up to there. */
INLINE size_t next_edge(View v, Edges *edges)
{
    while (!LIKELY(edges->bits)) {
        edges->base += BITS_VALID;
        if (edges->base > edges->end)
            return edges->base;
        edges->bits = valid_bits_at(v.edge, edges->base);
    }
    size_t edge = edges->base + (unsigned)__builtin_ctzll(edges->bits);
    edges->bits &= edges->bits - 1;
    return edge;
}

/*
 * Walks the statement from `at`, where a word or an "@" starts, to its semicolon at `end`. Returns
 * the last state, and sets `*mnemonic` to where that is in the window.
 */
INLINE State walk_statement(View v, Walk *walk, size_t at, size_t end, Str *mnemonic, bool learning)
{
    Edges edges = {at, end, valid_bits_at(v.edge, at)};
    size_t from = at, start = next_edge(v, &edges), stop = next_edge(v, &edges);
    State state = START;
    if (v.text[at] == '@' && stop <= end) {
        state = step_operand(v, walk, state, from, start, stop, learning);
        from = stop;
        start = next_edge(v, &edges);
        stop = next_edge(v, &edges);
    }
    /* As in "ld.shared::cta.b32". */
    while (stop < end && !LIKELY(v.text[stop] != ':')) {
        next_edge(v, &edges);
        stop = next_edge(v, &edges);
    }
    if (!LIKELY(stop <= end))
        return NO_STATE;
    *mnemonic = (Str){v.text + start, stop - start};
    uint32_t number = find_mnemonic(v.cache, *mnemonic, learning);
    if (!LIKELY(number))
        return NO_STATE;
    if (LIKELY(start == at))
        state = START + number;
    else
        state = step_over(v, state, number, (Str){v.text + from, start - from}, learning);
    for (from = stop; (start = next_edge(v, &edges)) < end; from = stop) {
        stop = next_edge(v, &edges);
        state = step_operand(v, walk, state, from, start, stop, learning);
    }
    return step_over(v, state, CLASS_SEMICOLON, (Str){v.text + from, end - from}, learning);
}

/* Does for a known statement what the grammar does besides judging it. */
static void replay(Walk *walk, unsigned tag, Str mnemonic)
{
    Parser *p = walk->parser;
    const Window *w = &p->lex.in;
    for (const NameUse *use = walk->uses; use < walk->uses + walk->use_count; use++)
        use_name(p, use->name, use->declaration, window_offset_of(w, use->name.text.ptr),
                 tag & IS_CALL);
    walk->use_count = 0;
    uint64_t at = window_offset_of(w, mnemonic.ptr);
    if (tag & TAG_MAX)
        emit(p, (Event){EVENT_TAGGED, .span = {at, at + mnemonic.len}, .tag = tag & TAG_MAX});
}

INLINE bool may_start_instruction(char c)
{
    return (unsigned char)(c - 'a') < 26 || c == '@';
}

/* Opens in the layout all that the walk did not depend on. Returns false if it cannot. */
static bool open_words(const Walk *walk, Layout *layout, size_t at, size_t end, Str mnemonic)
{
    const View v = view_of(walk->parser);
    Edges edges = {at, end, valid_bits_at(v.edge, at)};
    for (size_t start; (start = next_edge(v, &edges)) < end;) {
        size_t stop = next_edge(v, &edges), digits = stop;
        if (v.text + start >= mnemonic.ptr && v.text + start < mnemonic.ptr + mnemonic.len)
            continue;
        const RangeSlot *slot = find_range(v, start, stop);
        if (is_digit(v.text[start])) {
            if (!walk->has_exact_number)
                layout_open_digits(layout, start - at, stop - start);
        } else if (slot) {
            while (is_digit(v.text[digits - 1]))
                digits--;
            if (!slot->steady_limit ||
                !layout_open_register(layout, digits - at, stop - digits, (size_t)(slot - v.ranges)))
                return false;
        }
    }
    return true;
}

static void learn_layout(const Walk *walk, size_t at, size_t end, Str mnemonic)
{
    const Window *w = &walk->parser->lex.in;
    Layouts *table = &walk->parser->cache->layouts;
    Str text = {w->text + at, end - at};
    uint64_t digits = layout_digits(w->maps.digit, at, text.len);
    uint64_t hash = layout_hash(text.ptr, text.len, digits);
    if (layouts_find(table, hash, text.ptr, digits) || !layouts_have_room(table, hash))
        return;
    Layout layout;
    layout_begin(&layout, text, digits);
    if (open_words(walk, &layout, at, end, mnemonic))
        layouts_add(table, hash, &layout);
}

/* Whether the statement from `at` to its semicolon at `end` has a known template. */
INLINE bool pass_template(Parser *p, size_t at, size_t end)
{
    Walk walk;
    walk.parser = p;
    walk.learning = walk.has_name = walk.has_exact_number = false;
    walk.use_count = 0;
    Str mnemonic;
    State state = walk_statement(view_of(p), &walk, at, end, &mnemonic, false);
    if (!LIKELY(state != NO_STATE))
        return false;
    unsigned tag = p->cache->tags[state];
    if (tag | walk.use_count)
        replay(&walk, tag, mnemonic);
    else if (!walk.has_name && layout_takes(end - at))
        learn_layout(&walk, at, end, mnemonic);
    return true;
}

INLINE bool fits_layout(const Layouts *table, const Parser *p, size_t at, size_t len)
{
    const char *text = p->lex.in.text + at;
    uint64_t digits = layout_digits(p->lex.in.maps.digit, at, len);
    const Layout *layout = layouts_find(table, layout_hash(text, len, digits), text, digits);
    return LIKELY(layout) && layout_registers_fit(layout, text, p->names->locals.ranges);
}

/* Inline assembly puts a block around each instruction, so those are not left to the grammar. */
INLINE bool pass_brace(Parser *p, size_t at)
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
 * A statement's end is searched for from the end of the one before, not from its own start, so
 * that the processor can go on to the next statement while it still looks up this one.
 */
INLINE void skip_known(Parser *p, bool (*pass)(Parser *, size_t, size_t))
{
    Window *w = &p->lex.in;
    size_t pos = w->pos, at;
    for (size_t end;; pos = end + 1) {
        at = bits_next(w->maps.blank, pos, w->limit, UINT64_MAX);
        if (!LIKELY(may_start_instruction(w->text[at]))) {
            end = at;
            if (at < w->limit && pass_brace(p, at))
                continue;
            break;
        }
        end = bits_next(w->maps.semicolon, pos, w->limit, 0);
        if (!LIKELY(end < w->limit))
            break;
        if (LIKELY(layout_takes(end - at)) &&
            LIKELY(fits_layout(&p->cache->layouts, p, at, end - at)))
            continue;
        if (!pass(p, at, end))
            break;
    }
    w->pos = lex_is_token_at(&p->lex, at) ? at : pos;
}

/* These are kept out of the loop, which then has the registers to itself. */
SCAN_WIDE NOINLINE static bool pass_template_wide(Parser *p, size_t at, size_t end)
{
    return pass_template(p, at, end);
}

NOINLINE static bool pass_template_narrow(Parser *p, size_t at, size_t end)
{
    return pass_template(p, at, end);
}

SCAN_WIDE static void skip_known_wide(Parser *p)
{
    skip_known(p, pass_template_wide);
}

void cache_skip(Parser *p)
{
    const Window *w = &p->lex.in;
    if (!window_comments_are_right(w) || w->pos >= w->limit)
        return;
    if (w->scan->wide)
        skip_known_wide(p);
    else
        skip_known(p, pass_template_narrow);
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
    StatementCache *cache = p->cache;
    Str text = window_text(w, instruction->span), mnemonic = {0};
    if (!has_template(p, instruction, text))
        return;
    if (is_full(cache))
        make_slots(cache, least(64 - cache->shift + 2, SLOT_BITS_MAX));
    Walk walk = {p, .learning = true};
    size_t at = (size_t)(text.ptr - w->text);
    State state = walk_statement(view_of(p), &walk, at, at + text.len - 1, &mnemonic, true);
    if (state != NO_STATE)
        cache->tags[state] = (uint16_t)(tag | (call ? IS_CALL : 0));
}
