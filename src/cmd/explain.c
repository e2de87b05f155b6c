#include "cmd/run.h"

enum { WIDTH = 78 };

static void print_paragraph(const char *lead, const char *text)
{
    size_t column = (size_t)printf("%s", lead);
    for (Str rest = str_of(text); rest.len;) {
        Str word = str_cut(&rest, ' ');
        bool wraps = column + 1 + word.len > WIDTH;
        column = (wraps ? 0 : column + (column > 0)) + word.len;
        printf("%s%.*s", wraps ? "\n" : column > word.len ? " " : "", STR_ARG(word));
    }
    putchar('\n');
}

static const char *standing(const RuleInfo *rule)
{
    return rule->level == LEVEL_FIXED     ? "always an error"
           : rule->level == LEVEL_ERROR   ? "an error by default"
           : rule->level == LEVEL_WARNING ? "a warning by default"
                                          : "off by default";
}

static void print_rule(const RuleInfo *rule)
{
    printf("%s: %s (%s)\n\n", rule->name, rule->summary, standing(rule));
    print_paragraph("", rule->meaning);
    puts("\nExample:");
    for (Str rest = str_of(rule->example); rest.len;) {
        Str line = str_cut(&rest, '\n');
        printf("    %.*s\n", STR_ARG(line));
    }
    putchar('\n');
    print_paragraph("Fix:", rule->fix);
    if (rule->level != LEVEL_FIXED)
        printf("\nTo change its level:     \"lint\": {\"%s\": \"%s\"}\nTo silence it in a rule: "
               "\"allow\": [\"%s\"]\n",
               rule->name, rule->level == LEVEL_OFF ? "warning" : "off", rule->name);
}

static int run_explain(Scope *scope, const Options *options)
{
    if (options->operands.len > 1)
        usage_error(scope, options->command, "explain takes one rule");
    if (!options->operands.len) {
        for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++)
            printf("%-23s %-8s %s\n", rule->name, level_name(rule->level), rule->summary);
        return EXIT_CLEAN;
    }
    /* It may have been copied from a finding, brackets and all. */
    const char *typed = options->operands.at[0] + strspn(options->operands.at[0], "[");
    const char *name = copy_str(scope, (Str){typed, strcspn(typed, "]")});
    Rule rule = rule_find(name);
    if (rule == RULE_COUNT && rule_nearest(name))
        fail("unknown rule '%.60s'; did you mean %s?", name, rule_nearest(name));
    if (rule == RULE_COUNT)
        fail("unknown rule '%.60s'; 'ptxpost explain' lists them", name);
    print_rule(&rules[rule]);
    return EXIT_CLEAN;
}

const Command explain_command = {"explain",
                                 run_explain,
                                 "[RULE]",
                                 "List the rules, or say what one means and how to fix it.",
                                 0,
                                 0,
                                 "ptxpost explain loosened-bound"};
