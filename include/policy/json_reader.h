/* Reading JSON that a person wrote, with errors that give the place and the cause. */
#ifndef POLICY_JSON_READER_H
#define POLICY_JSON_READER_H

#include "diag/finding.h"

#include <cjson/cJSON.h>

typedef struct {
    cJSON *root;
    VEC(Place) objects; /* of the objects in the root's arrays, in order */
} Json;

/* `text` is NUL-terminated and must outlast the result. Call it before starting threads. */
Json *json_parse(Scope *scope, const char *path, Str text);

#endif
