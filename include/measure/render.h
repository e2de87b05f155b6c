/* A report on standard output, in each format. */
#ifndef MEASURE_RENDER_H
#define MEASURE_RENDER_H

#include "measure/ranking.h"

/* Text comes in two parts, so that the findings can stand between the table and the verdict. */
void render_text_table(Scope *scope, const Results *results, const Shown *shown);
void render_text_verdict(Scope *scope, const Results *results);
/* It fits into a comment on GitHub. */
void render_markdown(Scope *scope, const Results *results, const Shown *shown);
/* If `ranked`, each kernel has its place in the order of `shown`. */
void render_json(Scope *scope, const Results *results, const Shown *shown, bool ranked);

#endif
