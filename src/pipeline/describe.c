#include "pipeline/describe.h"

#include "binary/artifact.h"

static void put_figure(JsonWriter *json, const char *key, uint64_t figure, bool known)
{
    if (known)
        json_uint(json, key, figure);
    else
        json_null(json, key);
}

/* A PTX version or a toolkit's, which count alike; null for 0. */
static void put_version(JsonWriter *json, const char *key, Version version)
{
    char text[32];
    snprintf(text, sizeof text, "%u.%u", VERSION_ARG(version));
    json_string(json, key, version ? text : NULL);
}

static const char *name_of(const Target *target)
{
    return target ? target->name : NULL;
}

static void begin_module(JsonWriter *json, const Image *image, const char *arch, unsigned toolkit)
{
    json_object(json, NULL);
    json_string(json, "file", image->artifact->name);
    json_string(json, "member", image->member);
    put_figure(json, "image", image->number, image->number > 0);
    json_string(json, "kind", image->kind == IMAGE_PTX ? "ptx" : "machine");
    json_string(json, "arch", arch);
    put_version(json, "toolkit", toolkit);
}

static void put_needs(JsonWriter *json, Version version, const char *target, Version lowest)
{
    put_version(json, "ptx_version", version);
    json_string(json, "target", target);
    json_string(json, "cuda", version ? version_first_cuda(version) : NULL);
    put_version(json, "lowest_version", lowest);
    json_string(json, "lowest_cuda", lowest ? version_first_cuda(lowest) : NULL);
}

void describe_ptx(JsonWriter *json, const Image *image, const Outcome *outcome, const Target *arch,
                  unsigned toolkit)
{
    const char *embedded_for = image->artifact->binary ? image->arch.text : NULL;
    begin_module(json, image, arch ? arch->name : embedded_for, toolkit);
    put_needs(json, outcome->result.version, name_of(outcome->result.target), outcome->lowest);
}

void describe_cubin(JsonWriter *json, const Image *image, const Cubin *cubin)
{
    begin_module(json, image, cubin->arch.text, cubin->toolkit);
    put_needs(json, 0, cubin->arch.text, 0);
}

static void put_strings(JsonWriter *json, const char *key, Strings strings)
{
    json_array(json, key);
    EACH (const char *, string, strings)
        json_string(json, NULL, *string);
    json_end_array(json);
}

void describe_reach(JsonWriter *json, const Outcome *outcome, Strings left_out)
{
    const LowestTarget *lowest = &outcome->lowest_target;
    put_figure(json, "lowest_version_line", outcome->lowest_line, outcome->lowest_line > 0);
    json_string(json, "lowest_target", name_of(lowest->target));
    put_figure(json, "lowest_target_line", lowest->line, lowest->line > 0);
    if (outcome->names)
        put_strings(json, "externs", outcome_externs(outcome->findings->scope, outcome));
    else
        json_null(json, "externs");
    put_strings(json, "left_out", left_out);
}

static void put_directive(JsonWriter *json, const KeywordInfo *info, const Setting *setting)
{
    const char *key = info->feature.name + 1;
    if (!info->operands) {
        json_bool(json, key, setting->keyword != KW_NONE);
    } else if (!setting->keyword || info->operands == 1) {
        put_figure(json, key, setting->value[0], setting->keyword != KW_NONE);
    } else {
        json_array(json, key);
        for (size_t i = 0; i < info->operands; i++)
            json_uint(json, NULL, i < setting->count ? setting->value[i] : 1);
        json_end_array(json);
    }
}

static void begin_kernel(JsonWriter *json, const char *symbol, const char *demangled, uint64_t line,
                         const char *target)
{
    json_object(json, NULL);
    json_string(json, "name", symbol);
    json_string(json, "demangled", demangled);
    put_figure(json, "line", line, line > 0);
    json_string(json, "target", target);
}

static void put_tuning(JsonWriter *json, const Tuning *tuning, unsigned register_cap)
{
    for (size_t keyword = 0; keyword < DIRECTIVE_END; keyword++)
        if (keywords[keyword].settable)
            put_directive(json, &keywords[keyword], &tuning->of[keyword]);
    put_figure(json, "register_cap", register_cap, register_cap != UNKNOWN);
}

static void put_rules(JsonWriter *json, const Wanted *wanted, const Policy *policy)
{
    json_array(json, "rules");
    EACH (const size_t, number, wanted->rules)
        json_string(json, NULL, policy->rules.at[*number].label);
    json_end_array(json);
}

unsigned kernel_cap(const Kernel *kernel)
{
    return kernel->target ? cap_of(kernel->tuning, &kernel->target->chip).registers : UNKNOWN;
}

void describe_kernel(JsonWriter *json, const Kernel *kernel, const char *demangled,
                     unsigned register_cap, const Policy *policy)
{
    begin_kernel(json, kernel->name, demangled, kernel->place.line, name_of(kernel->target));
    put_tuning(json, kernel->tuning, register_cap);
    put_rules(json, kernel->wanted, policy);
}

void describe_cubin_kernel(JsonWriter *json, const Cubin *cubin, const CubinKernel *kernel,
                           const char *demangled, const Wanted *wanted, const Policy *policy)
{
    begin_kernel(json, kernel->symbol, demangled, 0, cubin->arch.text);
    put_tuning(json, &kernel->tuning, kernel->register_cap);
    put_rules(json, wanted, policy);
}
