#include "names/locals.h"

enum {
    /* Functions mostly use the same names, so spellings are kept until there are this many. */
    SPELLINGS_KEPT = 512,
    TEXT_KEPT = 32 << 10,
    /* A range is compared with at most this many names that its block declared before it. */
    OVERLAPS_SOUGHT = 1024,
};

/* Its locals and its forward use count from 1. */
typedef struct {
    size_t text;
    uint32_t plain, range, forward;
    uint64_t prefix; /* as a RangeSlot has it; 0 until a range needs it, or if it is too long */
} Spelling;

void locals_init(Locals *locals, Scope *scope)
{
    locals->scope = locals->text.scope = locals->labels.scope = scope;
    locals->spellings = MAP(scope, Spelling);
    locals->steady_limits[0] = UINT64_MAX;
}

/* Like ptxas, this lets the index have leading zeros, and takes it modulo 2^32. */
bool name_split(Str text, Str *prefix, uint32_t *index)
{
    *prefix = text;
    while (prefix->len && is_digit(text.ptr[prefix->len - 1]))
        prefix->len--;
    *index = 0;
    for (size_t i = prefix->len; i < text.len; i++)
        *index = *index * 10 + (uint32_t)(text.ptr[i] - '0');
    return prefix->len < text.len;
}

static uint64_t initial_bit(Str text)
{
    return (uint64_t)1 << (text.ptr[0] & 63);
}

static Spelling *spelling_at(const Locals *locals, uint32_t number)
{
    return map_at(&locals->spellings, number);
}

const char *locals_spelling(const Locals *locals, uint32_t spelling)
{
    return locals->text.ptr + spelling_at(locals, spelling)->text;
}

static inline uint32_t add_spelling(Locals *locals, const Name *name)
{
    bool added;
    locals->labels.closed |= is_block_name(name->text);
    size_t number = map_enter(&locals->spellings, name->digest, &added);
    if (added) {
        spelling_at(locals, (uint32_t)number)->text = locals->text.len;
        buf_add(&locals->text, name->text);
        buf_char(&locals->text, '\0');
    }
    return (uint32_t)number;
}

static Local *local_at(const Locals *locals, uint32_t number)
{
    return &locals->stack.at[number - 1];
}

static uint32_t innermost_range(const Locals *locals, Str prefix)
{
    const Spelling *spelling = map_find(&locals->spellings, digest_of(prefix));
    return spelling ? spelling->range : 0;
}

/* The innermost range that declares `text`, or 0. */
static inline uint32_t range_with(const Locals *locals, Str text)
{
    Str prefix;
    uint32_t index;
    if (!(locals->range_initials & initial_bit(text)) || !name_split(text, &prefix, &index))
        return 0;
    uint32_t range = innermost_range(locals, prefix);
    while (range && index >= local_at(locals, range)->declaration.count)
        range = local_at(locals, range)->hides;
    return range;
}

static uint64_t decimal_as_bytes(uint32_t number)
{
    enum { LARGEST = 9999999 }; /* more digits leave no room for a prefix */
    uint64_t bytes = 0;
    unsigned shift = 0;
    for (uint32_t rest = number < LARGEST ? number : LARGEST; rest; rest /= 10, shift += 8)
        bytes |= (uint64_t)('0' + rest % 10) << shift;
    return bytes;
}

/* Returns 0 if there are too many. */
static uint32_t steady_number(Locals *locals, uint64_t prefix, const Type *type)
{
    for (uint32_t number = 1; number < STEADY_MAX; number++) {
        SteadyRange *steady = &locals->steady[number];
        if (!steady->type)
            *steady = (SteadyRange){prefix, type};
        if (steady->prefix == prefix && steady->type == type)
            return number;
    }
    return 0;
}

static void set_limit(Locals *locals, RangeSlot *slot, uint64_t limit)
{
    slot->limit = limit;
    if (slot->steady)
        locals->steady_limits[slot->steady] = limit;
}

static void fill_slot(Locals *locals, RangeSlot *slot, uint64_t prefix, const Declaration *range)
{
    if (slot->prefix != prefix || slot->type_number != range->type->number)
        *slot =
            (RangeSlot){prefix, 0, range->type->number, steady_number(locals, prefix, range->type)};
    set_limit(locals, slot, decimal_as_bytes(range->count));
}

static uint64_t prefix_as_bytes(Str prefix)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < prefix.len && prefix.len < sizeof bytes; i++)
        bytes = bytes << 8 | (unsigned char)prefix.ptr[i];
    return bytes;
}

