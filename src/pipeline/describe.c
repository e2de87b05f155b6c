#include "pipeline/describe.h"

#include "base/escape.h"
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

void describe_ptx(JsonWriter *json, const Image *image, const Outcome *outcome, const Target *arch)
{
    const char *embedded_for = image->artifact->binary ? image->arch.text : NULL;
    begin_module(json, image, arch ? arch->name : embedded_for, 0);
    put_needs(json, outcome->result.version, name_of(outcome->result.target), outcome->lowest);
}

void describe_cubin(JsonWriter *json, const Image *image, const Cubin *cubin)
{
    begin_module(json, image, cubin->arch.text, cubin->toolkit);
    put_needs(json, 0, cubin->arch.text, 0);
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

void describe_kernel(JsonWriter *json, const Kernel *kernel, const char *demangled,
                     const Policy *policy)
{
    const Target *target = kernel->target;
    begin_kernel(json, kernel->name, demangled, kernel->place.line, name_of(target));
    put_tuning(json, kernel->tuning,
               target ? cap_of(kernel->tuning, &target->chip).registers : UNKNOWN);
    put_rules(json, kernel->wanted, policy);
}

void describe_cubin_kernel(JsonWriter *json, const Cubin *cubin, const CubinKernel *kernel,
                           const char *demangled, const Wanted *wanted, const Policy *policy)
{
    begin_kernel(json, kernel->symbol, demangled, 0, cubin->arch.text);
    put_tuning(json, &kernel->tuning, kernel->register_cap);
    put_rules(json, wanted, policy);
}

static void put_key(Buf *out, const char *key)
{
    buf_add(out, STR(", \""));
    buf_puts(out, key);
    buf_add(out, STR("\": "));
}

static void put_text(Buf *out, const char *key, const char *text)
{
    put_key(out, key);
    escape_json_field(out, "", text);
}

static const char *version_text(Scope *scope, Version version)
{
    return version ? format(scope, "%u.%u", VERSION_ARG(version)) : NULL;
}

void module_json(Buf *out, const char *file, const Outcome *outcome)
{
    Scope *scope = outcome->findings->scope;
    buf_puts(out, "{\"file\": ");
    escape_json(out, str_of(file));
    put_text(out, "ptx_version", version_text(scope, outcome->result.version));
    put_text(out, "target", outcome->result.target ? outcome->result.target->name : NULL);
    put_text(out, "cuda",
             outcome->result.version ? version_first_cuda(outcome->result.version) : NULL);
    put_text(out, "lowest_version", version_text(scope, outcome->lowest));
    put_text(out, "lowest_cuda", outcome->lowest ? version_first_cuda(outcome->lowest) : NULL);
}

static void put_setting(Buf *out, const KeywordInfo *info, Setting setting)
{
    put_key(out, info->feature.name + 1);
    if (!info->operands) {
        buf_puts(out, setting.keyword ? "true" : "false");
    } else if (!setting.keyword) {
        buf_add(out, STR("null"));
    } else if (info->operands == 1) {
        buf_uint(out, setting.value[0]);
    } else {
        while (setting.count < info->operands)
            setting.value[setting.count++] = 1;
        buf_char(out, '[');
        setting_put_operands(out, &setting);
        buf_char(out, ']');
    }
}

void kernel_json(Buf *out, const Kernel *kernel, const Policy *policy)
{
    buf_puts(out, "{\"name\": ");
    escape_json(out, str_of(kernel->name));
    char *name = full_name(out->scope, kernel->name);
    put_text(out, "demangled", name);
    release(name);
    put_key(out, "line");
    buf_uint(out, kernel->place.line);
    put_text(out, "target", kernel->target ? kernel->target->name : NULL);
    for (size_t keyword = 0; keyword < DIRECTIVE_END; keyword++)
        if (keywords[keyword].settable)
            put_setting(out, &keywords[keyword], kernel->tuning->of[keyword]);
    put_key(out, "register_cap");
    if (kernel->target)
        buf_uint(out, cap_of(kernel->tuning, &kernel->target->chip).registers);
    else
        buf_puts(out, "null");
    buf_puts(out, ", \"rules\": [");
    EACH (const size_t, number, kernel->wanted->rules) {
        buf_puts(out, number == kernel->wanted->rules.at ? "" : ", ");
        escape_json(out, str_of(policy->rules.at[*number].label));
    }
    buf_char(out, ']');
}
