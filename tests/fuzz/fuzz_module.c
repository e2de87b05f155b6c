/* The parser with the rewriter: policies, injection, diffs and pieces. */
#include "fuzz/fuzz.h"

#include "pipeline/module_index.h"
#include "rewrite/diff.h"
#include "support/rewrite.h"

#define JSON(...) #__VA_ARGS__

/* clang-format off */
static const char *const policies[] = {
    JSON({}),
    JSON({"target": "sm_90", "debug": false,
          "kernels": [{"match": "*", "maxnreg": 64, "minnctapersm": null, "explicitcluster": true,
                       "pragma": ["nounroll", "enable_smem_spilling"]}]}),
    JSON({"version": "lowest",
          "kernels": [{"match": "k*", "target": "sm_75"},
                      {"regex": ".", "when": "sm_70+", "reqntid": [8, 8], "maxntid": null,
                       "maxnreg": null, "allow": "loosened-bound"}]}),
    JSON({"max_version": "8.0", "inject": "tests/fuzz/injected.ptx",
          "kernels": [{"match": "*", "maxntid": 64, "if_absent": true}]}),
};
/* clang-format on */

static void check_diff(Scope *scope, const Setup *setup, Str input, bool changed)
{
    Edits edits = {.text.scope = scope};
    Job job = {setup, source_memory(scope, "in.ptx", input), "in.ptx", .edits = &edits};
    job_run(scope, &job);
    Spool diff = SPOOL(scope);
    diff_write(scope, job.source, &edits, &diff);
    require((spool_size(&diff) > 0) == changed, "there is a diff if there is a change");
}

static void check_piece(Scope *scope, const Setup *setup, Str input)
{
    Job job = {setup, source_memory(scope, "in.ptx", input), "in.ptx"};
    const ModuleIndex *index = index_module(scope, &job);
    if (!index->outcome.complete || !index->kernels.len)
        return;
    SymbolId *kept = marks_new(scope, index->outcome.names);
    mark_reached(scope, index->outcome.names, index->kernels.at[0].symbol, kept, 1);
    Submodule piece = index_submodule(scope, index, kept, NULL);
    job.submodule = &piece;
    Outcome outcome = job_run(scope, &job);
    require(outcome.complete && outcome.kernels > 0, "a piece parses, and has its kernel");
}

void fuzz_one(Scope *scope, Str input)
{
    Setup setup = {policy_of(scope, policies[input.len % COUNT(policies)])};
    if (setup.policy->inject.len)
        setup.injection =
            injection_load(scope, setup.policy->inject, findings_new(scope, &setup.policy->lint));
    Str text = input.len % 3 ? padded(scope, input) : input;
    Rewritten slow = rewrite_text(scope, setup, text, (Manner){.uncached = true});
    Rewritten fast =
        rewrite_text(scope, setup, text,
                     (Manner){.chunk = 16 + input.len % 200, .has_porter = input.len % 7 == 0});
    require(str_equal(slow.text, fast.text), "the cache gives the same text");
    require(str_equal(slow.findings, fast.findings), "the cache gives the same findings");
    require(slow.outcome.lowest_target.target == fast.outcome.lowest_target.target,
            "the cache gives the same lowest target");
    if (slow.outcome.findings->errors)
        return;
    Rewritten twice = rewrite_text(scope, setup, fast.text, (Manner){0});
    require(str_equal(twice.text, fast.text), "twice is once");
    check_diff(scope, &setup, text, fast.outcome.changed);
    check_piece(scope, &setup, text);
}