/* Makes the slot for a prefix describe its innermost range, or nothing. */
static inline void update_slot(Locals *locals, const Spelling *spelling)
{
    RangeSlot *slot = &locals->ranges[range_slot_of(spelling->prefix)];
    const Local *local = spelling->range ? local_at(locals, spelling->range) : NULL;
    if (!spelling->prefix)
        return;
    set_limit(locals, slot, 0);
    if (local && !local->hiders && local->declaration.type->kind == OPERAND_REGISTER)
        fill_slot(locals, slot, spelling->prefix, &local->declaration);
}

static void count_hider(Locals *locals, uint32_t range, int change)
{
    local_at(locals, range)->hiders += (uint32_t)change;
    update_slot(locals, spelling_at(locals, local_at(locals, range)->spelling));
}

void locals_begin_function(Locals *locals)
{
    PUSH(locals->scope, locals->blocks) = (Block){0};
}

static void record_bare_blocks(Locals *locals)
{
    for (; locals->bare_blocks; locals->bare_blocks--)
        PUSH(locals->scope, locals->blocks) = (Block){locals->stack.len, locals->forward.len};
}

static void drop_locals_from(Locals *locals, size_t first)
{
    while (locals->stack.len > first) {
        const Local *local = &locals->stack.at[--locals->stack.len];
        Spelling *spelling = spelling_at(locals, local->spelling);
        if (local->declaration.is_range) {
            spelling->range = local->hides;
            update_slot(locals, spelling);
        } else {
            spelling->plain = local->hides;
            if (local->hides_in)
                count_hider(locals, local->hides_in, -1);
        }
    }
}

bool locals_close_block(Locals *locals)
{
    if (locals->bare_blocks)
        locals->bare_blocks--;
    else if (locals->blocks.len > 1)
        drop_locals_from(locals, locals->blocks.at[--locals->blocks.len].first_local);
    else
        return false;
    return true;
}

void locals_end_function(Locals *locals)
{
    drop_locals_from(locals, 0);
    block_labels_clear(&locals->labels);
    EACH (const ForwardUse, use, locals->forward)
        spelling_at(locals, use->spelling)->forward = 0;
    locals->blocks.len = locals->bare_blocks = locals->forward.len = 0;
    locals->range_initials = locals->numbered_initials = 0;
    if (locals->spellings.len > SPELLINGS_KEPT || locals->text.len > TEXT_KEPT) {
        map_clear(&locals->spellings);
        locals->text.len = 0;
    }
}

static const Block *innermost_block(const Locals *locals)
{
    return &locals->blocks.at[locals->blocks.len - 1];
}

static bool is_in_innermost_block(const Locals *locals, uint32_t local)
{
    return local > innermost_block(locals)->first_local;
}

/* A variable of the innermost block that the range `prefix`<`count`> would declare again, or 0. */
static uint32_t find_overlap(const Locals *locals, Str prefix, uint32_t count)
{
    if (!(locals->numbered_initials & initial_bit(prefix)))
        return 0;
    for (uint32_t number = (uint32_t)locals->stack.len;
         is_in_innermost_block(locals, number) && locals->stack.len - number < OVERLAPS_SOUGHT;
         number--) {
        const Local *local = local_at(locals, number);
        Str stem;
        uint32_t index;
        if (!local->declaration.is_range && local->declaration.type != &label_type &&
            name_split(str_of(locals_spelling(locals, local->spelling)), &stem, &index) &&
            str_equal(stem, prefix) && index < count)
            return number;
    }
    return 0;
}

static uint32_t find_rival(const Locals *locals, const Name *name, const Spelling *spelling,
                           const Declaration *declaration)
{
    uint32_t same = declaration->is_range ? spelling->range : spelling->plain;
    if (is_in_innermost_block(locals, same))
        return same;
    if (declaration->is_range)
        return find_overlap(locals, name->text, declaration->count);
    uint32_t range = range_with(locals, name->text);
    return is_in_innermost_block(locals, range) ? range : 0;
}

/* A name such as %r5 hides one of a range, which a RangeSlot cannot tell. */
static void note_numbered(Locals *locals, Local *local, Str text)
{
    Str prefix;
    uint32_t index;
    locals->numbered_initials |= initial_bit(text);
    if (!(locals->range_initials & initial_bit(text)) || !name_split(text, &prefix, &index))
        return;
    local->hides_in = innermost_range(locals, prefix);
    if (local->hides_in)
        count_hider(locals, local->hides_in, 1);
}

