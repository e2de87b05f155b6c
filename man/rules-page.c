/* Prints ptxpost-rules(7). */
#include "diag/rule.h"

#include <stdio.h>

enum { WIDTH = 76 };

static void put_escaped(Str text)
{
    if (str_starts(text, ".") || str_starts(text, "'"))
        fputs("\\&", stdout);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '\\')
            fputs("\\e", stdout);
        else if (c == '-')
            fputs("\\-", stdout);
        else
            putchar(c);
    }
    putchar('\n');
}

/* A new line for each sentence, and for what would be too long. */
static void put_text(const char *text)
{
    for (Str rest = str_of(text); rest.len; rest = str_trim(rest)) {
        size_t len = 0;
        for (size_t i = 1;
             i <= rest.len && (i <= WIDTH - count_byte(str_first(rest, i), '-') || !len); i++) {
            len = i == rest.len || rest.ptr[i] == ' ' ? i : len;
            if (len == i && rest.ptr[i - 1] == '.')
                break;
        }
        put_escaped(str_first(rest, len));
        rest = str_after(rest, len);
    }
}

static void put_rule(const RuleInfo *rule)
{
    fputs(".SS ", stdout);
    put_escaped(str_of(rule->name));
    char text[512];
    snprintf(text, sizeof text, "%s.", rule->summary);
    put_text(text);
    put_text(rule->meaning);
    puts(".PP\n.RS\n.nf");
    for (Str rest = str_of(rule->example); rest.len;)
        put_escaped(str_cut(&rest, '\n'));
    puts(".fi\n.RE\n.PP");
    snprintf(text, sizeof text, "Fix: %s.", rule->fix);
    put_text(text);
}

int main(void)
{
    static const char *const sections[] = {[LEVEL_FIXED] = "ALWAYS ERRORS",
                                           [LEVEL_ERROR] = "ERRORS BY DEFAULT",
                                           [LEVEL_WARNING] = "WARNINGS BY DEFAULT",
                                           [LEVEL_OFF] = "OFF BY DEFAULT"};
    puts(".\\\" Made from include/diag/rules.def by 'make man'.\n"
         ".TH PTXPOST\\-RULES 7 2027-01-02 \"ptxpost " VERSION "\"\n"
         ".SH NAME\nptxpost\\-rules \\- what each finding of ptxpost means\n.SH DESCRIPTION");
    put_text("Each finding ends in the name of one of these rules. A policy sets a rule's level "
             "with \"lint\", and "
             "silences it for some kernels with \"allow\", except for the rules that are always "
             "errors.");
    for (Level level = LEVEL_FIXED; level >= LEVEL_OFF; level--) {
        printf(".SH %s\n", sections[level]);
        for (const RuleInfo *rule = rules; rule < rules + RULE_COUNT; rule++)
            if (rule->level == level)
                put_rule(rule);
    }
    puts(".SH SEE ALSO\n.BR ptxpost (1),\n.BR ptxpost\\-policy (5)");
    return fflush(stdout) != 0;
}
