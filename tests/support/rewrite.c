#include "support/rewrite.h"

const Policy *policy_of(Scope *scope, const char *json)
{
    Policy *policy = policy_parse(scope, "policy.json", str_of(json));
    policy_finish(policy);
    return policy;
}

static Str list_findings(Scope *scope, Findings *findings)
{
    Buf list = {.scope = scope};
    findings_sort(findings);
    EACH (const Finding, finding, findings->list) {
        const Place *place = &finding->place;
        buf_printf(&list, "%zu:%zu: %s: %s | %s | %s | %.*s^%.*s\n", (size_t)place->line,
                   (size_t)place->column, rules[finding->rule].name, finding->message,
                   finding->help, finding->note ? finding->note : "", STR_ARG(place->before),
                   STR_ARG(place->after));
    }
    return (Str){buf_text(&list), list.len};
}

Rewritten rewrite_text(Scope *scope, Setup setup, Str text, Manner manner)
{
    Porter *porter = manner.has_porter ? porter_new(scope) : NULL;
    Temp *file = temp_file(scope, ".ptx");
    setup.scan = manner.scan;
    setup.uncached = manner.uncached;
    setup.finds_lowest = true;
    Job job = {&setup, source_memory(scope, "in.ptx", text), "in.ptx", output_into(scope, file)};
    job.porter = porter;
    job.source->chunk = manner.chunk ? manner.chunk : job.source->chunk;
    Rewritten result = {job_run(scope, &job), STR("")};
    if (!result.outcome.findings->errors)
        result.text = file_read(scope, output_finish(job.output)->path, 1 << 30);
    result.findings = list_findings(scope, result.outcome.findings);
    release(job.output);
    release(file);
    release(porter);
    return result;
}

Str padded(Scope *scope, Str text)
{
    Buf out = {.scope = scope};
    buf_repeat(&out, '\n', WINDOW_FIRST);
    buf_add(&out, text);
    return buf_str(&out);
}
