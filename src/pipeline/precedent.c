#include "pipeline/precedent.h"

enum { PRECEDENTS_MAX = 64, RULES_MAX = 8, DIRECTIVES_MAX = 4 };

bool precedent_key(const Function *input, const Wanted *matched, Digest *key)
{
    uint64_t words[1 + RULES_MAX + DIRECTIVES_MAX * 2], *word = words;
    if (matched->untried || matched->rules.len > RULES_MAX ||
        input->directives.len > DIRECTIVES_MAX)
        return false;
    *word++ = matched->rules.len;
    EACH (const size_t, rule, matched->rules)
        *word++ = *rule;
    EACH (const Directive, directive, input->directives) {
        const Setting *setting = &directive->setting;
        *word++ = (uint64_t)setting->value[0] << 32 | setting->keyword << 8 | setting->count;
        *word++ = (uint64_t)setting->value[2] << 32 | setting->value[1];
    }
    size_t count = (size_t)(word - words);
    *key = count <= 2 ? digest_of_numbers(words[0], word[-1])
                      : digest_of((Str){(const char *)words, count * sizeof *word});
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
    wanted->rules.at =
        copy_of(scope, wanted->rules.at, wanted->rules.len * sizeof *wanted->rules.at);
    Precedent precedent = {{wanted, copy_of(scope, decision.before, sizeof(Tuning)),
                            copy_of(scope, decision.after, sizeof(Tuning))},
                           {copy_str(scope, buf_str(&edit->lines)), edit->lines.len}};
    for (size_t i = input->directives.len; i < edit->header.directives.len; i++)
        PUSH(scope, precedent.added) = edit->header.directives.at[i];
    *(Precedent *)map_add(&precedents->known, key, NULL) = precedent;
}
