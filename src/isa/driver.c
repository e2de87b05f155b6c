#include "isa/driver.h"

#include <strings.h>

/* A smaller number is a PTX version or a CUDA release; a larger one is a typing mistake. */
enum { BRANCH_MIN = 100, BRANCH_MAX = 1999, UPDATE_MAX = 9999 };

/* From CUDA 11 on, machine code loads under the first driver of its major release. */
enum { FIRST_COMPATIBLE_MAJOR = 11 };

static Driver parse_number(Str text)
{
    uint64_t branch, update = 0, patch;
    if (!str_to_uint(str_cut(&text, '.'), &branch) || branch < BRANCH_MIN || branch > BRANCH_MAX)
        return (Driver){0};
    if (text.len && (!str_to_uint(str_cut(&text, '.'), &update) || update > UPDATE_MAX))
        return (Driver){0};
    if (text.len && !str_to_uint(text, &patch))
        return (Driver){0};
    return (Driver){(unsigned)branch, (unsigned)update};
}

/* Removes `word`, in any letter case, and the separators after it. */
static bool skip_word(Str *text, const char *word)
{
    if (text->len < strlen(word) || strncasecmp(text->ptr, word, strlen(word)) != 0)
        return false;
    *text = str_after(*text, strlen(word));
    while (text->len && strchr("-_ ", text->ptr[0]))
        *text = str_after(*text, 1);
    return true;
}

Driver driver_parse(Str text)
{
    text = str_trim(text);
    if (skip_word(&text, "cuda")) {
        const Release *release = release_find(text);
        return (Driver){release ? release->driver : 0};
    }
    skip_word(&text, "r");
    return parse_number(text);
}

const char *driver_text(Scope *scope, Driver driver)
{
    if (driver.update)
        return format(scope, "%u.%02u", driver.branch, driver.update);
    return format(scope, "%u", driver.branch);
}

bool driver_meets(Driver have, Driver need)
{
    if (have.branch != need.branch)
        return have.branch > need.branch;
    return !have.update || have.update >= need.update;
}

const Release *driver_release(Driver driver)
{
    const Release *newest = NULL;
    for (size_t i = 0; i < release_count; i++)
        if (releases[i].driver && releases[i].driver <= driver.branch)
            newest = &releases[i];
    return newest;
}

static Driver past_the_table(void)
{
    return (Driver){releases[release_count - 1].driver + 1};
}

Driver driver_for_ptx(Version version)
{
    for (size_t i = 0; i < release_count; i++)
        if (releases[i].driver && releases[i].ptx >= version)
            return (Driver){releases[i].driver};
    return past_the_table();
}

Driver driver_for_machine_code(unsigned major, unsigned minor)
{
    unsigned cuda = CUDA_NUMBER(major, major >= FIRST_COMPATIBLE_MAJOR ? 0 : minor);
    for (size_t i = 0; i < release_count; i++)
        if (releases[i].driver && releases[i].number >= cuda)
            return (Driver){releases[i].driver};
    return past_the_table();
}
