/* A report in a few numbers and sentences. */
#ifndef MEASURE_SUMMARY_H
#define MEASURE_SUMMARY_H

#include "measure/results.h"

/* Of kernels, each counted once however many architectures it has. */
typedef struct {
    size_t spilling, failing, unknown;
    size_t changes[CHANGE_COUNT]; /* by the most interesting change of each */
    Strings gone;                 /* "blur (sm_80, sm_90)", not yet escaped */
} Summary;

Summary summarise(Scope *scope, const Results *results);
/* "3 of 208 kernels spill; against the baseline, 2 worse and 1 new". */
const char *summary_sentence(Scope *scope, const Results *results, const Summary *summary);
/* What else a reader must know, such as that the toolkit differs; each in ptxpost's own words. */
Strings summary_notes(Scope *scope, const Results *results);
/* "sm_80, sm_90". */
const char *archs_text(Scope *scope, ArchNames archs);

#endif
