#include "diag/finding.h"

#include <ctype.h>
#include <stdlib.h>

/* For errors and for warnings, each. About 5,000 findings in kernels with short names. */
enum { KEPT_BYTES_MAX = 2 << 20, TEXT_ALLOWANCE = 256 };

Place place_keep(Scope *scope, Place place)
{
    size_t excerpt = place.before.len + place.after.len;
    const char *kernel = place.subject.kernel;
    size_t kernel_size = kernel ? strlen(kernel) + 1 : 1;
    char *text = alloc(scope, excerpt + kernel_size);
    if (kernel)
        place.subject.kernel = memcpy(text + excerpt, kernel, kernel_size);
    if (place.before.len)
        memcpy(text, place.before.ptr, place.before.len);
    if (place.after.len)
        memcpy(text + place.before.len, place.after.ptr, place.after.len);
    place.before.ptr = text;
    place.after.ptr = text + place.before.len;
    return place;
}

void place_release(Place *place)
{
    release((char *)place->before.ptr);
    *place = (Place){0};
}

size_t place_width(const Place *place)
{
    size_t width = 0;
    for (; width < place->after.len; width++) {
        char c = place->after.ptr[width];
        if (!isalnum((unsigned char)c) && (!c || !strchr("._$%:", c)))
            break;
    }
    return width ? width : 1;
}

Findings *findings_new(Scope *scope, const Lint *lint)
{
    Findings *findings = alloc(scope, sizeof *findings);
    *findings = (Findings){.scope = scope, .lint = lint};
    return findings;
}

static Level level_of(const Findings *findings, Rule rule, const Subject *subject)
{
    Level level = findings->lint->levels[rule];
    if (ruleset_has(subject->allowed, rule))
        return LEVEL_OFF;
    return level == LEVEL_DEFAULT ? rules[rule].level : level;
}

bool findings_want(const Findings *findings, Rule rule, const Subject *subject)
{
    return !findings->full && level_of(findings, rule, subject) != LEVEL_OFF;
}

bool findings_fail(const Findings *findings)
{
    return findings->errors || (findings->lint->strict && findings->warnings);
}

static Finding *keep(Findings *findings, Rule rule, bool error, Place place, const char *message)
{
    Scope *scope = findings->scope;
    const char *kernel = place.subject.kernel;
    Finding finding = {.rule = rule,
                       .error = error,
                       .place = place_keep(scope, place),
                       .message = message,
                       .help = rules[rule].fix,
                       .scope = scope,
                       .order = findings->list.len};
    findings->bytes[error] += sizeof finding + TEXT_ALLOWANCE + (kernel ? strlen(kernel) : 0);
    PUSH(scope, findings->list) = finding;
    return &findings->list.at[finding.order];
}

Finding *vdiagnose(Findings *findings, Rule rule, Place place, const char *format,
                   va_list arguments)
{
    if (!findings_want(findings, rule, &place.subject))
        return NULL;
    bool error = level_of(findings, rule, &place.subject) != LEVEL_WARNING;
    ++*(error ? &findings->errors : &findings->warnings);
    if (findings->bytes[error] > KEPT_BYTES_MAX) {
        findings->full = error;
        if (error)
            keep(findings, RULE_LIMIT_EXCEEDED, true, place, "too many errors; stopping here")
                ->help = "correct the errors above, and run ptxpost again";
        return NULL;
    }
    return keep(findings, rule, error, place, vformat(findings->scope, format, arguments));
}

Finding *diagnose(Findings *findings, Rule rule, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = vdiagnose(findings, rule, place, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *findings_defer(Findings *findings, Finding *finding)
{
    if (finding && finding->error) {
        finding->error = false;
        finding->provisional = true;
        findings->errors--;
        findings->warnings++;
    }
    return finding;
}

Finding *with_help(Finding *finding, const char *format, ...)
{
    if (finding) {
        va_list arguments;
        va_start(arguments, format);
        finding->help = vformat(finding->scope, format, arguments);
        va_end(arguments);
    }
    return finding;
}

Finding *with_note(Finding *finding, const char *format, ...)
{
    if (finding) {
        va_list arguments;
        va_start(arguments, format);
        finding->note = vformat(finding->scope, format, arguments);
        va_end(arguments);
    }
    return finding;
}

Finding *with_cause(Finding *finding, const char *cause)
{
    if (finding)
        finding->cause = cause;
    return finding;
}

static int compare_places(const Place *a, const Place *b)
{
    int order = strcmp(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    return order ? order : compare_numbers(a->column, b->column);
}

static int by_place(const void *first, const void *second)
{
    const Finding *a = first, *b = second;
    int order = compare_places(&a->place, &b->place);
    return order ? order : compare_numbers(a->order, b->order);
}

static bool same_kernel(const Place *a, const Place *b)
{
    const char *one = a->subject.kernel, *other = b->subject.kernel;
    return one && other ? strcmp(one, other) == 0 : one == other;
}

/* The pieces of a split read the same text, and find the same things in it. */
static bool is_repeat(const Finding *list, size_t len, const Finding *finding)
{
    while (len-- && compare_places(&list[len].place, &finding->place) == 0)
        if (strcmp(list[len].message, finding->message) == 0 &&
            same_kernel(&list[len].place, &finding->place))
            return true;
    return false;
}

void findings_sort(Findings *findings)
{
    if (findings->list.len < 2)
        return;
    qsort(findings->list.at, findings->list.len, sizeof(Finding), by_place);
    size_t len = 0;
    EACH (Finding, finding, findings->list) {
        if (is_repeat(findings->list.at, len, finding))
            --*(finding->error ? &findings->errors : &findings->warnings);
        else
            findings->list.at[len++] = *finding;
    }
    findings->list.len = len;
}

void findings_merge(Findings *into, const Findings *from)
{
    EACH (const Finding, finding, from->list) {
        Finding copy = *finding;
        copy.order = into->list.len;
        PUSH(into->scope, into->list) = copy;
    }
    into->errors += from->errors;
    into->warnings += from->warnings;
}
