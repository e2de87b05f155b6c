/* The special registers, such as %tid. */
#ifndef ISA_SPECIAL_H
#define ISA_SPECIAL_H

#include "isa/var_decl.h"

/* `name` has its "%" and no component. NULL if there is no such register. */
const VarDecl *special_register(Str name);
/* Offers the name of each. */
void special_register_offer(Nearest *nearest);

#endif
