/* The static shared memory of a cubin's functions. */
#ifndef BINARY_SHARED_MEMORY_H
#define BINARY_SHARED_MEMORY_H

#include "binary/elf.h"

/*
 * The bytes that the function in each section has, by section, as ptxas -v counts them; UNKNOWN
 * where a device link has yet to lay them out. The array belongs to the file's scope.
 */
const unsigned *shared_memory_by_section(const ElfSymbols *symbols, unsigned sm);

#endif
