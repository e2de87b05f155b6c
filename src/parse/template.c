/*
 * The templates form a trie. Each step goes over one word and the gap of punctuation and blanks
 * before it, and is one look-up of an exact 64-bit key in an open-addressed table:
 *
 *   | 17 bits: the state | 14 bits: the word's class | 33 bits: up to 4 bytes of gap, then a 1 |
 *
 * The new state is the slot at which the key is found. One function walks a statement, both to
 * find its template and to add it, so the two cannot differ.
 */
#include "parse/template.h"

#include "parse/grammar.h"

typedef uint32_t State;

enum {
    SLOT_BITS_SMALL = 10,
    SLOT_BITS_LARGE = 13,
    SLOT_BITS_MAX = 16,
    START = 1 << SLOT_BITS_MAX, /* and START + N is the state after mnemonic N with no guard */
    NO_STATE = 2 * START - 1,
    GAP_MAX = 4,

    /* Below these, a word's class is the number of its Type. */
    CLASS_SPELLING = (1 << 14) - 4, /* the gap before a word that stands only for itself */
    CLASS_TEXT,                     /* four bytes, with more to come */
    CLASS_TEXT_END,
    CLASS_SEMICOLON,

    MNEMONIC_BITS = 11,
    MNEMONICS_MAX = 1024,
    MNEMONIC_KEY_SIZE = 32,
};

/* The text padded with zeros, or the digest of a longer one. */
typedef struct {
    uint64_t a, b, c, d;
} MnemonicKey;

struct Templates {
    Scope *scope;
    uint64_t *keys;      /* 0 in a free slot */
    TemplateNote *notes; /* for the slots at which a template ends */
    unsigned shift;      /* from a hash to its slot */
    size_t mask, used;
    size_t mnemonic_count;
    uint16_t mnemonic_slots[1 << MNEMONIC_BITS]; /* 0 is free; otherwise an index in `mnemonics` */
    MnemonicKey mnemonics[MNEMONICS_MAX + 1];
};

typedef struct {
    Templates *table;
    Parser *parser;
    Match *match;
    bool learning;
} Walk;

static void make_slots(Templates *table, unsigned bits)
{
    size_t count = (size_t)1 << bits;
    release(table->keys);
    table->keys = NULL;
    table->keys = resize(table->scope, NULL, count * sizeof *table->keys);
    memset(table->keys, 0,
           count * sizeof *table->keys); /* reading a fresh page first costs a second fault */
    table->notes = resize(table->scope, table->notes, count * sizeof *table->notes);
    table->shift = 64 - bits;
    table->mask = count - 1;
    table->used = table->mnemonic_count = 0;
    memset(table->mnemonic_slots, 0, sizeof table->mnemonic_slots);
}

/* Most of the table is left untouched, since each page costs a small module a fault. */
Templates *templates_new(Scope *scope, bool large)
{
    Templates *table = resize(scope, NULL, sizeof *table);
    table->scope = scope;
    table->keys = NULL;
    table->notes = NULL;
    make_slots(table, large ? SLOT_BITS_LARGE : SLOT_BITS_SMALL);
    return table;
}

void templates_clear(Templates *table)
{
    if (table->used)
        make_slots(table, SLOT_BITS_SMALL);
}

/* Most keys must be in their first slot, for the processor to guess that they are. */
static bool is_full(const Templates *table)
{
    return table->used > table->mask / 4 || table->mnemonic_count == MNEMONICS_MAX;
}

/* `count` is below 8. */
static inline uint64_t low_bytes(uint64_t word, size_t count)
{
    return word & (((uint64_t)1 << 8 * count) - 1);
}

NOINLINE static State probe(const Walk *walk, State state, uint64_t key, size_t slot)
{
    Templates *table = walk->table;
    for (; table->keys[slot]; slot = (slot + 1) & table->mask)
        if (table->keys[slot] == key)
            return (State)slot;
    if (!walk->learning || state == NO_STATE || is_full(table))
        return NO_STATE;
    table->keys[slot] = key;
    table->used++;
    return (State)slot;
}

INLINE State step(const Walk *walk, State state, uint64_t class, const char *gap, size_t len)
{
    uint64_t key = (uint64_t)state << 47 | class << 33 | (uint64_t)1 << 8 * len |
                   low_bytes(load_word(gap), len);
    size_t slot = key * GOLDEN >> walk->table->shift;
    return LIKELY(walk->table->keys[slot] == key) ? (State)slot : probe(walk, state, key, slot);
}

