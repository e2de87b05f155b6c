#include "pipeline/precedent.h"

enum { PRECEDENTS_MAX = 64, RULES_MAX = 8, DIRECTIVES_MAX = 4 };

bool precedent_key(const Function *input, const Wanted *matched, Digest *key)
{
    uint32_t words[1 + RULES_MAX + DIRECTIVES_MAX * (1 + OPERANDS_MAX)], *word = words;
    if (matched->untried || matched->rules.len > RULES_MAX || input->directives.len > DIRECTIVES_MAX)
        return false;
    *word++ = (uint32_t)matched->rules.len;
    EACH (const size_t, rule, matched->rules)
        *word++ = (uint32_t)*rule;
    EACH (const Directive, directive, input->directives) {
        const Setting *setting = &directive->setting;
        *word++ = setting->keyword << 8 | setting->count;
        for (size_t i = 0; i < setting->count; i++)
            *word++ = setting->value[i];
    }
    *key = digest_of((Str){(const char *)words, (size_t)(word - words) * sizeof *word});
    return true;
}

static void *copy_of(Scope *scope, const void *bytes, size_t size)
{
    return copy_str(scope, (Str){bytes, size});
}

void precedent_keep(Precedents *precedents, Digest key, const Function *input, Decision decision,
                    const KernelEdit *edit)
{
    if (precedents->made == PRECEDENTS_MAX)
        return;
    precedents->made++;
    Scope *scope = precedents->known.scope;
    Wanted *wanted = copy_of(scope, decision.wanted, sizeof *wanted);
    wanted->rules.at = copy_of(scope, wanted->rules.at, wanted->rules.len * sizeof *wanted->rules.at);
    Precedent precedent = {{wanted, copy_of(scope, decision.before, sizeof(Tuning)),
                            copy_of(scope, decision.after, sizeof(Tuning))},
                           {copy_str(scope, buf_str(&edit->lines)), edit->lines.len}};
    for (size_t i = input->directives.len; i < edit->header.directives.len; i++)
        PUSH(scope, precedent.added) = edit->header.directives.at[i];
    *(Precedent *)map_add(&precedents->known, key, NULL) = precedent;
}
