/* A stretch of an input in memory, with what the scanner has made of it. */
#ifndef PARSE_SHEET_H
#define PARSE_SHEET_H

#include "base/scope.h"
#include "parse/phrase.h"

/* What is read ahead of a sheet's limit, and kept before the parser's position. */
enum { SHEET_MARGIN = 128 };

/* Zeroed, it is empty. */
typedef struct {
    char *text;   /* `len` bytes of input, then semicolons */
    char *memory; /* that `text` is in */
    size_t len, cap;
    uint64_t base; /* the offset of text[0] */
    bool ended;    /* nothing follows it */
    Bitmaps maps;
    Phrase *phrases;  /* from 1 on; the first is spare */
    bool has_phrases; /* they are those of the text as it was last classified */
} Sheet;

/* What ends before this is whole. */
static inline size_t sheet_limit(const Sheet *sheet)
{
    return sheet->ended ? sheet->len : sheet->len - SHEET_MARGIN;
}

/* Keeps its text and its bitmaps. */
void sheet_reserve(Sheet *sheet, Scope *scope, size_t cap);
/* The bitmaps before position `from` are right already. */
void sheet_classify(Sheet *sheet, const Scanner *scan, size_t from);
void sheet_find_phrases(Sheet *sheet, const Scanner *scan, size_t from);

#endif
