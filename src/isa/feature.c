#include "isa/feature.h"

#define X(id, ...) {.name = __VA_ARGS__},
const Feature syntaxes[SYNTAX_COUNT] = {SYNTAXES(X)};
const Feature target_options[OPTION_COUNT] = {OPTIONS(X)};
#undef X

#define INTERNAL .has_argument = true, .internal = true

enum { IN_BODY = IN_ENTRY_BODY | IN_FUNC_BODY };

/* clang-format off */
static const Pragma pragmas[] = {
    {{.name = "nounroll"},                     .where = IN_MODULE | IN_ENTRY_HEADER | IN_BODY},
    {{.name = "used_bytes_mask", 83, 50},      .where = IN_BODY, .has_argument = true},
    {{.name = "enable_smem_spilling", 87, 75}, .where = IN_ENTRY_BODY, .static_shared = true},
    {{.name = "frequency", 90},                .where = IN_BODY, .has_argument = true},
    {{.name = "mma_throughput", 93},           .where = IN_ENTRY_BODY},
    {{.name = "abi_param_reg"},                .where = IN_MODULE | IN_ENTRY_HEADER | IN_FUNC_BODY, INTERNAL},
    {{.name = "retaddr_reg"},                  .where = IN_MODULE | IN_ENTRY_HEADER | IN_FUNC_BODY, INTERNAL},
    {{.name = "call_abi_param_reg"},           .where = IN_BODY, INTERNAL},
    {{.name = "call_retaddr_reg"},             .where = IN_BODY, INTERNAL},
    {{.name = "local_maxnreg"},                .where = IN_BODY, INTERNAL},
    {{.name = "set knob", 71},                 .where = IN_BODY, INTERNAL, .ignored = true},
    {{.name = "reset knob", 71},               .where = IN_BODY, INTERNAL, .ignored = true},
    {{.name = "global knob", 71},              .where = IN_BODY, INTERNAL, .ignored = true},
};
/* clang-format on */

Need feature_need(const Feature *feature, const Target *target)
{
    return (Need){.known = true,
                  .on_target = target->sm >= feature->sm,
                  .since = feature->since,
                  .deprecated = feature->deprecated,
                  .removed = feature->removed,
                  .advice = feature->advice};
}

bool option_fits(Option option, const Target *target)
{
    return option != OPTION_MAP_F64_TO_F32 || target->sm < 13;
}

const Pragma *pragma_find(Str text)
{
    for (const Pragma *pragma = pragmas; pragma < pragmas + COUNT(pragmas); pragma++) {
        size_t len = strlen(pragma->feature.name);
        if (str_starts(text, pragma->feature.name) &&
            (text.len == len || (pragma->has_argument && text.ptr[len] == ' ')))
            return pragma;
    }
    return NULL;
}

const char *pragma_nearest(Str text)
{
    Nearest nearest = {.word = text};
    for (size_t i = 0; i < COUNT(pragmas); i++)
        if (!pragmas[i].internal)
            nearest_offer(&nearest, pragmas[i].feature.name);
    return nearest.best;
}
