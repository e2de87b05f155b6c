#include "isa/occupancy.h"

#include <limits.h>

enum { OLD_BLOCK_SHARED = 48 * KIB };

const char *const limit_names[LIMIT_COUNT] = {"threads", "blocks", "registers", "shared memory",
                                              "barriers"};

static unsigned blocks_by_registers(const Target *arch, unsigned warps, unsigned registers)
{
    unsigned per_warp = round_up(registers, REGISTER_GRANULE) * WARP_SIZE;
    if (per_warp * round_up(warps, SCHEDULERS) > arch->chip.block_registers)
        return 0;
    unsigned schedulers = arch->sm == 60 ? 2 : SCHEDULERS;
    return per_warp ? SM_REGISTERS / schedulers / per_warp * schedulers / warps : UINT_MAX;
}

/* From sm_80 on, the system takes 1 KiB in each block; before sm_70, a block has 48 KiB. */
static unsigned blocks_by_shared(const Target *arch, unsigned bytes)
{
    unsigned total = arch->chip.shared_kib * KIB;
    if (bytes > (arch->sm < 70 ? OLD_BLOCK_SHARED : total))
        return 0;
    unsigned taken = arch->sm < 80 ? round_up(bytes, 256) : round_up(bytes + KIB, 128);
    return taken ? total / taken : UINT_MAX;
}

Occupancy occupancy_of(const Target *arch, Demand demand)
{
    const Chip *chip = &arch->chip;
    if (!demand.threads || demand.threads > BLOCK_THREADS_MAX)
        return (Occupancy){.limit = LIMIT_THREADS};
    unsigned warps = divide_up(demand.threads, WARP_SIZE), warps_max = chip->threads / WARP_SIZE;
    const unsigned blocks[LIMIT_COUNT] = {
        [LIMIT_THREADS] = warps_max / warps,
        [LIMIT_BLOCKS] = chip->blocks,
        [LIMIT_REGISTERS] =
            blocks_by_registers(arch, warps, least(demand.registers, 2 * REGISTERS_MAX)),
        [LIMIT_SHARED] = blocks_by_shared(arch, demand.shared),
        [LIMIT_BARRIERS] =
            chip->barriers && demand.barriers ? chip->barriers / demand.barriers : UINT_MAX,
    };
    Limit limit = 0;
    for (Limit other = 0; other < LIMIT_COUNT; other++)
        limit = blocks[other] < blocks[limit] ? other : limit;
    return (Occupancy){blocks[limit], (double)(blocks[limit] * warps) / warps_max, limit};
}

unsigned best_block(const Target *arch, Demand demand)
{
    unsigned best = 0;
    double highest = 0;
    for (unsigned threads = BLOCK_THREADS_MAX; threads && highest < 1; threads -= WARP_SIZE) {
        demand.threads = threads;
        double fraction = occupancy_of(arch, demand).fraction;
        if (fraction > highest) {
            highest = fraction;
            best = threads;
        }
    }
    return best;
}
