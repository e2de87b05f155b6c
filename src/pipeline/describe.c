#include "pipeline/describe.h"

#include "base/escape.h"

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
