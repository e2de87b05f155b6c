/* The hooks of the opcode table: rules that its notation cannot state. */
#ifndef ISA_HOOKS_H
#define ISA_HOOKS_H

#include "isa/matrix_hooks.h"

bool check_alloca(Check *check);
bool check_conversion(Check *check);
bool check_createpolicy(Check *check);
bool check_prefetch(Check *check);
bool check_store(Check *check);
bool check_load(Check *check);
bool check_move(Check *check);
bool check_video(Check *check);

#endif
