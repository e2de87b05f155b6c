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
    const ModuleIndex *survey = index_module(scope, &job);
    if (!survey->outcome.complete || !survey->kernels.len)
        return;
    NodeId *kept = index_marks(scope, survey);
    graph_reach(scope, survey->graph, survey->kernels.at[0].node, kept, 1);
    Submodule piece = index_submodule(scope, survey, kept, NULL);
    job.piece = &piece;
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
    Rewritten slow = rewrite_text(scope, setup, text, (Manner){.thorough = true});
    Rewritten fast = rewrite_text(scope, setup, text, (Manner){.chunk = 16 + input.len % 200});
    if (slow.outcome.findings->errors)
        return; /* in operands, guards and labels, the fast path lets more pass */
    require(str_equal(slow.text, fast.text), "the fast path gives the same text");
    require(str_equal(slow.findings, fast.findings), "the fast path gives the same findings");
    Rewritten twice = rewrite_text(scope, setup, fast.text, (Manner){0});
    require(str_equal(twice.text, fast.text), "twice is once");
    check_diff(scope, &setup, text, fast.outcome.changed);
    check_piece(scope, &setup, text);
}
