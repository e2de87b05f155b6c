/*
 * Which targets and PTX versions have an instruction form or a special register.
 *
 * A form is an opcode with its modifiers as written ("ld.global.nc.v4.f32"), or a special
 * register without its component ("%clusterid"). Where a gate hangs on an operand, traits follow,
 * each after a space, as in "mbarrier.arrive.shared.b64 @sink @count".
 */
#ifndef ISA_INSTRUCTION_H
#define ISA_INSTRUCTION_H

#include "isa/target.h"

/* What a form, or any other feature, asks of a module with a given target. */
typedef struct {
    bool known;         /* false: the table lacks the opcode, so more may be needed */
    bool on_target;     /* false: no version has it on this target */
    Version since;      /* the first version that has it on this target; 0: all */
    Version deprecated; /* ptxas warns from this version on; 0: never */
    Version removed;    /* ptxas refuses it from this version on; 0: never */
    const char *advice; /* for a deprecated or removed form, what to write instead; or NULL */
    const char *lacks;  /* if what is wrong with it is an omission: "a rounding modifier" */
} Need;

Need instruction_need(Str text, const Target *target);
/* What the laxest release of ptxas asks. */
Need instruction_least_need(Str text, const Target *target);

/*
 * Whether `form` fits `pattern`: words that must all hold, separated by spaces. The first word
 * names the opcode, the others a modifier, in any position. "a|b" is either, "!a" is "not a",
 * "a.b" is a somewhere before b, and a trailing "*" stands for any ending, as in
 * "ld|st volatile shared* !f64".
 */
bool instruction_matches(const char *pattern, Str form);

#endif
