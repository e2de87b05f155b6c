/* The output formats that a Printer chooses between. */
#ifndef DIAG_STYLE_H
#define DIAG_STYLE_H

#include "diag/print.h"

/* Each appends to printer->out. `more` is the number of identical findings folded into this one. */
typedef struct {
    void (*begin)(Printer *printer);
    void (*finding)(Printer *printer, const Finding *finding, size_t more);
    void (*end)(Printer *printer);
    bool folds;
} Style;

extern const Style text_style, github_style, json_style, sarif_style;

/* Appends the message and its cause. */
void finding_put_message(Buf *out, const Finding *finding);
/* The message with its kernel, its cause and the number folded; valid until the next call. */
Str finding_sentence(Printer *printer, const Finding *finding, size_t more);

#endif
