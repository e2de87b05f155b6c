/*
 * What the parser's files share. A production is entered with its first token current, and leaves
 * its last token consumed. One that returns false has reported an error, and its caller recovers.
 */
#ifndef PARSE_GRAMMAR_H
#define PARSE_GRAMMAR_H

#include "parse/lex.h"
#include "parse/literal.h"
#include "parse/parser.h"

typedef VEC(Operand) Operands;
typedef VEC(uint64_t) Dimensions;

/* What the specifiers of a declaration say. */
typedef struct {
    VarDecl decl;
    const Type *scalar;  /* the type that was last made of just `decl`, or NULL */
    const Feature *gate; /* what one of them needs, or NULL */
    size_t gate_at, len; /* in their text */
} Specifiers;

/* A label in a section. A module has one for each inlined function, so no whole Place is kept. */
typedef struct {
    uint64_t line; /* of its definition; 0 if there is none yet */
    /* Of its first use, if that came before. */
    const char *name;
    uint64_t use_line, use_column;
} DebugLabel;

struct Parser {
    Lexer lex;
    Scope *scope;
    NameTable *names;
    Listener listener;
    HeaderRule header_rule;
    bool uncached;
    bool broken;  /* recovery has skipped text, so what seems to be missing may not be */
    bool newer;   /* .version is past the tables */
    bool foreign; /* the text is an item of another file */
    bool seen_item;
    uint64_t name_end;  /* of the last name declared */
    size_t open_braces; /* of a vector or an initialiser that an error has cut short */
    Header header;

    Item item;         /* being read */
    Function function; /* whose header or body is being read */
    VEC(const Type *) params;
    VEC(Span) param_names;
    Dimensions dimensions;
    Specifiers specifiers;
    Map spellings; /* of Specifiers that were read before */

    Buf mnemonic;
    Operands open_operands; /* whose list has not ended yet */
    Operands operands;      /* all of the instruction's, each list in one run */
    struct StatementCache *cache;
    VEC(ForwardPlace) forward_places; /* one for each ForwardUse */
    size_t forward_kept;              /* how many of those are resolved or have their place */
    size_t blocks_kept;               /* likewise, of the block labels */

    struct KnownEntries *known_entries; /* of sections */
    Map locations, debug_labels;        /* those of .loc and of sections */
    Arena debug_names;
};

#define DIAGNOSE_TOKEN(p, rule, ...) \
    diagnose_at(&(p)->lex.in, rule, (p)->lex.span.from, __VA_ARGS__)

static inline bool in_body(const Parser *p)
{
    return p->names->locals.blocks.len > 0;
}

static inline void emit(Parser *p, Event *event)
{
    event->in = &p->lex.in;
    if (p->listener.event)
        p->listener.event(p->listener.context, event);
}

/* EVENT_FEATURE, if `feature` has any gate. */
static inline void emit_feature_at(Parser *p, const Feature *feature, uint64_t offset)
{
    if (feature_is_gated(feature))
        emit(p, &(Event){EVENT_FEATURE, .span.from = offset, .feature = feature});
}

static inline void emit_feature(Parser *p, const Feature *feature)
{
    emit_feature_at(p, feature, p->lex.span.from);
}

/* ptxas asks nothing of an array of these types, or of a prototype's parameter. */
static inline bool is_gated_as_scalar(Keyword type)
{
    return type == KW_B128 || keywords[type].opaque;
}

/* The one name that is a number. */
static inline bool is_warp_size(Str word)
{
    return str_equal(word, STR("WARP_SZ"));
}

/* grammar.c: errors and recovery */
/* An event whose `word` is the current token. */
void emit_word(Parser *p, EventKind kind);
/* Reports the current token, and leaves it to be read again. Returns false. */
bool expected(Parser *p, const char *what);
/* The same, for the `closer` of what began on `line`. */
bool unclosed(Parser *p, const char *closer, uint64_t line);
/* The same, for the next token, which is not `c`. */
bool expected_next(Parser *p, char c);

static inline bool expect(Parser *p, char c)
{
    return lex_accept(&p->lex, c) || expected_next(p, c);
}

