#include "measure/baseline.h"

#include "io/file.h"
#include "policy/json_reader.h"

enum { BASELINE_SIZE_MAX = 256 << 20, FORMAT_VERSION = 1 };

/*
 * Build folders move, and the symbols of kernels in anonymous namespaces change with them. So a
 * kernel goes by its readable name, and is looked for with less and less of its surroundings.
 */
enum { KEY_COUNT = 5 };

static void make_keys(Digest keys[KEY_COUNT], const char *file, const char *arch, const char *name)
{
    uint64_t path = digest_of(str_of(file)).low, base = digest_of(path_name(file)).low;
    uint64_t chip = digest_of(str_of(arch)).low;
    const uint64_t surroundings[KEY_COUNT] = {path + chip, base + chip + 1, chip, path, 0};
    for (size_t i = 0; i < KEY_COUNT; i++)
        keys[i] = digest_with(digest_of(str_of(name)), surroundings[i]);
}

typedef struct {
    Scope *scope;
    const char *path;
} Origin;

static const cJSON *field(Origin origin, const cJSON *object, const char *key,
                          cJSON_bool (*is_right)(const cJSON *))
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!is_right(value))
        fail("%s: \"%s\" is missing or wrong; a baseline is the output of 'ptxpost report --format "
             "json'",
             origin.path, key);
    return value;
}

static cJSON_bool is_amount(const cJSON *value)
{
    return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= INT32_MAX;
}

static unsigned amount(Origin origin, const cJSON *object, const char *key)
{
    return (unsigned)field(origin, object, key, is_amount)->valuedouble;
}

static Measurement read_kernel(Origin origin, const cJSON *kernel)
{
    return (Measurement){
        .taken = true,
        .figures = {.registers = amount(origin, kernel, "registers"),
                    .spill_stores = amount(origin, kernel, "spill_stores"),
                    .spill_loads = amount(origin, kernel, "spill_loads"),
                    .stack = amount(origin, kernel, "stack"),
                    .shared = amount(origin, kernel, "shared"),
                    .callee_spill_stores = amount(origin, kernel, "callee_spill_stores")},
        .cap = amount(origin, kernel, "register_cap"),
        .threads = amount(origin, kernel, "threads"),
        .occupancy = {amount(origin, kernel, "blocks_per_sm"),
                      field(origin, kernel, "occupancy", is_amount)->valuedouble}};
}

static void read_module(Origin origin, const cJSON *module, Baseline *baseline)
{
    const cJSON *kernels = field(origin, module, "kernels", cJSON_IsArray), *kernel;
    cJSON_ArrayForEach (kernel, kernels) {
        Measurement reading = read_kernel(origin, kernel);
        Digest keys[KEY_COUNT];
        make_keys(keys, field(origin, module, "file", cJSON_IsString)->valuestring,
                  field(origin, module, "arch", cJSON_IsString)->valuestring,
                  field(origin, kernel, "demangled", cJSON_IsString)->valuestring);
        for (size_t i = 0; i < KEY_COUNT; i++) {
            bool added;
            Measurement *slot = map_add(baseline, keys[i], &added);
            *slot =
                added ? reading : (Measurement){.taken = false}; /* two kernels share this key */
        }
    }
}

Baseline baseline_load(Scope *scope, const char *path)
{
    Origin origin = {scope_child(scope), path};
    const cJSON *root =
                    json_parse(origin.scope, path, file_read(origin.scope, path, BASELINE_SIZE_MAX))
                        ->root,
                *module;
    if (amount(origin, root, "version") != FORMAT_VERSION)
        fail("%s: its format is version %u, and this ptxpost reads version %d; update ptxpost",
             path, amount(origin, root, "version"), FORMAT_VERSION);
    Baseline baseline = MAP(scope, Measurement);
    const cJSON *modules = field(origin, root, "modules", cJSON_IsArray);
    cJSON_ArrayForEach (module, modules)
        read_module(origin, module, &baseline);
    release(origin.scope);
    return baseline;
}

Measurement baseline_find(const Baseline *baseline, Scope *scope, const char *file,
                          const Target *arch, const char *kernel)
{
    char *name = full_name(scope, kernel);
    Digest keys[KEY_COUNT];
    make_keys(keys, file, arch->name, name);
    release(name);
    for (size_t i = 0; i < KEY_COUNT; i++) {
        const Measurement *reading = map_find(baseline, keys[i]);
        if (reading && reading->taken)
            return *reading;
    }
    return (Measurement){.taken = false};
}
