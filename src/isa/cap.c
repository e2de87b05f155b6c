#include "isa/cap.h"

const Setting *tuning_bound(const Tuning *tuning)
{
    const Setting *bound = &tuning->of[tuning->of[KW_REQNTID].keyword ? KW_REQNTID : KW_MAXNTID];
    return bound->keyword ? bound : NULL;
}

uint32_t tuning_value(const Tuning *tuning, Keyword keyword)
{
    return tuning->of[keyword].keyword ? tuning->of[keyword].value[0] : 0;
}

/* The most registers per thread with which `warps` fit in a file of `registers`. */
static unsigned share(unsigned registers, unsigned warps)
{
    unsigned each = registers / WARP_SIZE / SCHEDULERS / divide_up(warps, SCHEDULERS);
    return least(REGISTERS_MAX, each / REGISTER_GRANULE * REGISTER_GRANULE);
}

unsigned cap_for_blocks(const Chip *chip, unsigned threads, unsigned blocks)
{
    unsigned warps = divide_up(threads, WARP_SIZE);
    return least(share(SM_REGISTERS, warps * blocks), share(chip->block_registers, warps));
}

Cap cap_of(const Tuning *tuning, const Chip *chip)
{
    Cap cap = {.implied = REGISTERS_MAX};
    const Setting *bound = tuning_bound(tuning);
    uint64_t product = bound ? setting_product(bound) : 0;
    cap.bound_honoured = product > 0 && product <= chip->threads;
    if (cap.bound_honoured) {
        unsigned threads = round_up((unsigned)product, WARP_SIZE);
        unsigned blocks = tuning_value(tuning, KW_MINNCTAPERSM);
        cap.blocks_max = least(chip->blocks, chip->threads / threads);
        cap.blocks_honoured = blocks > 0 && blocks <= cap.blocks_max;
        cap.implied = cap_for_blocks(chip, threads, cap.blocks_honoured ? blocks : 1);
    }
    unsigned asked = least(tuning_value(tuning, KW_MAXNREG), REGISTERS_MAX);
    if (asked && asked < chip->min_registers)
        asked = chip->min_registers;
    if (!asked)
        cap.registers = cap.implied;
    else if (cap.blocks_honoured)
        cap.registers = least(asked, cap.implied);
    else /* .maxnreg outvotes a thread bound alone, even where the block then does not fit */
        cap.registers = asked;
    return cap;
}
