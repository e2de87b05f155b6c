/* ptxpost explain: what a rule, or a message from CUDA, means. */
#include "cmd/run.h"
#include "cmd/symptoms.h"

enum { WIDTH = 78 };

static void print_paragraph(const char *lead, const char *text)
{
    size_t column = (size_t)printf("%s", lead);
    for (Str rest = str_of(text); rest.len;) {
        Str word = str_cut(&rest, ' ');
        if (column + 1 + word.len > WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += (size_t)printf("%s%.*s", column ? " " : "", STR_ARG(word));
    }
    putchar('\n');
}

/* What it means, some indented lines under a heading, and the fix. */
static void print_entry(const char *meaning, const char *heading, const char *lines,
                        const char *fix)
{
    print_paragraph("", meaning);
    printf("\n%s\n", heading);
    for (Str rest = str_of(lines); rest.len;) {
        Str line = str_cut(&rest, '\n');
        printf("    %.*s\n", STR_ARG(line));
    }
    putchar('\n');
    print_paragraph("Fix:", fix);
}

static void print_rule(const RuleInfo *rule)
{
    static const char *const standing[] = {[LEVEL_OFF] = "off by default",
                                           [LEVEL_WARNING] = "a warning by default",
                                           [LEVEL_ERROR] = "an error by default",
                                           [LEVEL_FIXED] = "always an error"};
    printf("%s: %s (%s)\n\n", rule->name, rule->summary, standing[rule->level]);
    print_entry(rule->meaning, "Example:", rule->example, rule->fix);
    if (rule->level != LEVEL_FIXED)
        printf("\nTo change its level:     \"lint\": {\"%s\": \"%s\"}\nTo silence it in a rule: "
               "\"allow\": [\"%s\"]\n",
               rule->name, rule->level == LEVEL_OFF ? "warning" : "off", rule->name);
}

static void print_symptom(const Symptom *symptom)
{
    printf("%s", symptom->message);
    if (symptom->code)
        printf(" (CUDA error %u)", symptom->code);
    puts("\n");
    print_entry(symptom->cause,
                "To find the cause, with your own names and numbers:", symptom->commands,
                symptom->fix);
}

static void list_rules(void)
{
    int width = 0;
    for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++)
        if ((int)strlen(rule->name) > width)
            width = (int)strlen(rule->name);
    for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++)
        printf("%-*s  %-8s %s\n", width, rule->name, level_name(rule->level), rule->summary);
}

/* A message typed without quotes comes as several operands. */
static const char *join(Scope *scope, Strings words)
{
    Buf text = {.scope = scope};
    EACH (const char *, word, words)
        buf_printf(&text, "%s%s", text.len ? " " : "", *word);
    return buf_text(&text);
}

/* A finding ends in its rule's name in brackets, and may have been pasted whole. */
static const char *rule_name_in(Scope *scope, const char *text)
{
    const char *bracket = strrchr(text, '['), *name = bracket ? bracket + 1 : text;
    return copy_str(scope, str_trim((Str){name, strcspn(name, "]")}));
}

static int run_explain(Scope *scope, const Options *options)
{
    if (!options->operands.len) {
        list_rules();
        return EXIT_CLEAN;
    }
    const char *text = join(scope, options->operands), *name = rule_name_in(scope, text);
    Rule rule = rule_find(name);
    const Symptom *symptom = symptom_find(scope, str_of(text));
    if (rule != RULE_COUNT)
        print_rule(&rules[rule]);
    else if (symptom)
        print_symptom(symptom);
    else if (rule_nearest(name))
        fail("unknown rule '%.60s'; did you mean %s?", name, rule_nearest(name));
    else if (strchr(text, ' '))
        fail("explain takes one rule, or a message from CUDA such as \"no kernel image is "
             "available\"; it does not know '%.60s'",
             text);
    else
        fail("unknown rule '%.60s'; 'ptxpost explain' lists them", name);
    return EXIT_CLEAN;
}

const Command explain_command = {
    .name = "explain",
    .run = run_explain,
    .operands = "[RULE | MESSAGE]",
    .summary = "List the rules, or say what a rule or a CUDA error message means.",
    .example = "ptxpost explain 'no kernel image is available'"};
