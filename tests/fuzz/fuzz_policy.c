/* The policy loader, and what it loads put to use. */
#include "fuzz/fuzz.h"

#include "support/rewrite.h"

void fuzz_one(Scope *scope, Str input)
{
    static const char module[] = ".version 7.8\n.target sm_90\n.entry k() .maxnreg 32 { ret; "
                                 "}\n.entry _ZN1a1bIfEEvv() { ret; }\n";
    Policy *policy = policy_parse(scope, "policy.json", input);
    policy_finish(policy);
    Rewritten once = rewrite_text(scope, (Setup){policy}, STR(module), (Manner){0});
    usage_report(&once.outcome.usage, once.outcome.findings);
    if (once.text.len)
        require(
            rewrite_text(scope, (Setup){policy_of(scope, "{}")}, once.text, (Manner){0}).text.len >
                0,
            "the result is valid");
}
