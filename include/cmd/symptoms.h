/* Messages from CUDA's tools and runtime, and how ptxpost finds the cause of each. */
#ifndef CMD_SYMPTOMS_H
#define CMD_SYMPTOMS_H

#include "base/scope.h"

typedef struct {
    const char *message; /* as CUDA words it */
    const char *phrases; /* any of these, between "|", identifies it */
    unsigned code;       /* the CUDA error number; 0 if it has none */
    const char *cause;
    const char *commands; /* one on each line */
    const char *fix;
} Symptom;

/* The one that `text` holds, whatever its case, spacing and punctuation; or NULL. */
const Symptom *symptom_find(Scope *scope, Str text);

#endif
