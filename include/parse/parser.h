/*
 * The one PTX parser. It reports what breaks the grammar, recovers, and hands everything else to
 * its listener as events.
 */
#ifndef PARSE_PARSER_H
#define PARSE_PARSER_H

#include "base/buf.h"
#include "parse/event.h"
#include "parse/forms.h"
#include "parse/lex.h"

/* A spelling such as ".param .u64 ", with the space after it, and what it declares. */
typedef struct {
    FormKey key;
    size_t len; /* 0: none */
    VarDecl decl;
} Specifiers;

typedef void Listener(void *context, const Event *event);

typedef struct {
    Lexer lex;
    Listener *listen;
    void *context;
    bool thorough; /* tokenize everything, at a fraction of the speed; set with names reported */
    bool broken;   /* recovery has skipped text, so what seems to be missing may not be */
    bool newer;    /* .version is past the tables */
    bool seen_item, seen_loc, seen_inlining;
    uint64_t name_end; /* of the last name declared */
    unsigned depth;    /* of braces in a body; 0 outside one */
    Header header;
    Function function;
    Buf function_name, name;
    Forms *forms;
    Specifiers specifiers[8]; /* the last few that were read */
    size_t specifiers_read;
} Parser;

Parser *parser_new(Scope *scope, Source *source, const Scanner *scan, Findings *findings,
                   Listener *listen, void *context);
/* Returns false if the input is not PTX. With `optional`, the header may be missing altogether. */
bool parse_header(Parser *p, bool optional);
/* Parses one function, variable or directive at module scope. Returns false at the end. */
bool parse_item(Parser *p);
/* The header and every item. */
void parse_module(Parser *p, bool optional_header);
void parser_report_names(Parser *p);
/* Has each instruction form reported again, the next time it occurs. */
void parser_forget_forms(Parser *p);

#endif
