#include "isa/version.h"

enum { CUDA_PART_MAX = 99, LATEST_CHECKED = 94 };

/*
 * ROW(PTX version, CUDA release, driver branch), from the PTX manual's release history. CUDA
 * numbers do not follow from PTX numbers: 12.6 stays on 8.5. For CUDA 10.0 and 11.0 the manual
 * names the earlier branches 400 and 445; these rows have the ones that the toolkits require.
 */
/* clang-format off */
#define ROW(ptx, major, minor, driver) {ptx, #major "." #minor, CUDA_NUMBER(major, minor), driver}
const Release releases[] = {
    ROW(10,  1,0,   0),  ROW(11,  1,1,   0),  ROW(12,  2,0,   0),  ROW(13,  2,1,   0),
    ROW(14,  2,2,   0),  ROW(14,  2,3,   0),  ROW(15,  3,0, 190),  ROW(20,  3,0, 195),
    ROW(21,  3,1, 256),  ROW(22,  3,2, 260),  ROW(23,  4,0, 270),  ROW(30,  4,1, 285),
    ROW(30,  4,2, 295),  ROW(31,  5,0, 302),  ROW(32,  5,5, 319),  ROW(40,  6,0, 331),
    ROW(41,  6,5, 340),  ROW(42,  7,0, 346),  ROW(43,  7,5, 352),  ROW(50,  8,0, 361),
    ROW(51,  9,0, 384),  ROW(60,  9,0, 384),  ROW(61,  9,1, 387),  ROW(62,  9,2, 396),
    ROW(63, 10,0, 410),  ROW(64, 10,1, 418),  ROW(65, 10,2, 440),  ROW(70, 11,0, 450),
    ROW(71, 11,1, 455),  ROW(72, 11,2, 460),  ROW(73, 11,3, 465),  ROW(74, 11,4, 470),
    ROW(75, 11,5, 495),  ROW(76, 11,6, 510),  ROW(77, 11,7, 515),  ROW(78, 11,8, 520),
    ROW(80, 12,0, 525),  ROW(81, 12,1, 530),  ROW(82, 12,2, 535),  ROW(83, 12,3, 545),
    ROW(84, 12,4, 550),  ROW(85, 12,5, 555),  ROW(85, 12,6, 560),  ROW(86, 12,7, 565),
    ROW(87, 12,8, 570),  ROW(88, 12,9, 575),  ROW(90, 13,0, 580),  ROW(91, 13,1, 590),
    ROW(92, 13,2, 595),  ROW(93, 13,3, 610),  ROW(94, 13,4, 615),  ROW(95, 13,5, 620),
};
/* clang-format on */

const size_t release_count = COUNT(releases);

Version version_parse(Str text)
{
    uint64_t major, minor;
    if (!str_to_uint(str_cut(&text, '.'), &major) || !str_to_uint(text, &minor))
        return 0;
    return major < 1000 && minor < 1000 ? (Version)(major * 10 + minor) : 0;
}

static size_t first_from(Version version)
{
    size_t i = 0;
    while (i < COUNT(releases) && releases[i].ptx < version)
        i++;
    return i;
}

Version version_latest(void)
{
    return LATEST_CHECKED;
}

static bool is_past_table(Version version)
{
    return version > releases[COUNT(releases) - 1].ptx;
}

Version version_round_up(Version version)
{
    return is_past_table(version) ? version : releases[first_from(version)].ptx;
}

Version version_documented(Version version)
{
    return version_round_up(version + (version == 51));
}

bool version_exists(Version version)
{
    return !is_past_table(version) && version_round_up(version) == version;
}

const char *version_first_cuda(Version version)
{
    return is_past_table(version) ? NULL : releases[first_from(version)].cuda;
}

const Release *release_find(Str cuda)
{
    uint64_t major, minor = 0, update;
    if (!str_to_uint(str_cut(&cuda, '.'), &major) || major > CUDA_PART_MAX)
        return NULL;
    if (cuda.len && (!str_to_uint(str_cut(&cuda, '.'), &minor) || minor > CUDA_PART_MAX))
        return NULL;
    if (cuda.len && !str_to_uint(cuda, &update))
        return NULL;
    const Release *last = &releases[COUNT(releases) - 1];
    if (CUDA_NUMBER(major, minor) > last->number)
        return last;
    for (size_t i = COUNT(releases); i--;)
        if (releases[i].number == CUDA_NUMBER(major, minor))
            return &releases[i];
    return NULL;
}
