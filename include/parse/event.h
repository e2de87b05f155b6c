/* What the parser tells its listener. Pointers and offsets hold only during the call. */
#ifndef PARSE_EVENT_H
#define PARSE_EVENT_H

#include "isa/cap.h"
#include "names/name_table.h"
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
    const Target *target;  /* the last architecture named; NULL if that is unknown or missing */
    unsigned address_size; /* 0 if it is not given */
    bool by_llvm;          /* the comment before it is that of llc */
    bool absent;           /* the text is a fragment: functions and variables with no header */
} Header;

typedef struct {
    Setting setting;
    Span span, operands;
    Span text;         /* of a pragma, without quotes; a list gives one Directive for each */
    const char *cause; /* the policy rule that set it; NULL in the input */
} Directive;

typedef VEC(Directive) Directives;

typedef struct {
    bool entry, defined;
    Keyword linkage;
    const char *name;
    SymbolId symbol;
    const Type *type;
    Span name_span;
    Digest digest;          /* of its name */
    uint64_t prototype_end; /* of the part of the header that a declaration repeats */
    uint64_t brace;         /* the offset of the body's "{" */
    Directives directives;
} Function;

Tuning function_tuning(const Function *function);
/* In its header, which is in the window. */
bool function_has_pragma(const Function *function, const Window *in, const char *text);

typedef struct {
    SymbolId symbol;
    const Type *type; /* the size that an initialiser gives an array is not known yet */
    bool in_body;
} Variable;

typedef struct {
    Str text; /* without quotes */
    Where where;
} PragmaUse;

typedef struct {
    uint64_t number;
    Span name;      /* with its quotes */
    Span directory; /* likewise; empty unless the compiler wrote one, as llc 14 does */
} SourceFile;

typedef struct {
    Str name;
    Place place;
    bool in_initialiser; /* otherwise only a label would have done */
} UndeclaredName;

typedef enum {
    ITEM_OTHER,
    ITEM_FUNCTION,
    ITEM_VARIABLE,
    ITEM_ALIAS,
    ITEM_SECTION,
    ITEM_FILE
} ItemKind;

/* A function, a list of variables or a directive, at module scope. */
typedef struct {
    uint64_t after; /* the end of the item before, so that comments go with what follows them */
    Span span;
    uint64_t line;
    SymbolId symbol; /* the last that it declares; or 0 */
    ItemKind kind;
    bool defines;
    bool several;        /* it declares more than one variable */
    bool describes_code; /* a debug section that is of no use without all the module's code */
    bool has_references; /* a section that names something */
} Item;

/* Chosen by the listener for an instruction, and handed back for each that is like it. */
typedef uint16_t InstructionTag;
enum { NO_TAG = 0, TAG_MAX = 0x7fff };

/* After each kind is the member of Event that goes with it. */
typedef enum {
    EVENT_STRAY,      /* a leading BOM, or trailing NULs */
    EVENT_HEADER,     /* header */
    EVENT_TARGET,     /* header: the words of a `.target` in a body */
    EVENT_FUNCTION,   /* function: the whole header is in the window; a body may follow */
    EVENT_PROTOTYPE,  /* function: declared inside a body */
    EVENT_BODY_END,   /* of a function */
    EVENT_VARIABLE,   /* variable: one that has a symbol, before its initialiser */
    EVENT_SECTION,    /* word: its name */
    EVENT_FILE,       /* file */
    EVENT_LOC,        /* keyword: .loc or .loc_intermediate; the span is the whole directive */
    EVENT_PRAGMA,     /* pragma: not for those in a header */
    EVENT_FEATURE,    /* feature */
    EVENT_UNKNOWN,    /* word: a directive of a newer PTX */
    EVENT_TAGGED,     /* tag: an instruction for which the listener asked to hear again */
    EVENT_CALL,       /* symbol: the callee, at the function's first call of it */
    EVENT_LOOP,       /* a branch back; the span runs from the label to its use */
    EVENT_UNDECLARED, /* undeclared: for a label, at the end of the function */
    EVENT_ITEM,       /* item: after all its other events */
    EVENT_COUNT
} EventKind;

typedef struct {
    EventKind kind;
    Window *in;
    Span span; /* its start is the place to report, except for the last three kinds */
    union {
        const Header *header;
        const Function *function;
        const Variable *variable;
        const SourceFile *file;
        const PragmaUse *pragma;
        const Feature *feature;
        const UndeclaredName *undeclared;
        const Item *item;
        const Str *word;
        SymbolId symbol;
        Keyword keyword;
        InstructionTag tag;
    };
} Event;

/* What a listener makes of an instruction. */
typedef struct {
    bool reusable;      /* all others with its template would get the same answer and no finding */
    InstructionTag tag; /* if not NO_TAG, this one and each of those is an EVENT_TAGGED */
} Answer;

/* Either function may be NULL. */
typedef struct {
    void (*event)(void *context, const Event *event);
    /* Not for an instruction that the statement cache knows. */
    Answer (*instruction)(void *context, const Window *in, Instruction *instruction);
    void *context;
} Listener;

#endif