/* The same, for text of any length. */
INLINE State step_over(const Walk *walk, State state, uint64_t class, Str text)
{
    for (; !LIKELY(text.len <= GAP_MAX); text = str_after(text, GAP_MAX))
        state = step(walk, state, CLASS_TEXT, text.ptr, GAP_MAX);
    return step(walk, state, class, text.ptr, text.len);
}

INLINE State step_hole(const Walk *walk, State state, Str gap, Hole hole)
{
    Match *match = walk->match;
    State next = hole.class < CLASS_SPELLING ? step_over(walk, state, hole.class, gap) : NO_STATE;
    if (LIKELY(next != NO_STATE) && match->hole_count++ < HOLES_KEPT)
        match->holes[match->hole_count - 1] = hole;
    return next;
}

/* Over a word that stands only for itself. */
static State step_spelling(const Walk *walk, State state, Str gap, Str word)
{
    return step_over(walk, step_over(walk, state, CLASS_SPELLING, gap), CLASS_TEXT_END, word);
}

/* The kind of a number, or NO_CLASS for one that stands for no others. */
static uint32_t number_class(Str word)
{
    OperandKind kind = literal_hex_float_kind(word);
    if (kind != OPERAND_INTEGER)
        return kind;
    if (word.len > 9 || (word.ptr[0] == '0' && word.len > 1))
        return NO_CLASS;
    for (size_t i = 0; i < word.len; i++)
        if (!is_digit(word.ptr[i]))
            return NO_CLASS;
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

static State step_number(const Walk *walk, State state, Str gap, Str word)
{
    State next = NO_STATE;
    if (!walk->learning || !value_matters(walk->parser, word))
        next = step_hole(walk, state, gap, (Hole){word, number_class(word)});
    return next != NO_STATE ? next : step_spelling(walk, state, gap, word);
}

uint32_t name_class(NameTable *names, Str text, NameUses *uses)
{
    NameUse *use = &uses->at[uses->count];
    use->name.text.ptr = text.ptr;
    use->name.text.len = text.len;
    use->name.digest = digest_of(text);
    const Declaration *found = names_resolve(names, &use->name);
    bool is_sign = text.len == 1 && (unsigned)(text.ptr[0] | 32) - 'a' >= 26;
    if (!found && is_sign)
        return NO_CLASS;
    const Type *type = found ? found->type : &label_type;
    if (type == &label_type || (found->symbol && type->kind != OPERAND_SPECIAL)) {
        if (uses->count == USES_MAX)
            return NO_CLASS;
        use->declaration = found ? *found : (Declaration){0};
        uses->count++;
    }
    return type->number;
}

/* Over a name and its selector, as in "%tid.x". */
static State step_name(const Walk *walk, State state, Str gap, Str word)
{
    const Window *w = &walk->parser->lex.in;
    size_t start = (size_t)(word.ptr - w->text);
    Str name = {word.ptr, name_end(&w->maps, start + 1) - start},
        selector = str_after(word, name.len);
    uint32_t class = name_class(walk->parser->names, name, &walk->match->uses);
    state = step_hole(walk, state, gap, (Hole){name, class});
    return selector.len ? step_over(walk, state, CLASS_TEXT_END, selector) : state;
}

/*
 * The slot that vouches for a register of a range, or NULL. The word's last byte is made the
 * lowest, so that its digits are at the bottom:
 *
 *   text         %  r  d  9  7
 *   bytes     00 25 72 64 39 37
 *   others    40 40 40 40 00 00    of a word's bytes, only a digit has bit 4 set and bit 6 clear
 *   prefix    00 25 72 64
 *   digits                39 37
 */
INLINE const RangeSlot *find_range(const Locals *locals, Str word)
{
    if (word.len > sizeof(uint64_t))
        return NULL;
    uint64_t bytes = __builtin_bswap64(load_word(word.ptr)) >> (64 - 8 * word.len);
    uint64_t others = (bytes | ~bytes << 2) & 0x4040404040404040;
    unsigned digit_bits = (unsigned)__builtin_ctzll(others | (uint64_t)1 << 62) & 56;
    uint64_t prefix = bytes >> digit_bits, digits = bytes - (prefix << digit_bits);
    const RangeSlot *slot = &locals->ranges[range_slot_of(prefix)];
    return slot->prefix == prefix && digits && digits < slot->limit ? slot : NULL;
}

static State step_operand(const Walk *walk, State state, Str gap, Str word)
{
    const RangeSlot *slot = find_range(&walk->parser->names->locals, word);
    if (LIKELY(slot))
        return step_hole(walk, state, gap, (Hole){word, slot->type_number, slot});
    if (is_digit(word.ptr[0]))
        return step_number(walk, state, gap, word);
    if (word.ptr[0] == '.' || str_equal(word, STR("_")) || is_warp_size(word))
        return step_spelling(walk, state, gap, word);
    return step_name(walk, state, gap, word);
}

static MnemonicKey mnemonic_key(Str text)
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
static uint32_t find_mnemonic(Templates *table, Str text, bool learning)
{
    MnemonicKey key = mnemonic_key(text);
    size_t slot = (key.a + 3 * key.b + 5 * key.c + key.d) * GOLDEN >> (64 - MNEMONIC_BITS);
    for (uint32_t number; LIKELY(number = table->mnemonic_slots[slot]);
         slot = (slot + 1) % COUNT(table->mnemonic_slots)) {
        const MnemonicKey *kept = &table->mnemonics[number];
        if (LIKELY(
                !((kept->a ^ key.a) | (kept->b ^ key.b) | (kept->c ^ key.c) | (kept->d ^ key.d))))
            return number;
    }
    if (!learning)
        return 0;
    table->mnemonics[++table->mnemonic_count] = key;
    return table->mnemonic_slots[slot] = (uint16_t)table->mnemonic_count;
}

/* The starts and ends of words, in turn, from some place on. */
typedef struct {
    const uint64_t *map;
    size_t base, end;
    uint64_t bits;
} Edges;

INLINE uint64_t valid_bits_at(const uint64_t *map, size_t at)
{
    return bits_at(map, at) & (((uint64_t)1 << BITS_VALID) - 1);
}

/* Returns more than `end` if there are no more up to there. */
INLINE size_t next_edge(Edges *edges)
{
    while (!LIKELY(edges->bits)) {
        edges->base += BITS_VALID;
        if (edges->base > edges->end)
            return edges->base;
        edges->bits = valid_bits_at(edges->map, edges->base);
    }
    size_t edge = edges->base + (unsigned)__builtin_ctzll(edges->bits);
    edges->bits &= edges->bits - 1;
    return edge;
}

/* Returns the last state. */
static State walk_statement(const Walk *walk, size_t at, size_t end)
{
    const Window *w = &walk->parser->lex.in;
    const char *text = w->text;
    Match *match = walk->match;
    match->hole_count = match->uses.count = 0;
    Edges edges = {w->maps.edge, at, end, valid_bits_at(w->maps.edge, at)};
    /* After a word that touches the statement, starts and ends would change places. */
    if ((edges.bits & 1) == (text[at] == '@'))
        return NO_STATE;
    size_t from = at, start = next_edge(&edges), stop = next_edge(&edges);
    State state = START;
    if (text[at] == '@' && stop <= end) {
        state = step_operand(walk, state, (Str){text + from, start - from},
                             (Str){text + start, stop - start});
        from = stop;
        start = next_edge(&edges);
        stop = next_edge(&edges);
    }
    /* As in "ld.shared::cta.b32". */
    while (stop < end && text[stop] == ':') {
        next_edge(&edges);
        stop = next_edge(&edges);
    }
    if (stop > end)
        return NO_STATE;
    match->mnemonic = (Str){text + start, stop - start};
    uint32_t number = find_mnemonic(walk->table, match->mnemonic, walk->learning);
    if (!number)
        return NO_STATE;
    if (start == at)
        state = START + number;
    else
        state = step_over(walk, state, number, (Str){text + from, start - from});
    for (from = stop; (start = next_edge(&edges)) < end; from = stop) {
        stop = next_edge(&edges);
        state = step_operand(walk, state, (Str){text + from, start - from},
                             (Str){text + start, stop - start});
    }
    return step_over(walk, state, CLASS_SEMICOLON, (Str){text + from, end - from});
}

bool templates_match(Templates *table, Parser *p, size_t at, size_t end, Match *match)
{
    State state = walk_statement(&(Walk){table, p, match}, at, end);
    if (state == NO_STATE)
        return false;
    match->note = table->notes[state];
    return true;
}

void templates_add(Templates *table, Parser *p, size_t at, size_t end, TemplateNote note)
{
    Match match;
    if (is_full(table))
        make_slots(table, least(64 - table->shift + 2, SLOT_BITS_MAX));
    State state = walk_statement(&(Walk){table, p, &match, .learning = true}, at, end);
    if (state != NO_STATE)
        table->notes[state] = note;
}
