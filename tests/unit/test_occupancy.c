/* The occupancy model, against worked cases and against the toolkit's own calculator. */
#include "support/support.h"

#include "isa/occupancy.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAS_CALCULATOR
#endif

TEST(the_tightest_limit_is_named)
{
    static const struct {
        const char *arch;
        Demand demand;
        Occupancy wanted;
    } cases[] = {
        {"sm_80", {256, 32}, {8, 1, LIMIT_THREADS}},
        {"sm_80", {256, 33}, {6, 0.75, LIMIT_REGISTERS}},
        {"sm_80", {32, 16}, {32, 0.5, LIMIT_BLOCKS}},
        {"sm_80", {512, 162}, {0, 0, LIMIT_REGISTERS}},
        {"sm_80", {1025, 16}, {0, 0, LIMIT_THREADS}},
        {"sm_86", {384, 16, 50176}, {2, 0.5, LIMIT_SHARED}},
        {"sm_86", {384, 16, 50177}, {1, 0.25, LIMIT_SHARED}},
        {"sm_90a", {128, 16, 0, 16}, {4, 0.25, LIMIT_BARRIERS}},
    };
    (void)scope;
    for (size_t i = 0; i < COUNT(cases); i++) {
        Occupancy got = occupancy_of(target_find(str_of(cases[i].arch)), cases[i].demand);
        assert_int_equal(got.blocks, cases[i].wanted.blocks);
        assert_int_equal(got.limit, cases[i].wanted.limit);
        assert_true(got.fraction == cases[i].wanted.fraction);
    }
}

TEST(no_block_size_beats_the_best)
{
    (void)scope;
    for (const Target *arch = targets; arch < targets + target_count; arch++)
        for (unsigned registers = 1; registers <= REGISTERS_MAX; registers += 7) {
            unsigned best = best_block(arch, (Demand){.registers = registers});
            double highest = occupancy_of(arch, (Demand){best, registers}).fraction;
            for (unsigned threads = 16; threads <= BLOCK_THREADS_MAX; threads += 16) {
                double fraction = occupancy_of(arch, (Demand){threads, registers}).fraction;
                assert_true(threads > best ? fraction < highest : fraction <= highest);
            }
        }
    assert_int_equal(best_block(target_find(STR("sm_86")), (Demand){.registers = 12}), 768);
}

#ifdef HAS_CALCULATOR
enum { COMBINATIONS = 10000 };

/* The calculator takes these from the device. They are kept apart from the table under test. */
typedef struct {
    int major, minor, threads, block_registers;
    size_t shared_kib, block_shared_kib;
} Device;

static const Device devices[] = {
    {5, 0, 2048, 65536, 64, 48},    {5, 2, 2048, 65536, 96, 48},    {5, 3, 2048, 32768, 64, 48},
    {6, 0, 2048, 65536, 64, 48},    {6, 1, 2048, 65536, 96, 48},    {6, 2, 2048, 32768, 64, 48},
    {7, 0, 2048, 65536, 96, 96},    {7, 2, 2048, 65536, 96, 96},    {7, 5, 1024, 65536, 64, 64},
    {8, 0, 2048, 65536, 164, 163},  {8, 6, 1536, 65536, 100, 99},   {8, 7, 1536, 65536, 164, 163},
    {8, 8, 1536, 65536, 100, 99},   {8, 9, 1536, 65536, 100, 99},   {9, 0, 2048, 65536, 228, 227},
    {10, 0, 2048, 65536, 228, 227}, {10, 1, 1536, 65536, 228, 227}, {10, 3, 2048, 65536, 228, 227},
    {11, 0, 1536, 65536, 228, 227}, {12, 0, 1536, 65536, 100, 99},  {12, 1, 1536, 65536, 100, 99},
};

/* -1 if this release of the calculator does not know the device. */
static int calculated_blocks(const Device *device, Demand demand)
{
    cudaOccDeviceProp properties = {.computeMajor = device->major,
                                    .computeMinor = device->minor,
                                    .maxThreadsPerBlock = 1024,
                                    .maxThreadsPerMultiprocessor = device->threads,
                                    .regsPerBlock = device->block_registers,
                                    .regsPerMultiprocessor = 65536,
                                    .warpSize = 32,
                                    .sharedMemPerBlock = (size_t)48 * KIB,
                                    .sharedMemPerMultiprocessor = device->shared_kib * KIB,
                                    .numSms = 1,
                                    .sharedMemPerBlockOptin = device->block_shared_kib * KIB,
                                    .reservedSharedMemPerBlock = device->major >= 8 ? KIB : 0};
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = (int)demand.registers,
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = properties.sharedMemPerBlockOptin,
                                    .numBlockBarriers = (int)demand.barriers};
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result;
    cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(
        &result, &properties, &kernel, &state, (int)demand.threads, demand.shared);
    assert_true(error == CUDA_OCC_SUCCESS || error == CUDA_OCC_ERROR_UNKNOWN_DEVICE);
    return error ? -1 : result.activeBlocksPerMultiprocessor;
}

/* Small demands are drawn more often, so that each limit gets to be the tightest. */
static uint32_t draw(uint64_t *seed, uint32_t bound)
{
    return random_below(seed, (bound >> random_below(seed, 5)) + 1);
}

TEST(blocks_equal_those_of_the_calculator)
{
    uint64_t seed = 1;
    size_t limited[LIMIT_COUNT] = {0};
    for (size_t compared = 0; compared < COMBINATIONS;) {
        const Device *device = &devices[random_below(&seed, COUNT(devices))];
        Demand demand = {1 + draw(&seed, 1023)};
        demand.registers = 1 + draw(&seed, 254);
        demand.shared = random_below(&seed, 2) ? draw(&seed, 240 * KIB) : 0;
        demand.barriers = draw(&seed, 16);
        int wanted = calculated_blocks(device, demand);
        if (wanted < 0)
            continue;
        const char *arch = format(scope, "sm_%d%d", device->major, device->minor);
        Occupancy got = occupancy_of(target_find(str_of(arch)), demand);
        if ((int)got.blocks != wanted)
            print_error("%s, %u threads, %u registers, %u bytes, %u barriers\n", arch,
                        demand.threads, demand.registers, demand.shared, demand.barriers);
        assert_int_equal(got.blocks, wanted);
        limited[got.limit]++;
        compared++;
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        assert_true(limited[limit] >= 50);
}
#else
TEST(blocks_equal_those_of_the_calculator)
{
    (void)scope;
    skip_without("cuda_occupancy.h");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_is_named),
        cmocka_unit_test(no_block_size_beats_the_best),
        cmocka_unit_test(blocks_equal_those_of_the_calculator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
