/* Shortening long kernel names so that they stay distinguishable. */
#ifndef MEASURE_ABBREVIATE_H
#define MEASURE_ABBREVIATE_H

#include "base/scope.h"

enum { ABBREVIATION_MIN = 9 };

/*
 * Replaces each name of more than `width` characters, which must then be at least ABBREVIATION_MIN.
 * Names of different kernels still differ. They must have been escaped for the terminal.
 */
void abbreviate(Scope *scope, Strings texts, size_t width);

#endif
