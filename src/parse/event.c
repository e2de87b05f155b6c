#include "parse/event.h"

Tuning function_tuning(const Function *function)
{
    Tuning tuning = {0};
    EACH (const Directive, directive, function->directives)
        if (directive->setting.keyword != KW_PRAGMA)
            tuning.of[directive->setting.keyword] = directive->setting;
    return tuning;
}

bool function_has_pragma(const Function *function, const Window *in, const char *text)
{
    EACH (const Directive, directive, function->directives)
        if (directive->setting.keyword == KW_PRAGMA &&
            str_is(window_text(in, directive->text), text))
            return true;
    return false;
}
