/* Reachability: which parts of a module its kernels need, and pieces that hold just those. */
#ifndef PIPELINE_SURVEY_H
#define PIPELINE_SURVEY_H

#include "pipeline/job.h"

typedef struct {
    NodeId node;
    const Target *target;
    const char *target_cause; /* NULL if it keeps the input's target */
} SurveyedKernel;

typedef struct {
    Graph *graph; /* of the module with its injections */
    VEC(SurveyedKernel) kernels;
    Outcome outcome; /* the rest is of no use unless this is `complete` */
    Observer next;
} Survey;

/* Reads the job's module, and writes nothing. The job's observer hears of each kernel. */
Survey *survey_run(Scope *scope, const Job *job);
/* For graph_reach: a zero for each node. */
NodeId *survey_marks(Scope *scope, const Survey *survey);
/*
 * The piece with the symbols that are marked in `kept`, and whatever belongs to no symbol.
 * `*dropped`, if given, gets the first debug section that had to go, or NULL.
 */
Piece survey_piece(Scope *scope, const Survey *survey, const NodeId *kept, const Item **dropped);

#endif
