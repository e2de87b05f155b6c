/* Reads both forms of a baseline: version 1, which is a JSON report, and the compact version 2. */
#include "measure/baseline.h"

#include "io/file.h"
#include "measure/identity.h"
#include "policy/json_reader.h"

#include <sys/stat.h>

enum { BASELINE_SIZE_MAX = 256 << 20, REPORT_VERSION = 1 };

const char *const block_keys[THREADS_BEST] = {"bound", "launch", "threads"};

typedef struct {
    Scope *scope;
    Baseline *baseline;
    Identities identities;
    const char *kernel; /* the name of the one being read, or NULL */
} Reader;

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static noreturn void refuse(const Reader *reader, const char *key)
{
    const char *of = reader->kernel ? format(reader->scope, " of '%.100s'", reader->kernel) : "";
    fail("%s: \"%s\"%s is missing or wrong; write a baseline with 'ptxpost report --save-baseline'",
         reader->baseline->path, key, of);
}

static const cJSON *field(const Reader *reader, const cJSON *object, const char *key,
                          cJSON_bool (*is_right)(const cJSON *))
{
    const cJSON *value = member(object, key);
    if (!is_right(value))
        refuse(reader, key);
    return value;
}

static const char *text(const Reader *reader, const cJSON *object, const char *key)
{
    return field(reader, object, key, cJSON_IsString)->valuestring;
}

/* NULL if it is absent or null. */
static const char *optional_text(const Reader *reader, const cJSON *object, const char *key)
{
    const cJSON *value = member(object, key);
    return value && !cJSON_IsNull(value) ? text(reader, object, key) : NULL;
}

static cJSON_bool is_figure(const cJSON *value)
{
    return cJSON_IsNull(value) ||
           (cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble < UNKNOWN &&
            value->valuedouble == (unsigned)value->valuedouble);
}

static unsigned figure(const Reader *reader, const cJSON *object, const char *key)
{
    const cJSON *value = field(reader, object, key, is_figure);
    return cJSON_IsNull(value) ? UNKNOWN : (unsigned)value->valuedouble;
}

static unsigned figure_or(const Reader *reader, const cJSON *object, const char *key,
                          unsigned otherwise)
{
    return member(object, key) ? figure(reader, object, key) : otherwise;
}

static cJSON_bool is_fraction(const cJSON *value)
{
    return cJSON_IsNull(value) ||
           (cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= 1);
}

static ArchName read_arch(const Reader *reader, const cJSON *object)
{
    ArchName arch = arch_name_of(str_of(text(reader, object, "arch")));
    if (!arch.sm)
        refuse(reader, "arch");
    return arch;
}

static void read_toolkit(Reader *reader, const char *toolkit)
{
    if (toolkit)
        toolkits_add(reader->scope, &reader->baseline->toolkits, version_parse(str_of(toolkit)));
}

/* A figure that is left out is 0. */
static Measurement read_measurement(const Reader *reader, const cJSON *kernel)
{
    unsigned stack = figure_or(reader, kernel, "stack", 0);
    const cJSON *occupancy = field(reader, kernel, "occupancy", is_fraction);
    return (Measurement){
        .taken = true,
        .figures = {.registers = figure(reader, kernel, "registers"),
                    .barriers = figure_or(reader, kernel, "barriers", 0),
                    .spill_stores = figure_or(reader, kernel, "spill_stores", 0),
                    .spill_loads = figure_or(reader, kernel, "spill_loads", 0),
                    .stack = figure_or(reader, kernel, "frame", stack),
                    .shared = figure_or(reader, kernel, "shared", 0),
                    .callee_spill_stores = figure_or(reader, kernel, "callee_spill_stores", 0),
                    .total_stack = stack},
        .cap = figure_or(reader, kernel, "register_cap", REGISTERS_MAX),
        .occupancy = {cJSON_IsNull(occupancy) ? UNKNOWN : 0, occupancy->valuedouble},
        .dynamic_shared = figure_or(reader, kernel, "dynamic_shared", 0)};
}

/* Any other origin, such as 0.1's "largest", is an assumed size to keep, as a given one is. */
static ThreadsFrom read_threads_from(const Reader *reader, const cJSON *kernel)
{
    const char *from = optional_text(reader, kernel, "threads_from");
    for (ThreadsFrom i = 0; from && i < THREADS_BASELINE; i++)
        if (strcmp(from, threads_from_names[i]) == 0)
            return i;
    return THREADS_GIVEN;
}

/* It goes by its symbol, since demanglers differ in how they spell a name. */
static BaselineKernel read_reported_kernel(Reader *reader, const cJSON *json)
{
    const Identity *identity = identity_of(&reader->identities, text(reader, json, "name"));
    reader->kernel = identity->name;
    BaselineKernel kernel = {.name = identity->name,
                             .label = identity->name,
                             .key = identity->key,
                             .signature_key = identity->signature_key,
                             .measurement = read_measurement(reader, json),
                             .from_0_1 = !member(json, "frame")};
    Measurement *measurement = &kernel.measurement;
    measurement->threads = figure(reader, json, "threads");
    measurement->threads_from = read_threads_from(reader, json);
    if (has_occupancy(measurement))
        measurement->occupancy.blocks = figure(reader, json, "blocks_per_sm");
    reader->kernel = NULL;
    return kernel;
}

