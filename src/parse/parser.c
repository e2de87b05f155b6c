/* Module scope. */
#include "parse/grammar.h"

Parser *parser_new(Scope *scope, const ParserSetup *setup)
{
    Parser *p = alloc(scope, sizeof *p);
    lex_open(&p->lex, scope, setup->source, setup->scan, setup->patches, setup->findings);
    window_use_porter(&p->lex.in, setup->porter);
    window_watch(&p->lex.in, (Watcher){keep_forward_places, p});
    p->scope = p->mnemonic.scope = p->debug_names.scope = scope;
    p->names = setup->names;
    p->listener = setup->listener;
    p->header_rule = setup->header_rule;
    p->uncached = setup->uncached;
    p->spellings = MAP(scope, Specifiers);
    p->locations = MAP(scope, char);
    p->debug_labels = MAP(scope, DebugLabel);
    return p;
}

Window *parser_window(Parser *p)
{
    return &p->lex.in;
}

bool parser_is_whole(const Parser *p)
{
    return !p->broken && !p->lex.in.stopped && !p->lex.in.findings->full;
}

static bool refuse_second_module(Parser *p)
{
    with_help(DIAGNOSE_TOKEN(p, RULE_NOT_PTX, "a second module starts here"),
              "keep one module in each file; cuobjdump -xptx all writes them that way");
    p->lex.in.stopped = true;
    return true;
}

/* symbol := [linkage] (function | variables). It gets `*imposed` as its linkage, unless that is
 * NULL. */
static bool parse_symbol(Parser *p, const Keyword *imposed)
{
    Lexer *lex = &p->lex;
    Keyword linkage = KW_NONE;
    uint64_t start = lex->span.from;
    if (keywords[lex->keyword].role == ROLE_LINKAGE) {
        linkage = lex->keyword;
        lex_next(lex);
    }
    if (imposed)
        linkage = *imposed;
    emit_feature_at(p, &keywords[linkage].feature, start);
    if (starts_variable(lex->keyword)) {
        p->item.kind = ITEM_VARIABLE;
        lex_back(lex);
        return parse_variables(p, linkage);
    }
    if ((lex->keyword == KW_ENTRY || lex->keyword == KW_FUNC) && linkage != KW_COMMON) {
        p->item.kind = ITEM_FUNCTION;
        return parse_function(p, linkage);
    }
    if (lex->kind == TOKEN_KEYWORD && lex->keyword == KW_NONE && !misplaced(p, "here")) {
        p->names->incomplete = true;
        skip_unknown(p);
        return true;
    }
    return expected(p, linkage == KW_COMMON ? "a .global variable" : ".entry, .func or a variable");
}

static bool parse_unexpected(Parser *p)
{
    Lexer *lex = &p->lex;
    if (lex->kind == TOKEN_KEYWORD) {
        p->broken |= misplaced(p, "at module scope");
        p->names->incomplete = true;
        skip_unknown(p);
        return true;
    }
    if (str_is(lex_text(lex), "Fatbin"))
        return refuse_second_module(p);
    expected(p, "a directive");
    if (lex->kind == '{')
        return false;
    lex_next(lex);
    return lex->kind == ';' || lex->kind == '}';
}

/* item := symbol | alias | pragma | file | section | source-section | dwarf-line */
static bool dispatch(Parser *p, const Keyword *linkage)
{
    switch (p->lex.keyword) {
    case KW_ALIAS:
        p->item.kind = ITEM_ALIAS;
        return parse_alias(p);
    case KW_FILE:
        p->item.kind = ITEM_FILE;
        return parse_file(p);
    case KW_SECTION:
        p->item.kind = ITEM_SECTION;
        return parse_section(p);
    case KW_SOURCE_SECTION:
        return parse_source_section(p);
    case KW_PRAGMA:
        return parse_pragma(p, IN_MODULE);
    case KW_VERSION:
        return p->seen_item ? refuse_second_module(p) : parse_unexpected(p);
    default:
        if (starts_item(p) || starts_variable(p->lex.keyword))
            return parse_symbol(p, linkage);
        if (p->lex.kind != '@')
            return parse_unexpected(p);
        p->item.kind = ITEM_SECTION;
        return parse_dwarf_line(p);
    }
}

static bool read_item(Parser *p, const Keyword *linkage)
{
    Lexer *lex = &p->lex;
    Item *item = &p->item;
    *item = (Item){.after = window_offset(&lex->in)};
    if (lex_begin(lex) == TOKEN_END || lex->in.stopped || lex->in.findings->full)
        return false;
    item->span.from = lex->span.from;
    item->line = window_line(&lex->in, lex->span.from);
    if (!dispatch(p, linkage)) {
        p->names->incomplete = true;
        recover(p);
    }
    window_release(&lex->in);
    p->seen_item = true;
    item->span.to = window_offset(&lex->in);
    emit(p, &(Event){EVENT_ITEM, .item = item});
    return true;
}

bool parse_item(Parser *p)
{
    if (read_item(p, NULL))
        return true;
    if (p->lex.padding.to)
        emit(p, &(Event){EVENT_STRAY, .span = p->lex.padding});
    p->lex.padding.to = 0;
    if (parser_is_whole(p) && !p->header.absent)
        check_debug_labels(p);
    return false;
}

void parse_module(Parser *p)
{
    for (bool more = parse_header(p) != NULL; more;)
        more = parse_item(p);
}

void parse_foreign_item(Parser *p, Version version, const Keyword *linkage)
{
    p->foreign = true;
    p->newer = version > version_latest();
    read_item(p, linkage);
}
