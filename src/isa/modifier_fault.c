/* Says what is wrong with a mnemonic, by comparing it with the rows that come closest. */
#include "isa/signature.h"

enum { LISTED_MAX = 12 };

/* How a mnemonic differs from one row. */
typedef struct {
    unsigned cost;
    unsigned extra; /* the first word that the row has no place for, or else their count */
    Group missing;  /* the first group that must be given and is not; without words if none */
    Str rival;      /* a word that took the place which `extra` could have had */
} Difference;

static bool is_type(Str word)
{
    ValueType type;
    return value_type_find(word, &type);
}

static Str first_word(Str words)
{
    return str_cut(&words, '|');
}

static bool is_rounding(Str word)
{
    return word_is_among(word, STR("rn|rz|rm|rp|rna|rs|rni|rzi|rmi|rpi"));
}

/* Adds to `set`, a "|" after each, those of `words` that it lacks. */
static void add_words(Buf *set, Str words)
{
    while (words.len > 0) {
        Str word = str_cut(&words, '|');
        if (!word_is_among(word, buf_str(set)))
            buf_printf(set, "%.*s|", STR_ARG(word));
    }
}

/* ".a, .b or .c" */
static const char *word_list(Scope *scope, Str words)
{
    Buf out = {.scope = scope};
    for (unsigned i = 0; words.len > 0 && i < LISTED_MAX; i++) {
        Str word = str_cut(&words, '|');
        if (i > 0)
            buf_puts(&out, words.len > 0 ? ", " : " or ");
        buf_printf(&out, ".%.*s", STR_ARG(word));
    }
    if (words.len > 0)
        buf_puts(&out, " and others");
    return buf_text(&out);
}

static Str all_modifiers(Check *check)
{
    Buf set = {.scope = check->scope};
    Str row;
    for (const char *rows = check->opcode->rows; row_next(&rows, &row);) {
        GroupReader reader = groups_of(row);
        for (Group group; group_next(&reader, &group);)
            add_words(&set, group.words);
    }
    return buf_str(&set);
}

bool modifier_exists(Str word)
{
    Str row;
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++) {
        for (const char *rows = opcode->rows; row_next(&rows, &row);) {
            GroupReader reader = groups_of(row);
            for (Group group; group_next(&reader, &group);)
                if (!group.leading && str_starts(word, ".") &&
                    word_is_among(str_after(word, 1), group.words))
                    return true;
        }
    }
    return false;
}

/* The same letters with two neighbours swapped: "rpc" for "rcp". */
static bool is_transposed(Str a, Str b)
{
    size_t i = 0;
    while (i < a.len && i < b.len && a.ptr[i] == b.ptr[i])
        i++;
    return a.len == b.len && i + 1 < a.len && a.ptr[i] == b.ptr[i + 1] &&
           a.ptr[i + 1] == b.ptr[i] && str_equal(str_after(a, i + 2), str_after(b, i + 2));
}

/* As nearest_offer, but a transposition beats any other likeness. */
static void offer(Nearest *nearest, const char *candidate)
{
    if (is_transposed(nearest->word, str_of(candidate)))
        *nearest = (Nearest){nearest->word, candidate, 0};
    else
        nearest_offer(nearest, candidate);
}

/* An opcode that takes these modifiers is a likelier meaning than one that does not. */
void explain_opcode(Check *check)
{
    Str name = check->form.opcode;
    Nearest fitting = {name}, any = {name};
    for (const Opcode *opcode = opcodes; opcode < opcodes + opcode_count; opcode++)
        if (opcode->name[0] != '%')
            offer(opcode_takes(opcode, &check->form) ? &fitting : &any, opcode->name);
    fault_in_modifier(check, name, "unknown opcode '%.*s'", STR_ARG(name));
    check->verdict.fault = FAULT_OPCODE;
    bool other_is_nearer = any.best && (!fitting.best || any.distance < fitting.distance);
    const char *best = other_is_nearer ? any.best : fitting.best;
    if (best)
        check->verdict.help = format(check->scope, "did you mean '%s'?", best);
}

static Str find_rival(const Form *form, Str row, Str extra)
{
    uint32_t taken = 0;
    GroupReader reader = groups_of(row);
    for (Group group; group_next(&reader, &group);) {
        unsigned index = group_take(form, &group, taken);
        if (index == form->count)
            continue;
        if (word_is_among(extra, group.words))
            return form->words[index];
        taken |= 1u << index;
    }
    return STR("");
}

/* Types are the least likely to be the mistake, so a difference in them costs most. */
static unsigned cost_of(Str word)
{
    return is_type(word) ? 3 : 2;
}

/* The first type that is not taken, which a group of types stands against even if it is wrong. */
static unsigned next_type(const Form *form, uint32_t taken)
{
    unsigned i = 0;
    while (i < form->count && ((taken >> i & 1) || !is_type(form->words[i])))
        i++;
    return i;
}

static Difference difference_from(const Form *form, Str row)
{
    Difference difference = {.extra = form->count};
    uint32_t taken = 0, wrong = 0;
    GroupReader reader = groups_of(row);
    for (Group group; group_next(&reader, &group);) {
        unsigned index = group_take(form, &group, taken);
        if (index == form->count && !group.optional) {
            difference.cost += cost_of(first_word(group.words));
            if (!difference.missing.words.len)
                difference.missing = group;
            index = is_type(first_word(group.words)) ? next_type(form, taken) : index;
            wrong |= 1u << index;
        }
        taken |= 1u << index;
    }
    for (unsigned i = form->count; i-- > 0;) {
        if ((taken & ~wrong) >> i & 1)
            continue;
        difference.cost += cost_of(form->words[i]);
        difference.extra = i;
    }
    if (difference.extra < form->count)
        difference.rival = find_rival(form, row, form->words[difference.extra]);
    return difference;
}

