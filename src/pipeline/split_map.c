#include "pipeline/split_map.h"

#include "base/json_writer.h"
#include "policy/json_reader.h"

/* The map is streamed, since a module may have millions of kernels. */
typedef struct {
    const ModuleIndex *index;
    const char *stem;
    JsonWriter json;
    Buf name;
    Writer out;
} MapWriter;

void put_piece_name(Buf *out, const char *stem, const Target *target)
{
    buf_puts(out, stem);
    buf_char(out, '.');
    buf_puts(out, target->name);
    buf_puts(out, ".ptx");
}

static void put_piece(MapWriter *map, const char *key, const Target *target)
{
    map->name.len = 0;
    put_piece_name(&map->name, map->stem, target);
    json_str(&map->json, key, buf_str(&map->name));
}

static void flush(MapWriter *map)
{
    map->out.write(map->out.context, buf_str(map->json.out));
    map->json.out->len = 0;
}

static void put_kernels(MapWriter *map, Archs whole_targets)
{
    json_object(&map->json, "kernels");
    EACH (const IndexedKernel, kernel, map->index->kernels) {
        const char *name = symbol_at(map->index->outcome.names, kernel->symbol)->name;
        json_next_line(&map->json, 2);
        if (whole_targets.len) {
            json_array(&map->json, name);
            EACH (const Target *, target, whole_targets)
                put_piece(map, NULL, *target);
            json_end_array(&map->json);
        } else {
            put_piece(map, name, kernel->target);
        }
        flush(map);
    }
    json_last_line(&map->json, 0);
    json_end_object(&map->json);
}

/* A variable inside a function is left out: the host cannot name it, and its name may recur. */
static void put_variables(MapWriter *map, Groups groups)
{
    const NameTable *names = map->index->outcome.names;
    json_object(&map->json, "variables");
    for (SymbolId id = 1; id <= symbol_count(names); id++) {
        if (symbol_at(names, id)->is_local || !groups_duplicate(groups, names, id))
            continue;
        json_next_line(&map->json, 2);
        json_array(&map->json, symbol_at(names, id)->name);
        EACH (const Group, group, groups)
            if (group->reached[id])
                put_piece(map, NULL, group->target);
        json_end_array(&map->json);
        flush(map);
    }
    json_last_line(&map->json, 0);
    json_end_object(&map->json);
}

void split_map_write(Scope *scope, const ModuleIndex *index, Groups groups, Archs whole_targets,
                     const char *stem, Writer out)
{
    Buf text = {.scope = scope};
    MapWriter map = {index, stem, {&text}, {.scope = scope}, out};
    json_object(&map.json, NULL);
    json_uint(&map.json, "version", 1);
    put_kernels(&map, whole_targets);
    put_variables(&map, groups);
    json_end_object(&map.json);
    json_last_line(&map.json, 0);
    flush(&map);
}

/* What the file in the place of a module's map turns out to be. */
typedef struct {
    const char *path, *stem;
    bool is_map;
} OldMap;

static bool is_piece_name(const cJSON *value, const char *stem)
{
    if (!cJSON_IsString(value))
        return false;
    Str name = str_of(value->valuestring);
    return str_starts(name, stem) && str_starts(str_after(name, strlen(stem)), ".sm_") &&
           str_ends(name, ".ptx");
}

/* {"NAME": PIECE, ...} or {"NAME": [PIECE, ...], ...} */
static bool lists_pieces(const cJSON *object, const char *stem)
{
    if (!cJSON_IsObject(object))
        return false;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!cJSON_IsArray(member) && !is_piece_name(member, stem))
            return false;
        for (const cJSON *element = member->child; element; element = element->next)
            if (!is_piece_name(element, stem))
                return false;
    }
    return true;
}

static void read_old_map(Scope *scope, void *context)
{
    OldMap *map = context;
    const cJSON *root = json_parse(scope, map->path, file_read(scope, map->path, SIZE_MAX))->root;
    const cJSON *variables = cJSON_GetObjectItemCaseSensitive(root, "variables");
    map->is_map = cJSON_GetArraySize(root) == (variables ? 3 : 2) &&
                  cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(root, "version")) == 1 &&
                  lists_pieces(cJSON_GetObjectItemCaseSensitive(root, "kernels"), map->stem) &&
                  (!variables || lists_pieces(variables, map->stem));
}

bool is_split_map(Scope *scope, const char *path, const char *stem)
{
    OldMap map = {path, stem};
    Failure not_json;
    return scope_try(scope, read_old_map, &map, &not_json) && map.is_map;
}
