/* The JSON file that says which piece of a split has each kernel and each duplicated variable. */
#ifndef PIPELINE_SPLIT_MAP_H
#define PIPELINE_SPLIT_MAP_H

#include "pipeline/split_groups.h"

/* Appends "STEM.TARGET.ptx". */
void put_piece_name(Buf *out, const char *stem, const Target *target);
/* If there are `whole_targets`, each of them has a piece with the whole module. */
void split_map_write(Scope *scope, const ModuleIndex *index, Groups groups, Archs whole_targets,
                     const char *stem, Writer out);
/* Whether the file is such a map, of the pieces of `stem`. */
bool is_split_map(Scope *scope, const char *path, const char *stem);

#endif
