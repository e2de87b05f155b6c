/* The errors and warnings in the output of ptxas, and of nvlink, which has the same form. */
#ifndef TOOL_PTXAS_MESSAGE_H
#define TOOL_PTXAS_MESSAGE_H

#include "base/scope.h"

/* Its text points into the output. */
typedef struct {
    bool error;
    uint64_t line; /* 0 if ptxas names none */
    Str text;
} PtxasMessage;

typedef VEC(PtxasMessage) PtxasMessages;

/* Leaves out information, and the line that only says that there were errors. */
PtxasMessages ptxas_messages(Scope *scope, Str output);
/* The text of the first error, or words to the effect that there is none. */
Str ptxas_first_error(Scope *scope, Str output);
/* Removes all up to the end of the first 'quoted' word from `*text`. Empty if there is none. */
Str ptxas_next_quoted(Str *text);

#endif
