/* Variables and parameters. */
#include "parse/grammar.h"

#include <ctype.h>

bool starts_variable(Keyword keyword)
{
    return keywords[keyword].role == ROLE_SPACE || keyword == KW_ALIGN;
}

/* attribute := ".attribute" "(" one {"," one} ")";  one := ".managed" | ".unified" "(" INT "," INT
 * ")" */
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

static bool parse_specifier(Parser *p, VarDecl *decl)
{
    Keyword keyword = p->lex.keyword;
    Role role = keywords[keyword].role;
    emit_feature(p, &keywords[keyword].feature);
    decl->aligned_late |= keyword == KW_ALIGN && decl->type;
    if (keyword == KW_ALIGN)
        return parse_alignment(p, &decl->align);
    if (keyword == KW_ATTRIBUTE)
        return parse_attribute(p, decl);
    if (keyword == KW_PTR && decl->type && !decl->pointer)
        return parse_pointer(p, decl);
    if (role == ROLE_SPACE && !decl->space)
        return parse_space(p, decl);
    if (role == ROLE_TYPE && !decl->type && decl->space)
        decl->type = keyword;
    else if (role == ROLE_VECTOR && !decl->type)
        decl->lanes = keywords[keyword].size;
    else if (keyword != KW_NONE)
        return expected(p, decl->type    ? "a name"
                           : decl->space ? "a type"
                                         : "a state space, such as .param");
    else if (misplaced(p, "here"))
        return false;
    else if (!decl->type)
        decl->type = KW_B8; /* it may have been a new type */
    return true;
}

/* Passes over specifiers that are spelt as some before were, and that a name follows. */
static bool recall_specifiers(Parser *p, VarDecl *decl)
{
    Lexer *lex = &p->lex;
    const char *text = lex_text(lex).ptr;
    for (const Specifiers *old = p->specifiers;
         old < p->specifiers + COUNT(p->specifiers) && old->len; old++) {
        if (!form_key_is(&old->key, form_key(text, old->len)) ||
            !(is_word(text[old->len]) || text[old->len] == '%'))
            continue;
        Keyword linkage = decl->linkage;
        *decl = old->decl;
        decl->linkage = linkage;
        lex->span.to = lex->span.from + old->len - 1;
        lex_return_to(lex, lex->span.to);
        return true;
    }
    return false;
}

static void remember_specifiers(Parser *p, uint64_t start, const VarDecl *decl)
{
    Str text = window_text(&p->lex.in, (Span){start, p->lex.span.to + 1});
    if (text.len <= FORM_LEN_MAX && (str_ends(text, " ") || str_ends(text, "\t")))
        p->specifiers[p->specifiers_read++ % COUNT(p->specifiers)] =
            (Specifiers){form_key(text.ptr, text.len), text.len, *decl};
}

/* specifiers := {space | ".align" INT | attribute | vector | type | ".ptr"} */
static bool parse_specifiers(Parser *p, VarDecl *decl)
{
    Lexer *lex = &p->lex;
    uint64_t start = lex->span.from;
    size_t errors = lex->in.findings->errors;
    if (recall_specifiers(p, decl))
        return true;
    decl->lanes = 1;
    for (;; lex_next(lex)) {
        if (!parse_specifier(p, decl))
            return false;
        if (lex_peek(lex) != '.')
            break;
    }
    if (!decl->space || !decl->type) {
        lex_next(lex);
        return expected(p, decl->space ? "a type" : "a state space");
    }
    if (!decl->align)
        decl->align = (uint64_t)keywords[decl->type].size * decl->lanes;
    if (lex->in.findings->errors == errors)
        remember_specifiers(p, start, decl);
    return true;
}

/* extent := "[" [INT] "]" {"[" INT "]"}, or nothing; a parameter has at most one */
static bool parse_extent(Parser *p, VarDecl *decl, bool param)
{
    Lexer *lex = &p->lex;
    uint64_t count;
    decl->count = 1;
    decl->array = false;
    while (!(param && decl->array) && lex_accept(lex, '[')) {
        count = 0;
        if (!lex_accept(lex, ']') && !(expect_integer(p, &count) && expect(p, ']')))
            return false;
        if (decl->array && !count)
            DIAGNOSE_TOKEN(p, RULE_INVALID_DECLARATION,
                           "only the first size of an array can be left out");
        decl->count *= decl->array && !count ? 1 : count;
        decl->array = true;
    }
    return true;
}

static bool parse_param(Parser *p, Function *function, bool result)
{
    Lexer *lex = &p->lex;
    VarDecl *decl = &PUSH(lex->in.scope, function->params);
    *decl = (VarDecl){0};
    if (lex_next(lex) != TOKEN_KEYWORD)
        return expected(p, "a parameter, starting with .param");
    if (!parse_specifiers(p, decl) || !expect_name_or_sink(p, "a parameter name"))
        return false;
    uint64_t name = lex->span.from;
    if (!function->entry && decl->space == KW_PARAM)
        emit_feature(p, &syntaxes[SYNTAX_FUNC_PARAM_SPACE]);
    if (!p->depth)
        emit_name(p, EVENT_LOCAL, 1);
    if (!parse_extent(p, decl, true))
        return false;
    const char *fault = param_fault(decl, function->entry, !result && lex_peek(lex) != ',');
    decl->name = name;
    if (fault)
        DIAGNOSE_AT(&lex->in, RULE_INVALID_DECLARATION, name, "%s", fault);
    else if (!decl->count)
        emit_feature(p, &syntaxes[SYNTAX_UNSIZED_PARAM]);
    return true;
}