static void read_reported_module(Reader *reader, const cJSON *module)
{
    const cJSON *kernels = field(reader, module, "kernels", cJSON_IsArray), *json;
    const char *file = kernel_file(reader->scope, text(reader, module, "file"),
                                   optional_text(reader, module, "member"));
    cJSON_ArrayForEach (json, kernels) {
        BaselineKernel kernel = read_reported_kernel(reader, json);
        kernel.arch = read_arch(reader, module);
        kernel.file = file;
        PUSH(reader->scope, reader->baseline->kernels) = kernel;
    }
    if (kernels->child)
        read_toolkit(reader, optional_text(reader, module, "toolkit"));
}

/* The block size is under a key that says where it came from; with none, it is the best. */
static void read_block(const Reader *reader, const cJSON *json, BaselineKernel *kernel)
{
    Measurement *measurement = &kernel->measurement, again = *measurement;
    ThreadsFrom from = 0;
    while (from < THREADS_BEST && !member(json, block_keys[from]))
        from++;
    unsigned threads = from < THREADS_BEST ? figure(reader, json, block_keys[from]) : 0;
    measurement_relaunch(&again, target_find(str_of(kernel->arch.text)), from, threads);
    measurement->threads = again.threads;
    measurement->threads_from = from;
    if (has_occupancy(measurement))
        measurement->occupancy.blocks = again.occupancy.blocks;
}

static void read_compact_kernel(Reader *reader, const cJSON *json)
{
    Buf *scratch = &reader->identities.scratch;
    const char *name = reader->kernel = text(reader, json, "name");
    const char *signature = optional_text(reader, json, "signature");
    const char *file = optional_text(reader, json, "file");
    BaselineKernel kernel = {copy_str(reader->scope, str_of(name)),
                             copy_str(reader->scope, str_of(signature ? signature : name)),
                             read_arch(reader, json),
                             stable_name_key(scratch, name),
                             signature ? stable_name_key(scratch, signature) : 0,
                             file ? copy_str(reader->scope, str_of(file)) : "",
                             read_measurement(reader, json)};
    read_block(reader, json, &kernel);
    PUSH(reader->scope, reader->baseline->kernels) = kernel;
    reader->kernel = NULL;
}

static void read_document(Reader *reader, const cJSON *root)
{
    unsigned version = figure(reader, root, "version");
    if (version < REPORT_VERSION || version == UNKNOWN)
        refuse(reader, "version");
    if (version > BASELINE_VERSION)
        fail(
            "%s: its format is version %u, and this ptxpost reads up to version %d; update ptxpost",
            reader->baseline->path, version, BASELINE_VERSION);
    bool compact = version == BASELINE_VERSION;
    const cJSON *list = field(reader, root, compact ? "kernels" : "modules", cJSON_IsArray), *item;
    cJSON_ArrayForEach (item, list)
        (compact ? read_compact_kernel : read_reported_module)(reader, item);
    list = member(root, "toolkits");
    cJSON_ArrayForEach (item, list)
        read_toolkit(reader, cJSON_GetStringValue(item));
}

Baseline *baseline_parse(Scope *scope, const char *path, Str text)
{
    if (str_find(text, "\n<<<<<<< ") || str_starts(text, "<<<<<<< "))
        fail("%s: it has a merge conflict; resolve it, or write a new baseline with "
             "--save-baseline",
             path);
    Baseline *baseline = alloc(scope, sizeof *baseline);
    baseline->path = path;
    Scope *parsing = scope_child(scope);
    read_document(&(Reader){scope, baseline, identities_new(scope)},
                  json_parse(parsing, path, text)->root);
    release(parsing);
    if (!baseline->kernels.len)
        fail("%s: this baseline has no kernels, and so would pass anything; write one with "
             "'ptxpost report --save-baseline'",
             path);
    return baseline;
}

Baseline *baseline_load(Scope *scope, const char *path)
{
    Scope *reading = scope_child(scope);
    Baseline *baseline = baseline_parse(scope, path, file_read(reading, path, BASELINE_SIZE_MAX));
    release(reading);
    return baseline;
}

/* It need not be valid, as after a merge conflict. No policy has the key "arch". */
static bool looks_like_baseline(Str text)
{
    bool has_kernels = str_find(text, "\"arch\"") && str_find(text, "\"registers\"");
    return !str_find(text, ".target ") && strlen(text.ptr) == text.len &&
           (has_kernels || str_find(text, "\"modules\""));
}

void baseline_check_replaceable(Scope *scope, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !file.st_size)
        return;
    scope = scope_child(scope);
    if (file.st_size > BASELINE_SIZE_MAX ||
        !looks_like_baseline(file_read(scope, path, BASELINE_SIZE_MAX)))
        fail("--save-baseline would replace '%s', which is not a baseline; name another file",
             path);
    release(scope);
}

const char *kernel_file(Scope *scope, const char *file, const char *member)
{
    return format(scope, "%s%s%s", file, member ? "/" : "", member ? member : "");
}

void toolkits_add(Scope *scope, Numbers *toolkits, size_t toolkit)
{
    size_t at = 0;
    while (at < toolkits->len && toolkits->at[at] < toolkit)
        at++;
    if (!toolkit || (at < toolkits->len && toolkits->at[at] == toolkit))
        return;
    PUSH(scope, *toolkits) = 0;
    memmove(toolkits->at + at + 1, toolkits->at + at, (toolkits->len - 1 - at) * sizeof toolkit);
    toolkits->at[at] = toolkit;
}