/* A label is what the uses since the start of its block meant. */
static void resolve_forward_uses(Locals *locals, Spelling *spelling)
{
    while (spelling->forward > innermost_block(locals)->first_forward) {
        ForwardUse *use = &locals->forward.at[spelling->forward - 1];
        use->resolved = true;
        spelling->forward = use->earlier;
    }
}

static const Declaration *declare_by_spelling(Locals *locals, const Name *name,
                                              const Declaration *declaration)
{
    record_bare_blocks(locals);
    uint32_t number = add_spelling(locals, name);
    Spelling *spelling = spelling_at(locals, number);
    uint32_t rival = find_rival(locals, name, spelling, declaration);
    /* ptxas passes over a label that is named like a register of a range. */
    if (rival && declaration->type == &label_type && local_at(locals, rival)->declaration.is_range)
        return NULL;
    if (rival)
        return &local_at(locals, rival)->declaration;
    uint32_t *innermost = declaration->is_range ? &spelling->range : &spelling->plain;
    Local *local = &PUSH(locals->scope, locals->stack);
    declaration_copy(&local->declaration, declaration);
    local->spelling = number;
    local->hides = *innermost;
    local->hides_in = local->hiders = 0;
    *innermost = (uint32_t)locals->stack.len;
    if (declaration->is_range) {
        locals->range_initials |= initial_bit(name->text);
        if (!spelling->prefix)
            spelling->prefix = prefix_as_bytes(name->text);
        update_slot(locals, spelling);
    } else if (is_digit(name->text.ptr[name->text.len - 1])) {
        note_numbered(locals, local, name->text);
    }
    if (declaration->type == &label_type)
        resolve_forward_uses(locals, spelling);
    return NULL;
}

/* For a name like a block's, in the outermost block. */
static const Declaration *declare_beside_blocks(Locals *locals, const Name *name,
                                                const Declaration *declaration)
{
    bool is_label = declaration->type == &label_type;
    BlockLabel *entered = is_label ? block_labels_enter(&locals->labels, name->text) : NULL,
               *label = entered ? entered : block_labels_find(&locals->labels, name->text);
    if (label && label->declaration.type && !declaration->is_range)
        return &label->declaration;
    size_t count = locals->stack.len;
    const Declaration *rival = entered ? NULL : declare_by_spelling(locals, name, declaration);
    if (entered || (label && is_label && locals->stack.len > count))
        label->declaration = *declaration;
    return rival;
}

const Declaration *locals_declare(Locals *locals, const Name *name, const Declaration *declaration)
{
    if (is_block_name(name->text) && !locals_depth(locals))
        return declare_beside_blocks(locals, name, declaration);
    return declare_by_spelling(locals, name, declaration);
}

const Declaration *locals_find(const Locals *locals, const Name *name)
{
    const Spelling *spelling = map_find(&locals->spellings, name->digest);
    uint32_t plain = spelling ? spelling->plain : 0, range = range_with(locals, name->text);
    uint32_t innermost = plain > range ? plain : range;
    if (innermost)
        return &local_at(locals, innermost)->declaration;
    const BlockLabel *label =
        is_block_name(name->text) ? block_labels_find(&locals->labels, name->text) : NULL;
    return label && label->declaration.type ? &label->declaration : NULL;
}

const Declaration *locals_find_range(const Locals *locals, Str prefix)
{
    uint32_t range = innermost_range(locals, prefix);
    return range ? &local_at(locals, range)->declaration : NULL;
}

BlockLabel *locals_await_block(Locals *locals, Str name)
{
    return locals_depth(locals) ? NULL : block_labels_enter(&locals->labels, name);
}

void locals_use_forward(Locals *locals, const Name *name, uint64_t offset)
{
    record_bare_blocks(locals);
    uint32_t number = add_spelling(locals, name);
    Spelling *spelling = spelling_at(locals, number);
    PUSH(locals->scope, locals->forward) = (ForwardUse){offset, number, spelling->forward};
    spelling->forward = (uint32_t)locals->forward.len;
}

static void offer_blocks(const BlockLabels *labels, Nearest *nearest)
{
    for (size_t i = 0; i < labels->count; i++) {
        if (!labels->at[labels->mentioned[i]].declaration.type)
            continue;
        char *name = block_label_name(labels->scope, labels, i);
        nearest_offer(nearest, name);
        if (nearest->best != name)
            release(name);
    }
}

void locals_offer(const Locals *locals, Nearest *nearest)
{
    offer_blocks(&locals->labels, nearest);
    EACH (const Local, local, locals->stack)
        if (!local->declaration.is_range)
            nearest_offer(nearest, locals_spelling(locals, local->spelling));
}
