/* Name matching. The input is a pattern, a line end and a symbol. */
#include "fuzz/fuzz.h"

#include "policy/pattern_index.h"

static void check_quoting(Scope *scope, KernelName *name, NameForm form)
{
    Buf text = {.scope = scope}, quoted = {.scope = scope};
    if (!demangle(&text, name->symbol, form) || !str_trim(buf_str(&text)).len ||
        memchr(text.ptr, '\0', text.len))
        return;
    glob_quote(&quoted, buf_str(&text));
    Glob glob = glob_compile(scope, buf_text(&quoted));
    glob.clue.len = 0; /* it holds only for kernels, and is checked on its own */
    require(glob.exact && glob_matches(&glob, name), "a quoted name matches its kernel");
}

static void check_index(PatternIndex *index, KernelName *name)
{
    PatternRefs found = {0};
    pattern_index_finish(index);
    pattern_index_find(index, name, &found);
    require(found.len > 0, "the index finds a pattern that matches");
}

void fuzz_one(Scope *scope, Str input)
{
    const char *pattern = copy_str(scope, str_cut(&input, '\n')), *error;
    KernelName *name = name_new(scope);
    name_set(name, copy_str(scope, str_cut(&input, ' ')));
    Glob glob = glob_compile(scope, pattern);
    bool matches = glob_matches(&glob, name);
    Glob blind = glob;
    blind.clue.len = 0;
    /* A kernel returns void; the demangler has words of its own for other types, and for what is no
     * function. */
    Buf signature = {.scope = scope};
    if (demangle(&signature, name->symbol, NAME_SIGNATURE) &&
        str_starts(buf_str(&signature), "void "))
        require(matches == glob_matches(&blind, name), "a clue rules out no match");
    PatternIndex *index = pattern_index_new(scope);
    if (matches && pattern_index_add_glob(index, &glob, (PatternRef){0}))
        check_index(index, name);
    path_matches(pattern, name->symbol);
    for (NameForm form = 0; form < NAME_FORM_COUNT; form++)
        check_quoting(scope, name, form);
    const Regex *regex = regex_compile(scope, pattern, &error);
    index = pattern_index_new(scope);
    if (regex && pattern_index_add_regex(index, pattern, (PatternRef){0}) &&
        regex_matches(regex, name, "kernels[0]"))
        check_index(index, name);
}
