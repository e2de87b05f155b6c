/* What is not an instruction and yet needs a version or a target: syntax, options, pragmas. */
#ifndef ISA_FEATURE_H
#define ISA_FEATURE_H

#include "isa/instruction.h"

/* A zero is "no limit". */
typedef struct {
    const char *name;
    Version since;
    unsigned sm;
    Version deprecated, removed;
    const char *advice;
} Feature;

Need feature_need(const Feature *feature, const Target *target);

static inline bool feature_is_gated(const Feature *feature)
{
    return feature->since || feature->sm || feature->removed;
}

/* clang-format off */
#define SYNTAXES(X) \
    X(ENTRY_PARAMS,      "a kernel parameter list", 14) \
    X(ENTRY_PROTOTYPE,   "a kernel declaration", 30) \
    X(PARAMS_OVER_256,   "a kernel with more than 256 bytes of parameters", 15) \
    X(PARAMS_OVER_4352,  "a kernel with more than 4352 bytes of parameters", 81, 70) \
    X(FUNC_PARAM_SPACE,  "a function parameter in .param space", 20, 20) \
    X(UNSIZED_PARAM,     "an unsized array parameter", 51, 30) \
    X(KERNEL_ADDRESS,    "taking a kernel's address", 31, 35) \
    X(INITIAL_ADDRESS,   "an address in an initialiser", 21) \
    X(INITIAL_FUNCTION,  "a function in an initialiser", 21, 20) \
    X(INITIAL_GENERIC,   "generic() in an initialiser", 31) \
    X(INITIAL_MASK,      "a byte mask in an initialiser", 71) \
    X(INITIAL_MASK_INT,  "a byte mask of an integer in an initialiser", 72) \
    X(MODULE_LOCAL,      "a .local or .reg variable at module scope", 0, 0, 10, 30, \
                         "declare it inside the function that uses it") \
    X(CONST_BANK,        "an explicit constant bank", 0, 0, 0, 22, "write .const without a bank") \
    X(FILE_TIMESTAMP,    "a timestamp in .file", 32) \
    X(INLINED_AT,        "inlined_at in .loc", 70) \
    X(DWARF_LINE,        "@@DWARF", 0, 0, 0, 20, "write the debug information as a .section") \
    X(SECTION_OFFSET,    "label+offset in a .section", 32) \
    X(SECTION_LABEL,     "a label inside a .section", 70) \
    X(SECTION_MINUS,     "a negative number or a label difference in a .section", 75)

#define OPTIONS(X) \
    X(TEXMODE_UNIFIED,     "texmode_unified") \
    X(TEXMODE_INDEPENDENT, "texmode_independent", 15) \
    X(DEBUG,               "debug", 30) \
    X(MAP_F64_TO_F32,      "map_f64_to_f32")
/* clang-format on */

#define X(id, ...) SYNTAX_##id,
typedef enum { SYNTAXES(X) SYNTAX_COUNT } Syntax;
#undef X

/* Of `.target`. */
#define X(id, ...) OPTION_##id,
typedef enum { OPTIONS(X) OPTION_COUNT } Option;
#undef X

extern const Feature syntaxes[SYNTAX_COUNT];
extern const Feature target_options[OPTION_COUNT];

/* Whether `.target` may name both. */
bool option_fits(Option option, const Target *target);

/* Places, as bits. */
typedef enum {
    IN_MODULE = 1,
    IN_ENTRY_HEADER = 2,
    IN_ENTRY_BODY = 4,
    IN_FUNC_HEADER = 8,
    IN_FUNC_BODY = 16,
    IN_PROTOTYPE = 32,
} Where;

typedef struct {
    Feature feature;
    unsigned where;
    bool has_argument;  /* it follows the name, inside the string */
    bool internal;      /* undocumented: accepted in a module, but not offered to policies */
    bool ignored;       /* ptxas checks its version, and then warns as if it were unknown */
    bool static_shared; /* not with dynamic shared memory, nor with the `debug` option */
} Pragma;

/* `text` is the string without its quotes. Returns NULL for one that ptxas does not know. */
const Pragma *pragma_find(Str text);
const char *pragma_nearest(Str text);

#endif
