/* Findings as text, JSON, SARIF or GitHub annotations. */
#ifndef DIAG_PRINT_H
#define DIAG_PRINT_H

#include "base/json_writer.h"
#include "diag/finding.h"

#include <stdio.h>

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_SARIF,
    FORMAT_GITHUB,
    FORMAT_MARKDOWN,
    FORMAT_COUNT
} Format;

extern const char *const format_names[FORMAT_COUNT];

typedef struct {
    FILE *stream;
    Format format;
    bool colour;
    Buf out, scratch;
    size_t printed;
    size_t errors, warnings;
    bool failed;      /* some finding calls for exit status 1 */
    Strings messages; /* notices that wait for the end of a JSON document */
} Printer;

/* Whether `stream` is a terminal whose user has not asked for plain text. */
bool wants_colour(FILE *stream);
Printer printer_begin(Scope *scope, FILE *stream, Format format);
/* Sorts and prints the findings of one input. */
void printer_add(Printer *printer, Findings *findings);
/* As print_notice, but if JSON is being printed on stderr, it goes into its "messages". */
void printer_notice(Printer *printer, const char *message);
void printer_end(Printer *printer);
/* One element of a "findings" list. */
void finding_json(JsonWriter *json, const Finding *finding);
/* Prints "ptxpost: " and a line of text, which may hold a user's words, on stderr. */
void print_notice(Scope *scope, const char *message);

#endif
