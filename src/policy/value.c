#include "policy/value.h"

#include "isa/cap.h"
#include "isa/driver.h"

#include <stdlib.h>
#include <strings.h>

/* From 10.0 up, a number is a CUDA release: PTX has not come so far. */
enum { FIRST_CUDA_ONLY_NUMBER = 100 };

static void put_path(Buf *out, const Value *value)
{
    if (!value->parent) {
        buf_puts(out, value->key ? value->key : "");
        return;
    }
    put_path(out, value->parent);
    if (value->key)
        buf_printf(out, "%s%.60s", out->len ? "." : "", value->key + (value->key[0] == '.'));
    else
        buf_printf(out, "[%zu]", value->index);
}

void value_refuse(const Value *value, const char *format, ...)
{
    Scope *scope = value->policy->scope;
    va_list arguments;
    va_start(arguments, format);
    const char *message = vformat(scope, format, arguments);
    va_end(arguments);
    Buf path = {.scope = scope};
    put_path(&path, value);
    fail("%s%s%s%s%s", value->document ? value->document->path : "", value->document ? ": " : "",
         buf_text(&path), path.len ? ": " : "", message);
}

void value_unknown(const Value *value, const char *what, const char *word, const char *nearest,
                   const char *otherwise)
{
    if (nearest)
        value_refuse(value, "unknown %s \"%.60s\"; did you mean \"%s\"?", what, word, nearest);
    value_refuse(value, "unknown %s \"%.60s\"; %s", what, word, otherwise);
}

static const char *kind_of(const cJSON *json)
{
    if (cJSON_IsArray(json))
        return "a list";
    if (cJSON_IsObject(json))
        return "an object";
    if (cJSON_IsNull(json))
        return "null";
    return cJSON_IsTrue(json) ? "true" : "false";
}

static noreturn void refuse_type(const Value *value, const char *wanted)
{
    const cJSON *json = value->json;
    if (cJSON_IsString(json))
        value_refuse(value, "expected %s, found \"%.60s\"", wanted, json->valuestring);
    if (cJSON_IsNumber(json))
        value_refuse(value, "expected %s, found %.15g", wanted, json->valuedouble);
    value_refuse(value, "expected %s, found %s", wanted, kind_of(json));
}

static bool step(const Value *parent, Value *child)
{
    size_t index = child->parent ? child->index + 1 : 0;
    const cJSON *json = child->parent ? child->json->next : parent->json->child;
    *child = (Value){json, parent, NULL, index, parent->policy, parent->document};
    return json != NULL;
}

bool value_next_item(const Value *list, Value *item)
{
    if (cJSON_IsArray(list->json))
        return step(list, item);
    bool first = !item->json;
    *item = *list;
    return first;
}

size_t value_count(const Value *list)
{
    return cJSON_IsArray(list->json) ? (size_t)cJSON_GetArraySize(list->json) : 1;
}

static noreturn void refuse_key(const Value *member, KeyName *name, size_t count)
{
    Nearest nearest = {.word = str_of(member->key)};
    Buf known = {.scope = member->policy->scope};
    for (size_t i = 0; i < count; i++)
        if (name(i)) {
            nearest_offer(&nearest, name(i));
            buf_printf(&known, "%s%s", known.len ? ", " : "the keys here are ", name(i));
        }
    if (member->parent->key && json_key_is(member->parent->key, "lint"))
        value_unknown(member, "lint rule", member->key, nearest.best,
                      "'ptxpost explain' lists them");
    value_unknown(member, "key", member->key, nearest.best, buf_text(&known));
}

bool value_next_member(const Value *object, Value *member, KeyName *name, size_t count,
                       KeysSeen *seen)
{
    if (!cJSON_IsObject(object->json))
        refuse_type(object, "an object");
    if (!step(object, member))
        return false;
    member->key = member->json->string;
    size_t i = 0;
    while (i < count && (!name(i) || !json_key_is(member->key, name(i))))
        i++;
    if (i == count)
        refuse_key(member, name, count);
    if (seen->keys[i])
        value_refuse(member, "this key is repeated; keep one");
    seen->keys[i] = true;
    member->index = i;
    return true;
}

const char *value_string(const Value *value)
{
    if (!cJSON_IsString(value->json) || !value->json->valuestring[0])
        refuse_type(value, "some text in quotes");
    /* The regex "\b" is valid JSON, and means a backspace. */
    if (strpbrk(value->json->valuestring, "\b\f\n\r\t"))
        value_refuse(value, "an undoubled backslash makes a control character here; in JSON, write "
                            "\\\\ for each backslash");
    return value->json->valuestring;
}

const char *value_text(const Value *value)
{
    return arena_str(&value->policy->arena, str_of(value_string(value)));
}

void value_strings(const Value *list, Strings *strings, const char *(*read)(const Value *))
{
    for (Value item = {0}; value_next_item(list, &item);) {
        const char *text = read(&item);
        PUSH(list->policy->scope, *strings) = text;
    }
}

