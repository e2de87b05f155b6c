/* NVIDIA driver versions, and the CUDA releases and PTX versions that each one loads. */
#ifndef ISA_DRIVER_H
#define ISA_DRIVER_H

#include "base/scope.h"
#include "isa/version.h"

/* 535.104.05 is {535, 104}. Zeroed is "none". */
typedef struct {
    unsigned branch;
    unsigned update; /* 0: not stated, and so any driver of the branch */
} Driver;

/*
 * Reads "535", "r535", "535.104.05", or "cuda-12.2" for the driver that came with that release.
 * A release newer than the table counts as the table's last. Gives none for anything else.
 */
Driver driver_parse(Str text);
/* "535" or "550.54". */
const char *driver_text(Scope *scope, Driver driver);
/* Whether `have` is at least as new as `need`. */
bool driver_meets(Driver have, Driver need);

/* The newest CUDA release and PTX version that `driver` supports; NULL if it predates them all. */
const Release *driver_release(Driver driver);
/* The oldest driver that compiles PTX `version`; past the table, one above the table's last. */
Driver driver_for_ptx(Version version);
/* The oldest driver that loads machine code built by CUDA `major`.`minor`. */
Driver driver_for_machine_code(unsigned major, unsigned minor);

#endif
