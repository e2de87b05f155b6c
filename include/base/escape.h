/* Writing users' text so that it stays text wherever it is shown. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/buf.h"

/* Controls, direction overrides and bytes that are not UTF-8 become \xNN. */
void escape_terminal(Buf *out, Str text);
/* A JSON string with its quotes; bytes that are not UTF-8 become U+FFFD. */
void escape_json(Buf *out, Str text);
/* Percent-encodes all but letters, digits and "-._~/". */
void escape_uri(Buf *out, Str text);
/* The number of characters in `text`; a byte that is not UTF-8 counts as one. */
size_t count_characters(Str text);

#endif
