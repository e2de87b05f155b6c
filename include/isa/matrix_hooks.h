/* The hooks of the matrix, texture and tensor opcodes. */
#ifndef ISA_MATRIX_HOOKS_H
#define ISA_MATRIX_HOOKS_H

#include "isa/signature.h"

/* For ldmatrix and stmatrix. */
bool check_generic_address(Check *check);
bool check_tensormap(Check *check);
bool check_reduction(Check *check);
bool check_multimem(Check *check);
bool check_mma(Check *check);
bool check_wmma(Check *check);
bool check_wgmma(Check *check);
bool check_tcgen05(Check *check);
bool check_spcompress(Check *check);
bool check_spdecompress(Check *check);
/* For cp and fabric. */
bool check_copy(Check *check);
/* For tex and tld4. */
bool check_texture(Check *check);

#endif
