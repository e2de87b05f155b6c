#include "rewrite/repair.h"

#include "parse/lex.h"
#include "parse/parser.h"

#include <stdlib.h>

/* LLVM itself writes this for a dot in the name of a symbol. */
#define DOT "_$_"

typedef struct {
    Scope *scope;
    Lexer lex;
    Lint lint;
    Patches patches;
    Map declared; /* the Spellings of each name that has a dot or DOT, by its repaired spelling */
    bool any_dotted;
    Buf name;
    Keyword previous; /* of the token before */
    int previous_kind;
    bool has_linkage; /* the declaration has a linkage, or is a kernel's */
    bool in_instruction, in_section, in_parentheses;
    bool in_directive; /* the next name is an operand of a directive, and no opcode */
    size_t depth;      /* of braces */
    uint64_t call;     /* the offset of the call that is being read, or 0 */
} Repairer;

static bool needs_repair(Scope *scope, Source *source)
{
    Findings *findings = findings_new(scope, &(Lint){0});
    parse_module(parser_new(
        scope, &(ParserSetup){source, findings, names_new(scope), .header_rule = HEADER_OPTIONAL}));
    return findings->errors || findings->warnings;
}

static void add_patch(Repairer *r, Span span, char fill, const char *text)
{
    PUSH(r->scope, r->patches) = (Patch){span, fill, text};
}

static void patch_comment(void *repairer, uint64_t offset)
{
    Repairer *r = repairer;
    Patch *last = r->patches.len ? &r->patches.at[r->patches.len - 1] : NULL;
    if (last && last->span.to > offset)
        return; /* the lexer has read this comment before */
    if (last && last->fill == '?' && last->span.to == offset)
        last->span.to++;
    else
        add_patch(r, (Span){offset, offset + 1}, '?', "?");
}

/* Extends the token over any dots, and spells it with DOT in r->name. False if it has none. */
static bool take_dotted_name(Repairer *r)
{
    lex_extend_opcode(&r->lex);
    Str text = lex_text(&r->lex);
    r->name.len = 0;
    for (size_t i = 0; i < text.len; i++)
        buf_add(&r->name, text.ptr[i] == '.' ? STR(DOT) : (Str){text.ptr + i, 1});
    return r->name.len > text.len;
}

typedef struct {
    bool with_dot, with_escape, is_visible;
} Spellings;

/* After a type comes a variable or a parameter; in a section, whatever that describes. */
static bool is_declaring(const Repairer *r)
{
    bool follows_function =
        r->previous == KW_FUNC || r->previous == KW_ENTRY || r->previous_kind == ')';
    return !r->in_instruction && (keywords[r->previous].role == ROLE_TYPE || follows_function);
}

/* For the name in r->name. */
static void note_declared(Repairer *r, bool has_dot)
{
    if (!has_dot && !str_find(buf_str(&r->name), DOT))
        return;
    Spellings *spellings = map_add(&r->declared, digest_of(buf_str(&r->name)), NULL);
    spellings->is_visible |= has_dot && r->has_linkage && !r->in_parentheses;
    /* A section may spell with a dot what the code has with DOT; two declarations may not. */
    spellings->with_dot |= has_dot && !r->in_section;
    spellings->with_escape |= !has_dot && !r->in_section;
    r->any_dotted |= has_dot;
}

static bool expects_statement(const Repairer *r)
{
    return r->depth && !r->in_section && !r->in_instruction && !r->in_directive;
}

static void move_label(Repairer *r, Span label)
{
    const Window *in = &r->lex.in;
    add_patch(r, (Span){r->call, r->call}, ' ',
              format(r->scope, "%.*s%s\t", STR_ARG(window_text(in, label)), in->line_end));
    add_patch(r, label, ' ', "");
}

static void read_name(Repairer *r)
{
    Lexer *lex = &r->lex;
    Span name = lex->span;
    bool has_dot = take_dotted_name(r);
    if (is_declaring(r)) {
        note_declared(r, has_dot);
        return;
    }
    bool is_call = has_opcode(&(Instruction){.mnemonic = lex_text(lex)}, "call");
    if (lex_accept(lex, ':')) {
        if (r->call)
            move_label(r, (Span){name.from, lex->span.to});
        else if (!r->in_instruction)
            note_declared(r, has_dot);
    } else if (expects_statement(r)) {
        r->in_instruction = true;
        r->call = is_call ? name.from : 0;
    }
}

/* Follows just enough of the structure to tell a declaration from an instruction. */
static void read_token(Repairer *r)
{
    const Lexer *lex = &r->lex;
    if (lex->kind == TOKEN_NAME)
        read_name(r);
    if (keywords[lex->keyword].role == ROLE_LINKAGE || lex->keyword == KW_ENTRY)
        r->has_linkage = true;
    if (lex->kind == ';' || (lex->kind == '{' && !r->in_instruction)) {
        r->has_linkage = r->in_instruction = false;
        r->call = 0;
    }
    if (lex->keyword == KW_SECTION)
        r->in_section = true;
    if (lex->kind == '(' || lex->kind == ')')
        r->in_parentheses = lex->kind == '(';
    r->depth += lex->kind == '{';
    r->depth -= r->depth && lex->kind == '}';
    r->in_section &= lex->kind != '}';
    /* The words of a .loc have no ";" after them. */
    r->in_directive =
        lex->kind == ',' || (lex->kind == TOKEN_NAME && str_is(lex_text(lex), "function_name"));
    r->previous = lex->keyword;
    r->previous_kind = lex->kind;
}

static bool may_rename(const Spellings *spellings)
{
    return !spellings->is_visible && !(spellings->with_dot && spellings->with_escape);
}

static void patch_dots(Repairer *r)
{
    Lexer *lex = &r->lex;
    while (lex_begin(lex) != TOKEN_END) {
        if (lex->kind != TOKEN_NAME || !take_dotted_name(r))
            continue;
        const Spellings *spellings = map_find(&r->declared, digest_of(buf_str(&r->name)));
        if (!spellings || !may_rename(spellings))
            continue;
        for (uint64_t at = lex->span.from; at < lex->span.to; at++)
            if (*window_at(&lex->in, at) == '.')
                add_patch(r, (Span){at, at + 1}, '$', DOT);
    }
}

static int by_place(const void *first, const void *second)
{
    const Patch *a = first, *b = second;
    return compare_numbers(a->span.from, b->span.from);
}

/* What the lexer objects to is reported when the module is parsed. */
static void open_lexer(Repairer *r, Scope *scope, Source *source)
{
    lex_open(&r->lex, scope, source, NULL, (Patches){0}, findings_new(scope, &r->lint));
}

Patches repair_plan(Scope *scope, Source *source)
{
    Scope *reading = scope_child(scope);
    Repairer r = {scope, .declared = MAP(reading, Spellings), .name.scope = reading};
    if (needs_repair(reading, source)) {
        open_lexer(&r, reading, source);
        r.lex.non_ascii = (Watcher){patch_comment, &r};
        while (lex_begin(&r.lex) != TOKEN_END)
            read_token(&r);
    }
    if (r.any_dotted) {
        open_lexer(&r, reading, source);
        patch_dots(&r);
    }
    if (r.patches.len)
        qsort(r.patches.at, r.patches.len, sizeof(Patch), by_place);
    release(reading);
    return r.patches;
}
