/* One module of a report: rewritten, assembled before and after, and printed. */
#ifndef MEASURE_MODULE_REPORT_H
#define MEASURE_MODULE_REPORT_H

#include "diag/print.h"
#include "measure/measurement.h"
#include "pipeline/job.h"
#include "tool/ptxas.h"

typedef struct {
    const char *path; /* a temporary file; NULL if this side is not assembled */
    const Target *arch;
    Assembly assembly;
} Side;

typedef struct {
    Scope *scope;
    const char *file;
    const Policy *policy;
    Outcome outcome;
    Rows rows;
    Side now, before;
    bool measured; /* the rows have their readings */
} Report;

/* Writes out the module as the policy leaves it and, if that differs, as it was. */
Report *report_prepare(Scope *scope, Job job, const Ptxas *ptxas);
/* May run on any thread. Fails if ptxas accepts the module but gives no figures for a kernel. */
Assembly report_assemble(Scope *scope, const Report *report, const Side *side, const Ptxas *ptxas);
/* Reads the figures of the assemblies. Returns false if ptxas refused the module. */
bool report_measure(Report *report, Launch launch);
/* `first` says whether any module was printed before. */
void report_print(const Report *report, Format format, bool first, bool has_baseline);

#endif