/* As expect; but one that is missing at the end of a line is reported there, and taken as read. */
bool expect_semicolon(Parser *p, const char *what);
bool expect_name(Parser *p, const char *what);
/* A prototype may have "_" for a name. */
bool expect_name_or_sink(Parser *p, const char *what);
/* In any of the ways to write one. */
bool expect_any_integer(Parser *p, uint64_t *value);

static inline bool expect_integer(Parser *p, uint64_t *value)
{
    return lex_accept_decimal(&p->lex, value) || expect_any_integer(p, value);
}

/* Reports the current keyword as unknown or out of place; false if a newer PTX excuses it. */
bool misplaced(Parser *p, const char *here);
/* Whether the current token can start something at module scope. */
bool starts_item(const Parser *p);
/* Skips to the end of a faulty item or statement. */
void recover(Parser *p);
/* Skips the operands of a directive that ptxpost does not know. */
void skip_unknown(Parser *p);

/* declare.c */
void declare_function(Parser *p, Function *function);
/* Completes `declaration`, which has its type and its range. Returns its symbol; 0 for a register,
 * a parameter or a .local variable of a function. */
SymbolId declare_variable(Parser *p, Span span, Declaration *declaration);
/* A label, or the name of a prototype or a list of targets. */
void declare_label(Parser *p, Span span, const Type *type);
void declare_alias(Parser *p, Span alias, Span aliasee);
/* name_use.c */
/* Notes that the function's code, at `offset`, uses a name; its type is NULL if it has none. */
void use_name(Parser *p, const Name *name, const Declaration *declaration, uint64_t offset,
              bool called);

/* The same for the label of a block. */
static inline void use_block(Parser *p, BlockLabel *label, uint64_t offset)
{
    if (label->declaration.type) {
        emit(p, &(Event){EVENT_LOOP, .span = {label->declaration.offset, offset}});
    } else if (!label->used) {
        label->used = offset;
        label->place.source_line = p->lex.in.source_line;
    }
}

/* Tells the listener, and keeps the reference for whoever may supply the name. */
void use_undeclared(Parser *p, SymbolId user, const UndeclaredName *undeclared);
/* A Watcher, with the parser as its context. */
void keep_forward_places(void *parser, uint64_t offset);
void end_function_names(Parser *p);

/* header.c */
bool parse_targets(Parser *p, Header *header);
/* specifiers.c */
/* Entered before the first. The result holds until the next call; NULL on an error. */
Specifiers *parse_specifiers(Parser *p);
bool parse_attribute(Parser *p, VarDecl *decl);
/* declaration.c */
bool starts_variable(Keyword keyword);
/* Entered before the first specifier. */
bool parse_variables(Parser *p, Keyword linkage);
/* Appends to p->params and p->param_names. */
bool parse_params(Parser *p, ParamRole role);
/* decl_check.c */
const char *param_fault(const VarDecl *decl, bool last);
/* What more is asked of a definition's. */
const char *defined_param_fault(const VarDecl *decl);
const char *variable_fault(const VarDecl *decl, bool in_body);
/* initialiser.c: entered after the "="; the array's sizes are in p->dimensions. */
bool parse_initialiser(Parser *p, SymbolId variable, VarDecl decl);
/* expression.c */
bool starts_constant(const Parser *p);
bool parse_constant(Parser *p, Constant *constant);
/* Entered before its first token. */
bool expect_integer_constant(Parser *p, uint64_t *value);
/* function.c */
bool parse_function(Parser *p, Keyword linkage);
/* A .func inside a body. */
bool parse_prototype(Parser *p, Keyword linkage);
/* Returns NULL on an error. */
const Type *parse_call_prototype(Parser *p);
bool parse_pragma(Parser *p, Where where);
bool parse_alias(Parser *p);
/* body.c */
void parse_body(Parser *p);
/* statement.c: entered at the "@" or the opcode. It recovers by itself. */
void parse_instruction(Parser *p);
/* debug.c */
bool parse_file(Parser *p);
bool parse_loc(Parser *p);
bool parse_source_section(Parser *p);
bool parse_dwarf_line(Parser *p);
/* section.c */
bool parse_section(Parser *p);
/* Notes a label that must be in some section. */
void use_debug_label(Parser *p);
void check_debug_labels(Parser *p);

#endif
