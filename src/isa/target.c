#include "isa/target.h"

#include <ctype.h>

/* clang-format off */
#define ROW(sm, text, suffix, family, since, ...) {"sm_" #sm text, sm, suffix, family, since, {__VA_ARGS__}}
#define PLAIN(sm, since, ...)    ROW(sm, "", 0, 0, since, __VA_ARGS__)
#define SPECIFIC(sm, since, ...) PLAIN(sm, since, __VA_ARGS__), ROW(sm, "a", 'a', 0, 80, __VA_ARGS__)
#define FAMILY(sm, family, since, ...)                          \
    ROW(sm, "", 0, family, since, __VA_ARGS__),                 \
    ROW(sm, "f", 'f', family, (since) < 88 ? 88 : (since), __VA_ARGS__), \
    ROW(sm, "a", 'a', family, since, __VA_ARGS__)

/* No ptxas from 12.0 on generates code for these, so they are judged as sm_50, the oldest it has. */
#define RETIRED 2048, 32, 16, 65536, 64

const Target targets[] = {
    /*       sm  family PTX threads blocks min regs  regs/block shared KiB barriers */
    PLAIN(   10,        10, RETIRED),
    PLAIN(   11,        10, RETIRED),
    PLAIN(   12,        12, RETIRED),
    PLAIN(   13,        12, RETIRED),
    PLAIN(   20,        20, RETIRED),
    PLAIN(   21,        20, RETIRED),
    PLAIN(   30,        30, RETIRED),
    PLAIN(   32,        40, RETIRED),
    PLAIN(   35,        31, RETIRED),
    PLAIN(   37,        41, RETIRED),
    PLAIN(   50,        40, 2048,   32,    16,       65536,      64),
    PLAIN(   52,        41, 2048,   32,    16,       65536,      96),
    PLAIN(   53,        42, 2048,   32,    16,       32768,      64),
    PLAIN(   60,        50, 2048,   32,    16,       65536,      64),
    PLAIN(   61,        50, 2048,   32,    16,       65536,      96),
    PLAIN(   62,        50, 2048,   32,    16,       32768,      64),
    PLAIN(   70,        51, 2048,   32,    24,       65536,      96),
    PLAIN(   72,        61, 2048,   32,    24,       65536,      96),
    PLAIN(   75,        63, 1024,   16,    24,       65536,      64),
    PLAIN(   80,        70, 2048,   32,    24,       65536,     164),
    PLAIN(   82,        62, 2048,   32,    24,       65536,     164),
    PLAIN(   86,        71, 1536,   16,    24,       65536,     100),
    PLAIN(   87,        74, 1536,   16,    24,       65536,     164),
    PLAIN(   88,        90, 1536,   16,    24,       65536,     100),
    PLAIN(   89,        78, 1536,   24,    24,       65536,     100),
    SPECIFIC(90,        78, 2048,   32,    24,       65536,     228,    64),
    FAMILY( 100, 100,   86, 2048,   32,    24,       65536,     228,    64),
    FAMILY( 101, 101,   86, 1536,   24,    24,       65536,     228,    24), /* sm_110's first name */
    FAMILY( 103, 100,   88, 2048,   32,    24,       65536,     228,    64),
    FAMILY( 107, 100,   94, 1024,   16,    24,       65536,     328), /* its barrier limit is not known */
    FAMILY( 110, 101,   90, 1536,   24,    24,       65536,     228,    24),
    FAMILY( 120, 120,   87, 1536,   24,    24,       65536,     100,    24),
    FAMILY( 121, 120,   88, 1536,   24,    24,       65536,     100,    24),
};
/* clang-format on */

const size_t target_count = COUNT(targets);

static const Target *find_number(Str number)
{
    for (size_t i = 0; i < target_count; i++)
        if (str_is(number, targets[i].name + strlen("sm_")))
            return &targets[i];
    return NULL;
}

const Target *target_find(Str name)
{
    Str prefix = str_cut(&name, '_');
    return str_is(prefix, "sm") || str_is(prefix, "compute") ? find_number(name) : NULL;
}

const Target *target_find_typed(Str name)
{
    char plain[16] = "";
    Str s = {plain, 0};
    for (size_t i = 0; i < name.len && s.len < sizeof plain; i++)
        if (!strchr("_-. ", name.ptr[i]))
            plain[s.len++] = (char)tolower((unsigned char)name.ptr[i]);
    if (str_starts(s, "sm"))
        s = str_after(s, strlen("sm"));
    else if (str_starts(s, "compute"))
        s = str_after(s, strlen("compute"));
    return find_number(s);
}

/* ptxas takes these two in `.target`, but no manual lists them and no compiler writes them. */
bool target_is_documented(const Target *target)
{
    return target->sm != 21 && target->sm != 82;
}

/* sm_85 is nearer to sm_86 than to sm_35, and sm_91a to sm_90a than to sm_90. */
static uint64_t distance(const Target *target, uint64_t sm, int suffix)
{
    return 2 * (target->sm > sm ? target->sm - sm : sm - target->sm) + (target->suffix != suffix);
}

const char *target_nearest(Str name)
{
    while (name.len && !is_digit(name.ptr[0]))
        name = str_after(name, 1);
    uint64_t sm = 0;
    for (; name.len && is_digit(name.ptr[0]) && sm < UINT16_MAX; name = str_after(name, 1))
        sm = sm * 10 + (uint64_t)(name.ptr[0] - '0');
    if (!sm)
        return NULL;
    int suffix = name.len ? name.ptr[0] : 0;
    const Target *best = targets;
    for (const Target *target = targets; target < targets + target_count; target++)
        if (target_is_documented(target) &&
            distance(target, sm, suffix) < distance(best, sm, suffix))
            best = target;
    return best->name;
}

const Target *target_spelling(const Target *target, Version version)
{
    const Target *newest = NULL;
    for (const Target *other = targets; other < targets + target_count; other++)
        if (target_current_sm(other) == target_current_sm(target) &&
            other->suffix == target->suffix && other->since <= version)
            newest = other;
    return newest;
}

bool target_runs_on(const Target *target, const Target *arch)
{
    if (arch->sm < target->sm)
        return false;
    if (target->suffix == 'a')
        return arch->suffix == 'a' && target_current_sm(arch) == target_current_sm(target);
    return target->suffix != 'f' || arch->family == target->family;
}