/* params := "(" [param {"," param}] ")" */
bool parse_params(Parser *p, Function *function, bool results)
{
    if (lex_accept(&p->lex, ')'))
        return true;
    do
        if (!parse_param(p, function, results))
            return false;
    while (lex_accept(&p->lex, ','));
    return expect(p, ')');
}

/* What precedes a "(" tells generic(x) and the mask 0xff00(x) from plain parentheses. */
static void look_for_operators(Parser *p, Str code)
{
    const Window *w = &p->lex.in;
    const char *end = code.ptr + code.len;
    for (const char *c = code.ptr; (c = memchr(c, '(', (size_t)(end - c))); c++) {
        const char *word = c, *floor = c - min_size((size_t)(c - w->text), WINDOW_MARGIN / 2);
        while (word > floor && isspace((unsigned char)word[-1]))
            word--;
        while (word > floor && is_word(word[-1]))
            word--;
        if (strncmp(word, "generic", strlen("generic")) != 0 &&
            (word[0] != '0' || (word[1] | 32) != 'x'))
            continue;
        char inside = c[1 + min_size(strspn(c + 1, " \t\r\n"), WINDOW_MARGIN / 2)];
        Syntax syntax = !is_digit(*word) ? SYNTAX_INITIAL_GENERIC
                        : (is_word(inside) && !is_digit(inside)) || inside == '%'
                            ? SYNTAX_INITIAL_MASK
                            : SYNTAX_INITIAL_MASK_INT;
        uint64_t at = window_offset_of(w, word);
        emit(p, &(Event){.kind = EVENT_FEATURE, .span = {at, at}, .feature = &syntaxes[syntax]});
    }
}

/* Braces may hold megabytes, and are skimmed; what is outside them is tokenized. */
static bool parse_initialiser(Parser *p)
{
    Lexer *lex = &p->lex;
    for (size_t nest = 0, parentheses = 0, tokens = 0;; tokens++) {
        int kind = nest ? skim(p, look_for_operators) : lex_next(lex);
        if (!nest && kind == '(')
            look_for_operators(p, lex_text(lex));
        if (kind == TOKEN_NAME)
            emit_name(p, EVENT_REFERENCE, 1);
        if (kind == TOKEN_END || kind == TOKEN_STRING || (nest && kind == ';'))
            return expected(p, nest ? "a number or '}'" : "a value or ';'");
        parentheses += nest ? 0 : (size_t)(kind == '(') - (kind == ')');
        bool cast = parentheses && keywords[lex->keyword].role == ROLE_TYPE;
        if (!nest &&
            (kind == ';' || kind == ',' || kind == '}' || (kind == TOKEN_KEYWORD && !cast))) {
            if (parentheses)
                return expected(p, "matching parentheses");
            lex_back(lex);
            return tokens || expected(p, "a value");
        }
        nest += (size_t)(kind == '{') - (kind == '}');
    }
}

/* variable := NAME ("<" INT ">" | extent) ["=" initialiser] */
static bool parse_variable(Parser *p, VarDecl decl)
{
    Lexer *lex = &p->lex;
    uint64_t count;
    if (!expect_name(p, "a name"))
        return false;
    Span name = lex->span;
    lex->in.hold = name.from;
    if (p->depth)
        emit_name(p, EVENT_LOCAL, p->depth);
    else if (decl.space == KW_LOCAL || decl.space == KW_REG)
        emit_feature(p, &syntaxes[SYNTAX_MODULE_LOCAL]);
    bool several = lex_accept(lex, '<');
    decl.count = 1;
    if (several ? !expect_integer(p, &count) || !expect(p, '>') : !parse_extent(p, &decl, false))
        return false;
    decl.initialised = lex_accept(lex, '=');
    const char *fault = variable_fault(&decl, p->depth);
    if (fault)
        DIAGNOSE_AT(&lex->in, RULE_INVALID_DECLARATION, name.from, "%s", fault);
    if (!p->depth)
        emit(p, &(Event){.kind = EVENT_VARIABLE,
                         .span = name,
                         .text = window_text(&lex->in, name),
                         .number = several,
                         .decl = &decl});
    lex->in.hold = NO_HOLD;
    return !decl.initialised || parse_initialiser(p);
}

/* variables := specifiers variable {"," variable} ";" */
bool parse_variables(Parser *p, Keyword linkage)
{
    VarDecl decl = {.linkage = linkage};
    uint64_t start = p->lex.in.hold = p->lex.span.from;
    size_t errors = p->lex.in.findings->errors;
    if (!parse_specifiers(p, &decl))
        return false;
    VarDecl single = decl;
    single.count = 1;
    if (p->depth && p->lex.in.findings->errors == errors && !variable_fault(&single, true))
        forms_add(p->forms,
                  form_key_of(window_text(&p->lex.in,
                                          (Span){start, p->lex.span.to}))); /* for the fast path */
    if (lex_accept(&p->lex, ';'))
        return true; /* ptxas lets the list be empty */
    do
        if (!parse_variable(p, decl))
            return false;
    while (lex_accept(&p->lex, ','));
    return expect(p, ';');
}
