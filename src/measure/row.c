#include "measure/row.h"

/* A library has tens of thousands of kernels, and few different sets of directives. */
static const Tuning *keep_tuning(Scope *scope, const Measured *module, const Tuning *tuning)
{
    const Tuning *last = module->rows.len ? module->rows.at[module->rows.len - 1].tuning : NULL;
    size_t same = 0;
    while (last && same < DIRECTIVE_END && setting_equal(&last->of[same], &tuning->of[same]))
        same++;
    return same == DIRECTIVE_END ? last
                                 : memcpy(alloc(scope, sizeof *tuning), tuning, sizeof *tuning);
}

Row *row_add(Scope *scope, Measured *module, Place place, const Tuning *tuning)
{
    Row row = {module, place_keep(scope, place), keep_tuning(scope, module, tuning)};
    PUSH(scope, module->rows) = row;
    return &module->rows.at[module->rows.len - 1];
}

void row_match(Scope *scope, Row *row, const Wanted *wanted, Launch flags)
{
    row->place.subject.allowed = wanted->allow;
    row->budget = wanted->budget;
    row->untried = wanted->untried;
    row->launch = launch_for(flags, &wanted->launch);
    EACH (const size_t, number, wanted->rules)
        PUSH(scope, row->rules) = *number;
}

Measurement row_measurement(const Row *row, const CubinKernel *code, const Tuning *tuning,
                            const Target *arch)
{
    Measurement measurement = measurement_of(&code->resources, tuning, arch, row->launch);
    /* A cubin's cap also reflects -maxrregcount, and a .maxnreg that outvoted the thread bound. */
    if (code->register_cap < REGISTERS_MAX)
        measurement.cap = code->register_cap;
    return measurement;
}

void row_measure(Row *row, const CubinKernel *code)
{
    row->now = row_measurement(row, code, row->tuning, row->module->target);
    row->why_unknown = code->why_unknown;
}

Measured *measure_cubin(Scope *scope, const Cubin *cubin, const CubinContext *context)
{
    const Policy *policy = context->policy;
    Measured *module = alloc(scope, sizeof *module);
    *module = (Measured){NULL,           cubin->arch,    cubin->target,
                         cubin->toolkit, !cubin->linked, .measured = true};
    module->rows.cap = cubin->kernels.len;
    module->rows.at = alloc(scope, cubin->kernels.len * sizeof(Row));
    Scope *matching = scope_child(scope);
    Matcher *matcher = matcher_new(matching, policy, context->path, cubin->target);
    EACH (const CubinKernel, kernel, cubin->kernels) {
        Place place = {context->name, .subject.kernel = kernel->symbol};
        Row *row = row_add(scope, module, place, &kernel->tuning);
        row_match(scope, row, matcher_run(matcher, kernel->symbol, &kernel->tuning),
                  context->flags);
        row_measure(row, kernel);
    }
    module->outcome =
        (Outcome){findings_new(scope, &policy->lint), usage_new(scope, policy), .complete = true};
    usage_merge(&module->outcome.usage, &matcher->usage);
    release(matching);
    return module;
}
