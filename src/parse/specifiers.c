/* What comes before the name in a declaration, such as ".param .align 8 .b8". */
#include "parse/grammar.h"

enum { SPELLINGS_MAX = 256 };

/*
 * attribute := ".attribute" "(" property {"," property} ")"
 * property  := ".managed" | ".unified" "(" INT "," INT ")"
 */
bool parse_attribute(Parser *p, VarDecl *decl)
{
    Lexer *lex = &p->lex;
    uint64_t id;
    if (!expect(p, '('))
        return false;
    do {
        lex_next(lex);
        if (lex->keyword != KW_MANAGED && lex->keyword != KW_UNIFIED)
            return expected(p, ".managed or .unified");
        emit_feature(p, &keywords[lex->keyword].feature);
        decl->managed |= lex->keyword == KW_MANAGED;
        decl->unified |= lex->keyword == KW_UNIFIED;
        if (lex->keyword == KW_UNIFIED &&
            !(expect(p, '(') && expect_integer(p, &id) && expect(p, ',') &&
              expect_integer(p, &id) && expect(p, ')')))
            return false;
    } while (lex_accept(lex, ','));
    return expect(p, ')');
}

static bool parse_alignment(Parser *p, uint64_t *align)
{
    if (!expect_integer(p, align))
        return false;
    if (!*align || (*align & (*align - 1)))
        DIAGNOSE_TOKEN(p, RULE_INVALID_DECLARATION, "an alignment must be a power of two");
    return true;
}

static bool parse_space(Parser *p, VarDecl *decl)
{
    uint64_t bank;
    decl->space = p->lex.keyword;
    if (decl->space != KW_CONST || !lex_accept(&p->lex, '['))
        return true;
    emit_feature(p, &syntaxes[SYNTAX_CONST_BANK]);
    return expect_integer(p, &bank) && expect(p, ']');
}

/* pointer := ".ptr" [space] [".align" INT], of what is pointed to */
static bool parse_pointer(Parser *p, VarDecl *decl)
{
    Lexer *lex = &p->lex;
    uint64_t align;
    decl->pointer = true;
    if (lex_peek(lex) == '.') {
        lex_next(lex);
        const KeywordInfo *info = &keywords[lex->keyword];
        if (info->opaque ||
            (info->role == ROLE_SPACE && lex->keyword != KW_PARAM && lex->keyword != KW_REG))
            decl->pointee = lex->keyword;
        else
            lex_back(lex);
    }
    return !lex_accept_keyword(lex, KW_ALIGN) || parse_alignment(p, &align);
}

