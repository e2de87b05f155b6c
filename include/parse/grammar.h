/*
 * What the parser's files share. A production is entered with its first token current, and leaves
 * its last token consumed. One that returns false has reported a syntax error.
 */
#ifndef PARSE_GRAMMAR_H
#define PARSE_GRAMMAR_H

#include "parse/parser.h"

#define DIAGNOSE_TOKEN(p, rule, ...) \
    DIAGNOSE_AT(&(p)->lex.in, rule, (p)->lex.span.from, __VA_ARGS__)

/* grammar.c: events and errors */
/* An event about the current token. */
void emit_token(Parser *p, EventKind kind, uint64_t number);

static inline void emit(Parser *p, Event *event)
{
    event->in = &p->lex.in;
    p->listen(p->context, event);
}

/* EVENT_FEATURE, at the current token, if `feature` has any gate. */
static inline void emit_feature(Parser *p, const Feature *feature)
{
    if (feature_is_gated(feature))
        emit(p, &(Event){.kind = EVENT_FEATURE, .span.from = p->lex.span.from, .feature = feature});
}

/* EVENT_REFERENCE or EVENT_LOCAL for the current token, if names are reported. */
static inline void emit_name(Parser *p, EventKind kind, uint64_t number)
{
    if (p->lex.in.maps.names)
        emit_token(p, kind, number);
}

/* Reports the current token, and leaves it to be read again. Returns false. */
bool expected(Parser *p, const char *what);
/* The same, for the `closer` of what began on `line`. */
bool unclosed(Parser *p, const char *closer, uint64_t line);
bool expect(Parser *p, char c);
bool expect_name(Parser *p, const char *what);
/* A prototype may have "_" for a name. */
bool expect_name_or_sink(Parser *p, const char *what);
bool expect_integer(Parser *p, uint64_t *value);
/* Reports the current keyword as unknown, or as out of place `here`; false if a newer PTX excuses
 * it. */
bool misplaced(Parser *p, const char *here);
/* Whether the current token can start something at module scope. */
bool starts_item(const Parser *p);
/* Skips to the end of a faulty item or statement. */
void recover(Parser *p);
/* Skips the operands of a directive that ptxpost does not know. */
void skip_unknown(Parser *p);
/* Moves to the next token at a stop. `look`, if given, sees all the code on the way there. */
int skim(Parser *p, void (*look)(Parser *, Str));

/* header.c */
bool parse_targets(Parser *p, Header *header);
/* declaration.c */
bool parse_variables(Parser *p, Keyword linkage);
bool parse_params(Parser *p, Function *function, bool results);
bool parse_attribute(Parser *p, VarDecl *decl);
bool starts_variable(Keyword keyword);
/* shape.c */
const char *param_fault(const VarDecl *decl, bool entry, bool last);
/* What more is asked of a definition's. */
const char *defined_param_fault(const VarDecl *decl, bool entry);
const char *variable_fault(const VarDecl *decl, bool in_body);
/* function.c */
bool parse_function(Parser *p, Keyword linkage, Span linkage_span);
bool parse_prototype(Parser *p);
bool parse_pragma(Parser *p, Where where);
bool parse_alias(Parser *p);
/* body.c */
void parse_body(Parser *p);
/* instruction.c */
void parse_instruction(Parser *p);
/* From outside any braces up to and including the ";". */
void skim_operands(Parser *p);
/* fast.c: passes over statements that need no events. It ends between two statements. */
void skim_statements(Parser *p);
/* debug.c */
bool parse_file(Parser *p);
bool parse_loc(Parser *p);
bool parse_section(Parser *p);
bool parse_source_section(Parser *p);
bool parse_dwarf_line(Parser *p);

#endif