/* Gives the least difference, with the words that any row as close would take in `missing`. */
static Difference closest(Check *check)
{
    Difference best = {.cost = UINT32_MAX};
    Buf wanted = {.scope = check->scope};
    Str row;
    for (const char *rows = check->opcode->rows; row_next(&rows, &row);) {
        Difference difference = difference_from(&check->form, row);
        if (difference.cost < best.cost) {
            best = difference;
            wanted.len = 0;
        }
        if (difference.cost == best.cost && difference.extra == best.extra)
            add_words(&wanted, difference.missing.words);
    }
    best.missing.words = buf_str(&wanted);
    return best;
}

static void explain_unknown(Check *check, Str word, Str known)
{
    Scope *scope = check->scope;
    fault_in_modifier(check, word, "'%s' has no %s '.%.*s'", check->opcode->name,
                      is_type(word) ? "type" : "modifier", STR_ARG(word));
    check->verdict.fault = FAULT_MODIFIER;
    Str wanted = closest(check).missing.words;
    Nearest nearest = {word};
    for (Str rest = wanted.len ? wanted : known; !is_type(word) && rest.len > 0;)
        offer(&nearest, copy_str(scope, str_cut(&rest, '|')));
    if (nearest.best)
        check->verdict.help = format(scope, "did you mean '.%s'?", nearest.best);
    else if (wanted.len > 0)
        check->verdict.help = format(scope, "here it takes %s", word_list(scope, wanted));
}

static void explain_missing(Check *check, Str wanted)
{
    Str mnemonic = check->instruction->mnemonic, first = first_word(wanted);
    const char *list = word_list(check->scope, wanted);
    if (is_rounding(first)) {
        fault_in_modifier(check, STR(""), "'%.*s' needs a rounding modifier", STR_ARG(mnemonic));
        check->verdict.help = format(check->scope, "add %s", list);
        if (word_is_among(STR("rn"), wanted) && wanted.len > strlen("rn|"))
            check->verdict.help =
                format(check->scope, "add .rn to round to nearest; it takes %s", list);
    } else if (is_type(first)) {
        fault_in_modifier(check, STR(""), "'%.*s' needs %s type: %s", STR_ARG(mnemonic),
                          nth_type(&check->form, 0).len ? "another" : "a", list);
    } else {
        fault_in_modifier(check, STR(""), "'%.*s' needs %s", STR_ARG(mnemonic), list);
    }
}

static const char *mnemonic_without(Check *check, Str word)
{
    Str mnemonic = check->instruction->mnemonic;
    size_t at = (size_t)(word.ptr - mnemonic.ptr);
    return format(check->scope, "%.*s%.*s", STR_ARG(str_first(mnemonic, at - 1)),
                  STR_ARG(str_after(mnemonic, at + word.len)));
}

static void explain_extra(Check *check, const Difference *difference)
{
    Str word = check->form.words[difference->extra], wanted = difference->missing.words;
    Str mnemonic = check->instruction->mnemonic;
    if (word_is_among(word, wanted)) {
        fault_in_modifier(check, word, "'.%.*s' is out of place in '%.*s'", STR_ARG(word),
                          STR_ARG(mnemonic));
        if (difference->missing.leading)
            check->verdict.help = "it is part of the opcode, and goes before the other modifiers";
    } else if (wanted.len > 0) {
        fault_in_modifier(check, word, "'%.*s' cannot have '.%.*s'; expected %s", STR_ARG(mnemonic),
                          STR_ARG(word), word_list(check->scope, wanted));
    } else if (str_equal(difference->rival, word)) {
        fault_in_modifier(check, word, "'.%.*s' is given twice", STR_ARG(word));
    } else if (difference->rival.len > 0) {
        fault_in_modifier(check, word, "'.%.*s' conflicts with '.%.*s'", STR_ARG(word),
                          STR_ARG(difference->rival));
    } else {
        fault_in_modifier(check, word, "'%s' does not take %s'.%.*s'",
                          mnemonic_without(check, word),
                          is_rounding(word) ? "the rounding modifier " : "", STR_ARG(word));
    }
}

void explain_modifiers(Check *check)
{
    const Form *form = &check->form;
    Str known = all_modifiers(check);
    for (unsigned i = 0; i < form->count; i++) {
        if (!word_is_among(form->words[i], known)) {
            explain_unknown(check, form->words[i], known);
            return;
        }
    }
    Difference difference = closest(check);
    if (difference.extra < form->count)
        explain_extra(check, &difference);
    else if (difference.missing.words.len > 0)
        explain_missing(check, difference.missing.words);
    else
        fault_in_modifier(check, STR(""), "'%s' has too many modifiers", check->opcode->name);
}

/* The pattern's first word is the modifier at fault; its last is what that excludes or needs. */
void explain_conflict(Check *check, const Gate *gate)
{
    Str rest = str_of(gate->pattern), last = str_cut(&rest, ' ');
    Str word = form_find(&check->form, last);
    while (rest.len > 0)
        last = str_cut(&rest, ' ');
    if (last.ptr[0] == '!')
        fault_in_modifier(check, word, "'.%.*s' needs %s", STR_ARG(word),
                          word_list(check->scope, str_after(last, 1)));
    else
        fault_in_modifier(check, word, "'.%.*s' conflicts with '.%.*s'", STR_ARG(word),
                          STR_ARG(form_find(&check->form, last)));
}
