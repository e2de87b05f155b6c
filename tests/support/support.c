#include "support/support.h"

#include <stdlib.h>

/* CMocka leaves a failed or skipped test by a jump, so the next test closes its scope. */
static Scope root;

static void close_root(void)
{
    scope_close(&root);
}

void in_scope(void (*body)(Scope *, void *), void *argument)
{
    close_root();
    Failure failure;
    bool finished = scope_try(&root, body, argument, &failure);
    close_root();
    assert_string_equal(finished ? "" : failure.message, "");
    assert_true(finished);
}

const char *failure_of(Scope *scope, void (*body)(Scope *, void *), void *argument)
{
    Failure failure;
    Scope *child = scope_child(scope);
    bool finished = scope_try(child, body, argument, &failure);
    release(child);
    return finished ? NULL : copy_str(scope, str_of(failure.message));
}

void skip_without(const char *what)
{
    print_message("needs %s\n", what);
    close_root();
    assert_null(getenv("CI"));
    skip();
}

/* splitmix64 */
uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    uint64_t z = *seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (uint32_t)((z ^ z >> 31) % bound);
}