bool value_is(const Value *value, const char *word)
{
    return cJSON_IsString(value->json) && strcasecmp(value->json->valuestring, word) == 0;
}

bool value_bool(const Value *value)
{
    if (!cJSON_IsBool(value->json) && !value_is(value, "true") && !value_is(value, "false"))
        refuse_type(value, "true or false");
    return cJSON_IsTrue(value->json) || value_is(value, "true");
}

static double check_range(const Value *value, double number, double low, double high, bool whole)
{
    if (!(number >= low && number <= high) || (whole && number != (double)(uint64_t)number))
        value_refuse(value, "%.15g is out of range; use a %snumber from %.15g to %.15g", number,
                     whole ? "whole " : "", low, high);
    return number;
}

double value_number(const Value *value, double low, double high, bool whole)
{
    if (cJSON_IsNumber(value->json))
        return check_range(value, value->json->valuedouble, low, high, whole);
    const char *text = cJSON_IsString(value->json) ? value->json->valuestring : "";
    char *end;
    double number = strtod(text, &end);
    if (end == text || str_trim(str_of(end)).len)
        refuse_type(value, whole ? "a whole number" : "a number");
    return check_range(value, number, low, high, whole);
}

static void add_operand(const Value *value, Setting *setting, double number)
{
    const KeywordInfo *info = &keywords[setting->keyword];
    if (setting->count == info->operands)
        value_refuse(value, "too many numbers; %s takes %s", keyword_name(setting->keyword),
                     info->operands > 1 ? "one to three" : "one");
    setting->value[setting->count++] =
        (uint32_t)check_range(value, number, 1, info->settable, true);
}

/* "16, 16" and "16x16", as on the command line. */
static void add_typed_operands(const Value *value, Setting *setting)
{
    for (const char *c = value->json->valuestring;; c++) {
        size_t len = strcspn(c, ",xX");
        uint64_t number;
        if (!str_to_uint(str_trim((Str){c, len}), &number))
            value_refuse(value, "expected a whole number from 1 to %u, found \"%.60s\"",
                         keywords[setting->keyword].settable, value->json->valuestring);
        add_operand(value, setting, (double)number);
        if (!*(c += len))
            return;
    }
}

Assignment value_assignment(const Value *value, Keyword keyword)
{
    const KeywordInfo *info = &keywords[keyword];
    if (cJSON_IsNull(value->json) ||
        (!value->document && (value_is(value, "null") || value_is(value, "none"))))
        return (Assignment){.keyword = keyword};
    if (!info->operands)
        return (Assignment){keyword, {.keyword = value_bool(value) ? keyword : KW_NONE}};
    Setting setting = {.keyword = keyword};
    for (Value item = {0}; value_next_item(value, &item);) {
        if (cJSON_IsString(item.json))
            add_typed_operands(&item, &setting);
        else
            add_operand(&item, &setting, value_number(&item, 1, info->settable, true));
    }
    if (!setting.count)
        value_refuse(value, "the list is empty; null removes the directive");
    if (setting_product(&setting) > info->settable)
        value_refuse(value, "the numbers multiply to %u, and no GPU allows more than %u",
                     (unsigned)setting_product(&setting), info->settable);
    if (keyword == KW_REQNTID && setting.value[2] > BLOCK_Z_MAX)
        value_refuse(value, "the third number is %u; use a number from 1 to %d", setting.value[2],
                     BLOCK_Z_MAX);
    return (Assignment){keyword, setting};
}

unsigned value_threads(const Value *value)
{
    Assignment block = value_assignment(value, KW_MAXNTID);
    if (!block.setting.keyword)
        refuse_type(value, "a whole number");
    return (unsigned)setting_product(&block.setting);
}

/* A number that stands for text, as 8.0 does for "8.0", is written with `decimals`. */
static const char *as_text(const Value *value, int decimals)
{
    if (!cJSON_IsNumber(value->json))
        return value_string(value);
    const char *text = format(value->policy->scope, "%.*f", decimals, value->json->valuedouble);
    return strtod(text, NULL) == value->json->valuedouble
               ? text
               : format(value->policy->scope, "%g", value->json->valuedouble);
}

static const Target *find_target(const Value *value, Str name)
{
    const Target *target = target_find_typed(name);
    if (!target)
        value_unknown(value, "target", copy_str(value->policy->scope, name), target_nearest(name),
                      "write one architecture, such as \"sm_86\"");
    return target;
}

const Target *value_target(const Value *value)
{
    return find_target(value, str_of(as_text(value, 0)));
}

