/*
 * The one PTX parser. It fills a name table, reports what breaks the grammar or clashes with an
 * earlier declaration, recovers, and hands everything else to its listener.
 */
#ifndef PARSE_PARSER_H
#define PARSE_PARSER_H

#include "parse/event.h"

typedef enum {
    HEADER_REQUIRED,
    HEADER_IF_MODULE, /* text that starts with a function or a variable is taken as a fragment */
    HEADER_OPTIONAL,
} HeaderRule;

/* The first three are required. None of it changes while the parser runs. */
typedef struct {
    Source *source;
    Findings *findings;
    NameTable *names;
    Listener listener;
    HeaderRule header_rule;
    Patches patches;
    const Scanner *scan; /* NULL for the fastest */
    bool uncached;       /* every statement goes through the grammar, and to the listener */
    Porter *porter;      /* to read ahead; may be NULL */
} ParserSetup;

typedef struct Parser Parser;

Parser *parser_new(Scope *scope, const ParserSetup *setup);
Window *parser_window(Parser *p);
/* Whether all the text so far was understood, with none skipped. */
bool parser_is_whole(const Parser *p);

/* Returns NULL if the input is not PTX. */
const Header *parse_header(Parser *p);
/* Parses one function, variable or directive at module scope. Returns false at the end. */
bool parse_item(Parser *p);
/* The header and every item. */
void parse_module(Parser *p);
/*
 * Parses one item of another file, whose header had `version`, for a module that takes it in. It
 * gets `*linkage` in place of its own, unless that is NULL.
 */
void parse_foreign_item(Parser *p, Version version, const Keyword *linkage);

#endif
