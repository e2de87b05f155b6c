#include "cmd/options.h"

#include <strings.h>

/* clang-format off */
static const struct {
    char letter;
    const char *name, *argument, *help;
} flags[FLAG_COUNT] = {
    [FLAG_POLICY]        = {'p', "policy",        "POLICY",  "a JSON policy file, or the JSON itself; see ptxpost-policy(5)"},
    [FLAG_OUTPUT]        = {'o', "output",        "FILE",    "write to FILE, whole or not at all"},
    [FLAG_IN_PLACE]      = {'i', "in-place",      NULL,      "replace each input that changes"},
    [FLAG_SPLIT]         = {0,   "split",         "DIR",     "write one module for each target, and a map, into DIR"},
    [FLAG_DIFF]          = {0,   "diff",          NULL,      "print the changes as a unified diff, and write nothing"},
    [FLAG_VERIFY]        = {0,   "verify",        NULL,      "also assemble the PTX with ptxas, whose verdict stands"},
    [FLAG_VERBOSE]       = {'v', "verbose",       NULL,      "list each change, and each rule left out, on stderr"},
    [FLAG_KERNEL]        = {0,   "kernel",        "GLOB",    "only these kernels; may be repeated (default: all)"},
    [FLAG_TARGET]        = {0,   "target",        "TARGET",  "set .target: sm_86, \"lowest\", or with --split a list"},
    [FLAG_MAXNREG]       = {0,   "maxnreg",       "N",       "set .maxnreg; \"null\" removes it"},
    [FLAG_MAXNTID]       = {0,   "maxntid",       "X[,Y,Z]", "set .maxntid; \"null\" removes it"},
    [FLAG_REQNTID]       = {0,   "reqntid",       "X[,Y,Z]", "set .reqntid; \"null\" removes it"},
    [FLAG_MINNCTAPERSM]  = {0,   "minnctapersm",  "N",       "set .minnctapersm; \"null\" removes it"},
    [FLAG_PTX_VERSION]   = {0,   "ptx-version",   "X.Y",     "set .version; \"lowest\" is the oldest that will do"},
    [FLAG_MAX_VERSION]   = {0,   "max-version",   "V",       "a ceiling for .version, such as 8.2, cuda-12.2 or r535"},
    [FLAG_ARCH]          = {0,   "arch",          "LIST",    "the GPUs, such as sm_80,sm_90 (default: the input's own)"},
    [FLAG_DRIVER]        = {0,   "driver",        "V",       "the code must load under this driver: 535 or cuda-12.2"},
    [FLAG_THREADS]       = {0,   "threads",       "N",       "the block size of kernels with no bound and no \"launch\""},
    [FLAG_SHARED]        = {0,   "shared",        "BYTES",   "dynamic shared memory for each block"},
    [FLAG_BASELINE]      = {0,   "baseline",      "FILE",    "fail on more spills or stack, or less occupancy, than here"},
    [FLAG_SAVE_BASELINE] = {0,   "save-baseline", "FILE",    "write a compact baseline, made for version control"},
    [FLAG_SORT]          = {0,   "sort",          "KEY",     "spills, registers, stack, shared, occupancy or name"},
    [FLAG_TOP]           = {0,   "top",           "N",       "only the first N kernels"},
    [FLAG_ALL]           = {0,   "all",           NULL,      "beside a baseline, show unchanged kernels; in tune, try every cap"},
    [FLAG_MAX_SPILL]     = {0,   "max-spill",     "BYTES",   "the spill stores that a cap may cause (default: 0)"},
    [FLAG_RUN]           = {0,   "run",           "CMD",     "choose by timing the shell command CMD on $PTXPOST_PTX"},
    [FLAG_UPDATE]        = {0,   "update",        "POLICY",  "change only tune's own rules in POLICY, or create it"},
    [FLAG_FORCE]         = {0,   "force",         NULL,      "let -o replace a file"},
    [FLAG_PTXAS]         = {0,   "ptxas",         "PATH",    "the ptxas to run (default: the one on PATH)"},
    [FLAG_PTXAS_OPTION]  = {0,   "ptxas-option",  "OPT",     "pass OPT to ptxas; may be repeated"},
    [FLAG_STDIN_NAME]    = {0,   "stdin-name",    "PATH",    "the name of standard input, for \"files\" and findings"},
    [FLAG_FORMAT]        = {0,   "format",        "FORMAT",  NULL},
    [FLAG_STRICT]        = {0,   "strict",        NULL,      "fail on warnings too"},
    [FLAG_JOBS]          = {'j', "jobs",          "N",       "do at most N things at once (default: one for each core)"},
    [FLAG_HELP]          = {'h', "help",          NULL,      "show this help"},
};
/* clang-format on */

void usage_error(Scope *scope, const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = vformat(scope, format, arguments);
    va_end(arguments);
    fail("%s; see 'ptxpost %s --help'", message, command->name);
}

static bool takes(const Command *command, Flag flag)
{
    return (command->flags | BIT(FLAG_HELP)) & BIT(flag);
}

/* "text, json or sarif". */
static const char *format_list(Scope *scope, const Command *command)
{
    Buf list = {.scope = scope};
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (!(command->formats & BIT(format)))
            continue;
        bool last = command->formats >> format == 1;
        if (list.len)
            buf_puts(&list, last ? " or " : ", ");
        buf_puts(&list, format_names[format]);
    }
    return buf_text(&list);
}

/* "-o, --output FILE". */
static const char *synopsis(Scope *scope, Flag flag)
{
    const char *letter = flags[flag].letter ? format(scope, "-%c,", flags[flag].letter) : "";
    if (!flags[flag].argument)
        return format(scope, "%-3s --%s", letter, flags[flag].name);
    return format(scope, "%-3s --%s %s", letter, flags[flag].name, flags[flag].argument);
}