/* range := TARGET | TARGET "+" | TARGET "-" TARGET */
TargetRange value_range(const Value *value)
{
    Str text = str_trim(str_of(as_text(value, 0)));
    if (strpbrk(text.ptr, "<>=,*|"))
        value_refuse(value, "write \"sm_80\", \"sm_90+\" or \"sm_80-sm_89\", or a list of those");
    const Target *one = target_find_typed(text);
    if (one && (!memchr(text.ptr, '-', text.len) || !is_digit(text.ptr[0])))
        return (TargetRange){one->sm, one->sm, one->suffix ? one : NULL};
    bool open = str_ends(text, "+");
    text.len -= open;
    const Target *low = find_target(value, open ? text : str_cut(&text, '-'));
    const Target *high = open ? NULL : find_target(value, text);
    if (low->suffix || (high && high->suffix))
        value_refuse(value, "targets that end in a or f are not ordered; list them one by one");
    if (high && high->sm < low->sm)
        value_refuse(value, "the range is empty; write \"%s-%s\"", high->name, low->name);
    return (TargetRange){low->sm, high ? high->sm : RANGE_OPEN, NULL};
}

/* "8" is "8.0". Returns 0 for anything but one digit after the point. */
static Version typed_version(Scope *scope, const char *text)
{
    Str number = str_trim(str_of(strchr(text, '.') ? text : format(scope, "%s.0", text)));
    return number.len > 2 && number.ptr[number.len - 2] == '.' ? version_parse(number) : 0;
}

/* "12.4" is no PTX version, and easily taken for one. */
static const Release *mistaken_release(const char *text, Version version)
{
    return version >= FIRST_CUDA_ONLY_NUMBER ? release_find(str_trim(str_of(text))) : NULL;
}

static noreturn void refuse_version(const Value *value, const char *text, Version version,
                                    const char *alternative)
{
    Version latest = version_latest();
    version = version && version < latest ? version_round_up(version) : latest;
    value_refuse(value, "unknown PTX version \"%.60s\"; write one such as \"%u.%u\", or %s", text,
                 VERSION_ARG(version), alternative);
}

Version value_version(const Value *value)
{
    const char *text = as_text(value, 1);
    Version version = typed_version(value->policy->scope, text);
    if (version && version_exists(version))
        return version;
    const Release *release = mistaken_release(text, version);
    if (release)
        value_refuse(value, "%.60s is a CUDA release, not a PTX version; write \"%u.%u\"", text,
                     VERSION_ARG(release->ptx));
    refuse_version(value, text, version, "\"lowest\"");
}

static Version ceiling_of_cuda(const Value *value, const char *text)
{
    const char *number = text + strlen("cuda");
    const Release *release = release_find(str_trim(str_of(number + strspn(number, "-_ "))));
    if (!release)
        value_refuse(value, "unknown CUDA release \"%.60s\"; write one such as \"cuda-12.4\"",
                     text);
    return release->ptx;
}

static Version ceiling_of_driver(const Value *value, Driver driver)
{
    const Release *release = driver_release(driver);
    if (!release)
        value_refuse(value,
                     "driver %u is older than any that ptxpost knows; write one such as "
                     "\"r535\"",
                     driver.branch);
    return release->ptx;
}

Version value_ceiling(const Value *value)
{
    const char *text = as_text(value, 1);
    if (strncasecmp(text, "cuda", strlen("cuda")) == 0)
        return ceiling_of_cuda(value, text);
    Driver driver = driver_parse(str_of(text));
    if (driver.branch)
        return ceiling_of_driver(value, driver);
    Version version = typed_version(value->policy->scope, text);
    const Release *release = mistaken_release(text, version);
    if (release)
        value_refuse(
            value, "%.60s is a CUDA release, not a PTX version; write \"%u.%u\" or \"cuda-%.60s\"",
            text, VERSION_ARG(release->ptx), text);
    bool next = version > version_latest() && version < FIRST_CUDA_ONLY_NUMBER;
    if (version && (next || version_exists(version)))
        return version;
    refuse_version(value, text, version, "a release or a driver such as \"cuda-12.4\" or \"r550\"");
}

const char *value_pragma(const Value *value)
{
    const char *text = value_text(value), *argument = strchr(text, ' ');
    const Pragma *pragma = pragma_find(str_of(text));
    if (!pragma || pragma->internal)
        value_unknown(value, "pragma", text, pragma_nearest(str_of(text)),
                      "ptxpost-policy(5) lists them");
    char *end = NULL;
    if (pragma->has_argument &&
        (!argument || !is_digit(argument[1]) || strtoull(argument, &end, 0) > UINT32_MAX || *end))
        value_refuse(value, "this pragma takes a number, as in \"%s 4\"", pragma->feature.name);
    return text;
}

Rule value_rule(const Value *value, const char *name, Level level)
{
    Rule rule = rule_find(name);
    if (rule == RULE_COUNT)
        value_unknown(value, "lint rule", name, rule_nearest(name), "'ptxpost explain' lists them");
    if (rules[rule].level == LEVEL_FIXED && level != LEVEL_ERROR)
        value_refuse(value, "%s is always an error, and cannot be switched off", rules[rule].name);
    return rule;
}
