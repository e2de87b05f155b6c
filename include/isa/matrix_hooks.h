/* The hooks of the matrix, texture and tensor opcodes. */
#ifndef ISA_MATRIX_HOOKS_H
#define ISA_MATRIX_HOOKS_H

#include "isa/signature.h"

#endif