void options_print_help(Scope *scope, const Command *command)
{
    int width = 0;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (takes(command, flag) && (int)strlen(synopsis(scope, flag)) > width)
            width = (int)strlen(synopsis(scope, flag));
    printf("usage: ptxpost %s %s\n\n%s\n\n", command->name, command->operands, command->summary);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (takes(command, flag))
            printf("  %-*s  %s\n", width, synopsis(scope, flag),
                   flags[flag].help ? flags[flag].help : format_list(scope, command));
    printf("\nexample:\n  %s\n", command->example);
}

/* `word` is "-x" or "--name". */
static Flag find_flag(Scope *scope, const Command *command, Str word)
{
    Nearest nearest = {.word = str_after(word, str_starts(word, "--") ? 2 : 1)};
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        bool named = str_starts(word, "--") ? str_is(nearest.word, flags[flag].name)
                                            : word.ptr[1] == flags[flag].letter;
        if (named && !takes(command, flag))
            usage_error(scope, command, "%s does not take %.*s", command->name, STR_ARG(word));
        if (named)
            return flag;
        if (takes(command, flag))
            nearest_offer(&nearest, flags[flag].name);
    }
    if (nearest.best && word.len > 2)
        fail("unknown option '%.*s'; did you mean --%s?", WORD_ARG(word), nearest.best);
    usage_error(scope, command, "unknown option '%.*s'", WORD_ARG(word));
}

static noreturn void refuse_arch(Str name)
{
    const char *nearest = target_nearest(name);
    if (nearest)
        fail("--arch: unknown architecture '%.*s'; did you mean %s?", WORD_ARG(name), nearest);
    fail("--arch: unknown architecture '%.*s'; write one such as sm_86", WORD_ARG(name));
}

static void add_archs(Scope *scope, Options *options, const char *list)
{
    do {
        Str name = {list, strcspn(list, ",; ")};
        const Target *arch = target_find_typed(name);
        if (!arch)
            refuse_arch(name);
        PUSH(scope, options->archs) = arch;
        list += name.len + strspn(list + name.len, ",; ");
    } while (*list);
}

static void set_format(Scope *scope, Options *options, const char *name)
{
    const Command *command = options->command;
    for (options->format = 0; options->format < FORMAT_COUNT; options->format++)
        if ((command->formats & BIT(options->format)) &&
            strcasecmp(name, format_names[options->format]) == 0)
            return;
    fail("--format: %s writes %s, not '%.60s'", command->name, format_list(scope, command), name);
}

static void set_flag(Scope *scope, Options *options, Flag flag, const char *value)
{
    if (flags[flag].argument && (!value || !*value))
        usage_error(scope, options->command, "--%s needs a value (%s)", flags[flag].name,
                    flags[flag].argument);
    if (flag == FLAG_KERNEL)
        PUSH(scope, options->kernels) = value;
    else if (flag == FLAG_PTXAS_OPTION)
        PUSH(scope, options->ptxas_options) = value;
    else if (flag == FLAG_ARCH)
        add_archs(scope, options, value);
    else if (flags[flag].argument && options->value[flag])
        usage_error(scope, options->command, "--%s is given twice", flags[flag].name);
    else if (flag == FLAG_FORMAT)
        set_format(scope, options, value);
    options->value[flag] = value;
}

/* These two return the last argument that they used. */
static char *const *parse_long(Scope *scope, Options *options, char *const *at)
{
    const char *equals = strchr(*at, '=');
    Flag flag = find_flag(scope, options->command, (Str){*at, strcspn(*at, "=")});
    if (equals && !flags[flag].argument)
        usage_error(scope, options->command, "--%s takes no value", flags[flag].name);
    if (equals)
        set_flag(scope, options, flag, equals + 1);
    else
        set_flag(scope, options, flag, flags[flag].argument ? *++at : "");
    return at;
}

static char *const *parse_letters(Scope *scope, Options *options, char *const *at)
{
    /* ptxas's habit: -arch=sm_80. */
    Str word = {*at + 1, strcspn(*at + 1, "=")};
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (str_is(word, flags[flag].name))
            fail("unknown option '-%s'; write --%s, with two dashes", flags[flag].name,
                 flags[flag].name);
    for (const char *c = *at + 1; *c; c++) {
        Flag flag = find_flag(scope, options->command, (Str){(char[]){'-', *c}, 2});
        if (!flags[flag].argument) {
            set_flag(scope, options, flag, "");
            continue;
        }
        set_flag(scope, options, flag, c[1] ? c + 1 + (c[1] == '=') : *++at);
        break;
    }
    return at;
}

Options options_parse(Scope *scope, const Command *command, char *const *arguments)
{
    Options options = {.command = command};
    bool plain = false, wraps = strstr(command->operands, " -- ") != NULL;
    for (char *const *at = arguments; *at; at++) {
        if (plain || (*at)[0] != '-' || !(*at)[1]) {
            PUSH(scope, options.operands) = *at;
            plain |= wraps; /* what follows another program's name is that program's */
        } else if (strcmp(*at, "--") == 0) {
            plain = true;
        } else {
            at = (*at)[1] == '-' ? parse_long(scope, &options, at)
                                 : parse_letters(scope, &options, at);
        }
    }
    return options;
}

unsigned options_number(const Options *options, Flag flag, unsigned low, unsigned high,
                        unsigned otherwise)
{
    uint64_t number = otherwise;
    const char *text = options->value[flag];
    if (text && (!str_to_uint(str_of(text), &number) || number < low || number > high))
        fail("--%s: expected a whole number from %u to %u, found '%.60s'", flags[flag].name, low,
             high, text);
    return (unsigned)number;
}
