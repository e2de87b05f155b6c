/* What the parser tells its listener. Pointers and offsets hold only during the call. */
#ifndef PARSE_EVENT_H
#define PARSE_EVENT_H

#include "isa/cap.h"
#include "isa/var_decl.h"
#include "parse/window.h"

/* One name in a `.target` list: an architecture, an option, or something unknown. */
typedef struct {
    Span span;
    Span lead;            /* the `.target` or the comma before it */
    bool first;           /* `lead` is the `.target` */
    bool architecture;    /* it is spelled like one */
    const Target *target; /* NULL unless it is a known one */
    Option option;        /* OPTION_COUNT if it is not one */
} TargetWord;

typedef struct {
    Version version; /* 0 if it is missing or unreadable */
    Span version_span;
    VEC(TargetWord) words;
    const Target *target; /* the last architecture named; NULL if that is unknown or missing */
} Header;

typedef struct {
    Setting setting;
    Span span, operands;
    Span text;         /* of a pragma, without quotes; a list gives one Directive for each */
    const char *cause; /* the policy rule that set it; NULL in the input */
} Directive;

typedef struct {
    bool entry, defined;
    Keyword linkage;
    const char *name;
    Span linkage_span; /* up to .entry or .func; empty if there is no linkage */
    Span name_span;
    uint64_t prototype_end; /* of the part of the header that a declaration repeats */
    uint64_t brace;         /* the offset of the body's "{" */
    VEC(VarDecl) params;
    size_t results; /* the first this many of `params` */
    VEC(Directive) directives;
} Function;

Tuning function_tuning(const Function *function);
/* Equal for two functions whose declarations ptxas takes for the same. */
uint32_t function_signature(const Function *function);
/* In its header, which is in the window. */
bool function_has_pragma(const Function *function, const Window *in, const char *text);

typedef enum {
    ITEM_OTHER,
    ITEM_FUNCTION,
    ITEM_VARIABLE,
    ITEM_ALIAS,
    ITEM_SECTION,
    ITEM_FILE
} ItemKind;

typedef enum {
    EVENT_STRAY,      /* span: a leading BOM or trailing NULs */
    EVENT_HEADER,     /* header */
    EVENT_TARGET,     /* header: the words of a `.target` in a body */
    EVENT_FUNCTION,   /* function: the whole header is in the window; a body may follow */
    EVENT_BODY_END,   /* of a function */
    EVENT_VARIABLE,   /* text, shape: at module scope, before its initialiser; number: 1 for x<N> */
    EVENT_ALIAS,      /* text: the new name */
    EVENT_ALIASEE,    /* text: the function that it stands for */
    EVENT_SECTION,    /* text: its name */
    EVENT_FILE,       /* number */
    EVENT_LOC,        /* number: its Keyword; the first, or if thorough the span of each */
    EVENT_PRAGMA,     /* text, number: its Where; not for those in a header */
    EVENT_FEATURE,    /* feature */
    EVENT_FORM,       /* text: an instruction form or a % name; repeats may be left out */
    EVENT_UNKNOWN,    /* text: a directive of a newer PTX */
    EVENT_CALL,       /* text: the callee */
    EVENT_SETMAXNREG, /* text: the opcode; number: its operand, or 0 if that is not a plain integer
                       */
    EVENT_PROTOTYPE,  /* text: a function that a body declares */
    EVENT_ITEM_BEGIN, /* span: from where the parser stood up to the item's first token */
    EVENT_ITEM_END,   /* span: the module-level item; number: its ItemKind */
    /* Only after parser_report_names: */
    EVENT_REFERENCE, /* text; number: 1 in an initialiser */
    EVENT_LOCAL,     /* text: a parameter, variable or label; number: its depth */
    EVENT_BLOCK_END, /* number: the depth that ends */
    /* Only with Parser.thorough: */
    EVENT_OPCODE,  /* text */
    EVENT_OPERAND, /* text: a name in the instruction; number: which operand, from 0 */
    EVENT_COUNT
} EventKind;

typedef struct {
    EventKind kind;
    Window *in;
    Span span; /* its start is always the place to report */
    Str text;
    uint64_t number;
    union {
        const Header *header;
        const Function *function;
        const VarDecl *decl;
        const Feature *feature;
    };
} Event;

#endif
