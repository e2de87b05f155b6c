#include "isa/version.h"

/* Oldest first. CUDA numbers do not follow from PTX numbers: 12.6 stays on 8.5. */
static const struct {
    Version ptx;
    const char *cuda;
} releases[] = {
    {10, "1.0"},  {11, "1.1"},  {12, "2.0"},  {13, "2.1"},  {14, "2.2"},  {14, "2.3"},
    {15, "3.0"},  {20, "3.0"},  {21, "3.1"},  {22, "3.2"},  {23, "4.0"},  {30, "4.1"},
    {30, "4.2"},  {31, "5.0"},  {32, "5.5"},  {40, "6.0"},  {41, "6.5"},  {42, "7.0"},
    {43, "7.5"},  {50, "8.0"},  {51, "9.0"},  {60, "9.0"},  {61, "9.1"},  {62, "9.2"},
    {63, "10.0"}, {64, "10.1"}, {65, "10.2"}, {70, "11.0"}, {71, "11.1"}, {72, "11.2"},
    {73, "11.3"}, {74, "11.4"}, {75, "11.5"}, {76, "11.6"}, {77, "11.7"}, {78, "11.8"},
    {80, "12.0"}, {81, "12.1"}, {82, "12.2"}, {83, "12.3"}, {84, "12.4"}, {85, "12.5"},
    {85, "12.6"}, {86, "12.7"}, {87, "12.8"}, {88, "12.9"}, {90, "13.0"}, {91, "13.1"},
    {92, "13.2"}, {93, "13.3"}, {94, "13.4"},
};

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
    return releases[COUNT(releases) - 1].ptx;
}

Version version_round_up(Version version)
{
    return version > version_latest() ? version : releases[first_from(version)].ptx;
}

Version version_documented(Version version)
{
    return version_round_up(version + (version == 51));
}

bool version_exists(Version version)
{
    return version <= version_latest() && version_round_up(version) == version;
}

const char *version_first_cuda(Version version)
{
    return version > version_latest() ? NULL : releases[first_from(version)].cuda;
}

Version version_of_cuda(Str release)
{
    Str major = str_cut(&release, '.');
    Str minor = release.len ? str_cut(&release, '.') : STR("0");
    Version newest = 0;
    for (size_t i = 0; i < COUNT(releases); i++) {
        Str cuda = str_of(releases[i].cuda);
        if (str_equal(str_cut(&cuda, '.'), major) && str_equal(cuda, minor))
            newest = releases[i].ptx;
    }
    return newest;
}
