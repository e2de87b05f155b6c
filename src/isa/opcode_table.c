#include "isa/opcode_table.h"

#include "isa/hooks.h"

/* C asks compilers for 4,095 characters in a string; the rows of a few opcodes are longer. */
#pragma GCC diagnostic ignored "-Woverlength-strings"

/* clang-format off */
#define OPCODE(name, ...)               HOOKED(name, NULL, __VA_ARGS__)
#define HOOKED(name, hook, ...)         LISTED(name, hook, __VA_ARGS__, {GATE_END})
#define LISTED(name, hook, rows, ...)   {name, rows, (const Gate[]){__VA_ARGS__}, hook},
#define ROWS(...)                       QUOTE(__VA_ARGS__)
#define QUOTE(...)                      #__VA_ARGS__
#define NEVER(pattern)                  {GATE_NEVER, 0, pattern}
#define IGNORES(words)                  {GATE_IGNORES, 0, words}
#define NEEDS(pattern, v, on)           {GATE_NEEDS, v, pattern, on}
#define NOW_NEEDS(pattern, v, on)       {GATE_NEEDS, v, pattern, on, .recent = true}
#define LATER(pattern, v, on)           {GATE_LATER, v, pattern, on}
#define WARNS(pattern, v, on, ...)      {GATE_DEPRECATED, v, pattern, on, __VA_ARGS__}
#define GONE(pattern, v, on, ...)       {GATE_REMOVED, v, pattern, on, __VA_ARGS__}
/* clang-format on */

const Opcode opcodes[] = {
#include "opcodes/all.def"
};
const size_t opcode_count = COUNT(opcodes);

const char accident_rows[] =
#include "opcodes/accidents.def"
    ;

const Opcode *opcode_find(Str name)
{
    char padded[sizeof opcodes->name] = "";
    if (name.len == 0 || name.len >= sizeof padded || name.ptr[name.len - 1] == '\0')
        return NULL;
    memcpy(padded, name.ptr, name.len);
    for (const Opcode *opcode = opcodes; opcode < opcodes + COUNT(opcodes); opcode++)
        if (memcmp(opcode->name, padded, sizeof padded) == 0)
            return opcode;
    return NULL;
}
