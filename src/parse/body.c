/* The statements of a function body, other than instructions. */
#include "parse/grammar.h"

/* targets := (".calltargets" | ".branchtargets") one {"," one} ";";  one := NAME ["<" INT ">"] */
static bool parse_target_list(Parser *p)
{
    uint64_t count;
    do {
        if (!expect_name(p, "a name"))
            return false;
        emit_name(p, EVENT_REFERENCE, 0);
        if (lex_accept(&p->lex, '<') && !(expect_integer(p, &count) && expect(p, '>')))
            return false;
    } while (lex_accept(&p->lex, ','));
    return expect(p, ';');
}

static bool parse_body_target(Parser *p)
{
    Header header = {0};
    Span span = p->lex.span;
    p->lex.in.hold = span.from;
    bool good = parse_targets(p, &header);
    emit(p, &(Event){.kind = EVENT_TARGET, .span = span, .header = &header});
    release(header.words.at);
    p->lex.in.hold = NO_HOLD;
    parser_forget_forms(p);
    return good;
}

static bool parse_body_directive(Parser *p, bool labelled)
{
    Lexer *lex = &p->lex;
    Keyword keyword = lex->keyword;
    if (keyword == KW_LOC || keyword == KW_LOC_INTERMEDIATE)
        return parse_loc(p);
    if (starts_variable(keyword))
        return parse_variables(p, KW_NONE);
    if (keyword == KW_PRAGMA)
        return parse_pragma(p, p->function.entry ? IN_ENTRY_BODY : IN_FUNC_BODY);
    if (keyword == KW_TARGET)
        return parse_body_target(p);
    if (keyword == KW_ALIAS)
        return parse_alias(p);
    if (keyword == KW_CALLPROTOTYPE || keyword == KW_CALLTARGETS || keyword == KW_BRANCHTARGETS) {
        if (!labelled)
            DIAGNOSE_TOKEN(p, RULE_SYNTAX, "%s needs a label before it", keyword_name(keyword));
        emit_feature(p, &keywords[keyword].feature);
        return keyword == KW_CALLPROTOTYPE ? parse_prototype(p) : parse_target_list(p);
    }
    if (keywords[keyword].role == ROLE_LINKAGE)
        lex_next(lex);
    if (lex->keyword == KW_FUNC)
        return parse_prototype(p);
    if (lex->kind != TOKEN_KEYWORD)
        return expected(p, ".func");
    p->broken |= misplaced(p, keyword == lex->keyword ? "inside a function"
                                                      : "with a linkage inside a function");
    if (lex->keyword == KW_ENTRY || lex->keyword == KW_SECTION) {
        /* Most likely this body lacks its "}". */
        lex_back(lex);
        p->depth = 0;
    } else {
        skip_unknown(p);
    }
    return true;
}

/* guard := "@" ["!"] NAME */
static bool parse_guard(Parser *p)
{
    Lexer *lex = &p->lex;
    if (*window_at(&lex->in, lex->span.to) == '@')
        return parse_dwarf_line(p);
    lex_accept(lex, '!');
    if (lex_next(lex) != TOKEN_NAME)
        return expected(p, "a predicate");
    if (lex_next(lex) != TOKEN_NAME)
        return expected(p, "an instruction");
    parse_instruction(p);
    return true;
}

/* Returns whether the name was a label. */
static bool parse_label_or_instruction(Parser *p)
{
    Lexer *lex = &p->lex;
    Span name = lex->span;
    lex->in.hold = name.from;
    bool label = lex_accept(lex, ':');
    lex->span = name;
    if (label)
        emit_name(p, EVENT_LOCAL, p->depth);
    else
        parse_instruction(p);
    lex->in.hold = NO_HOLD;
    return label;
}

/* body := "{" {body | NAME ":" | directive | [guard] instruction} "}" */
void parse_body(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t line = window_line(&lex->in, lex->span.from);
    bool labelled = false;
    for (p->depth = 1; p->depth;) {
        if (!p->thorough && !(labelled && lex_peek(lex) == '.')) {
            skim_statements(p);
            labelled = false;
        }
        bool good = true, after_label = labelled;
        labelled = false;
        switch (lex_next(lex)) {
        case '{':
            p->depth++;
            break;
        case '}':
            emit_name(p, EVENT_BLOCK_END, p->depth--);
            break;
        case '@':
            good = parse_guard(p);
            break;
        case TOKEN_NAME:
            labelled = parse_label_or_instruction(p);
            break;
        case TOKEN_KEYWORD:
            good = parse_body_directive(p, after_label);
            break;
        case TOKEN_END:
            unclosed(p, "'}'", line);
            p->depth = 0;
            break;
        default:
            good = expected(p, "an instruction");
        }
        if (!good)
            recover(p);
    }
    emit_token(p, EVENT_BODY_END, 0);
}