/* Gives `decl` the type of the same size. Returns false if `word` is no packed type. */
static bool take_packed_type(VarDecl *decl, Str word)
{
    static const struct {
        const char *name;
        Keyword bits;
    } types[] = {
        {".e4m3", KW_B8},     {".e5m2", KW_B8},    {".e2m1x2", KW_B8},  {".e4m3x2", KW_B16},
        {".e5m2x2", KW_B16},  {".e2m3x2", KW_B16}, {".e3m2x2", KW_B16}, {".e2m1x4", KW_B16},
        {".ue8m0x2", KW_B16}, {".u16x2", KW_B32},  {".s16x2", KW_B32},  {".e4m3x4", KW_B32},
        {".e5m2x4", KW_B32},  {".e2m3x4", KW_B32}, {".e3m2x4", KW_B32}, {".f32x2", KW_B64},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (str_is(word, types[i].name)) {
            decl->type = types[i].bits;
            decl->packed = true;
        }
    return decl->packed;
}

static const char *what_is_missing(const VarDecl *decl)
{
    if (!decl->space)
        return decl->type ? "a state space before the type" : "a state space, such as .param";
    return decl->type ? "a name" : "a type";
}

static bool parse_specifier(Parser *p, VarDecl *decl)
{
    Keyword keyword = p->lex.keyword;
    Role role = keywords[keyword].role;
    decl->aligned_late |= keyword == KW_ALIGN && decl->type;
    if (keyword == KW_ALIGN)
        return parse_alignment(p, &decl->align);
    if (keyword == KW_ATTRIBUTE)
        return parse_attribute(p, decl);
    if (keyword == KW_PTR && decl->type && !decl->pointer)
        return parse_pointer(p, decl);
    if (role == ROLE_SPACE && !decl->space && !decl->type)
        return parse_space(p, decl);
    if (role == ROLE_TYPE && !decl->type)
        decl->type = keyword;
    else if (role == ROLE_VECTOR && !decl->type)
        decl->lanes = keywords[keyword].size;
    else if (keyword != KW_NONE)
        return expected(p, what_is_missing(decl));
    else if (decl->space && !decl->type && take_packed_type(decl, lex_text(&p->lex)))
        return true;
    else if (misplaced(p, "here"))
        return false;
    else if (!decl->type)
        decl->type = KW_B8; /* it may have been a new type */
    return true;
}

/* Returns false for specifiers that are too rare to remember, and that `spelt` cannot describe. */
static bool note_gate(Parser *p, Specifiers *spelt, uint64_t start)
{
    const Keyword keyword = p->lex.keyword;
    const Feature *feature = &keywords[keyword].feature;
    if (is_gated_as_scalar(keyword) || (keyword == KW_F16X2 && spelt->decl.lanes > 1))
        return true;
    emit_feature(p, feature);
    if (keyword == KW_NONE || keyword == KW_ATTRIBUTE ||
        (keyword == KW_CONST && lex_peek(&p->lex) == '['))
        return false;
    if (!feature_is_gated(feature))
        return true;
    bool first = !spelt->gate;
    spelt->gate = feature;
    spelt->gate_at = (size_t)(p->lex.span.from - start);
    return first;
}

/* specifiers := {space | ".align" INT | attribute | vector | type | pointer} */
static bool read_specifiers(Parser *p, Specifiers *spelt, bool *memorable)
{
    Lexer *lex = &p->lex;
    uint64_t start = window_offset(&lex->in);
    VarDecl *decl = &spelt->decl;
    *spelt = (Specifiers){{.lanes = 1, .count = 1}};
    lex_peek(lex);
    uint64_t first = window_offset(&lex->in);
    do {
        lex_next(lex);
        *memorable &= note_gate(p, spelt, start);
        if (!parse_specifier(p, decl))
            return false;
    } while (lex_peek(lex) == '.');
    if (!decl->space && lex_peek(lex) != ';') {
        with_help(diagnose_at(&lex->in, RULE_SYNTAX, first, "a declaration needs a state space"),
                  "start it with one, such as .reg or .param");
        p->broken = true;
        return false;
    }
    if (!decl->type) {
        lex_next(lex);
        return expected(p, "a type");
    }
    if (!decl->align)
        decl->align = (uint64_t)keywords[decl->type].size * decl->lanes;
    return true;
}

/* The text from the position up to the first word that is no keyword and no number; or none. */
static Str spelling_ahead(const Window *w)
{
    uint64_t edges = bits_at(w->maps.edge, w->pos);
    for (size_t len; (len = bits_first(edges)) < BITS_VALID && w->pos + len < w->limit;) {
        char first = w->text[w->pos + len];
        if (first != '.' && !is_digit(first))
            return (Str){w->text + w->pos, bit_is_set(w->maps.edge, w->pos) ? len : 0};
        edges &= edges - 1;
        edges &= edges - 1;
    }
    return (Str){0};
}

/* A module has a few dozen spellings, and what the grammar made of each is remembered. */
Specifiers *parse_specifiers(Parser *p)
{
    Lexer *lex = &p->lex;
    Window *w = &lex->in;
    uint64_t start = window_offset(w);
    Str spelling = p->uncached ? (Str){0} : spelling_ahead(w);
    Digest key = digest_of(spelling);
    Specifiers *known = map_find(&p->spellings, key);
    if (known) {
        if (known->gate)
            emit_feature_at(p, known->gate, start + known->gate_at);
        lex->span = (Span){start, start + known->len};
        w->pos += spelling.len;
        return known;
    }
    size_t errors = w->findings->errors;
    bool memorable = spelling.len && p->spellings.len < SPELLINGS_MAX &&
                     !memchr(spelling.ptr, '/', spelling.len);
    if (!read_specifiers(p, &p->specifiers, &memorable))
        return NULL;
    p->specifiers.len = (size_t)(lex->span.to - start);
    if (memorable && w->findings->errors == errors && window_offset(w) == start + spelling.len)
        *(Specifiers *)map_add(&p->spellings, key, NULL) = p->specifiers;
    return &p->specifiers;
}
