/*
 * Runs transcripts through the real binary: runner BUILD FILE...
 *
 *   # a comment; "# needs: ptxas llc" skips the file unless those programs are on PATH, and
 *     "ptxas=13.0" unless it is that release
 *   $ a command, for one /bin/sh that runs the whole file in an empty folder
 *   > its next line
 *   its output and errors; a line that ends in " (glob)" is an fnmatch pattern
 *   [1]   its exit status, unless that is 0
 *
 * $ROOT is the source tree, $DATA its tests/data and $BUILD the build folder, which leads PATH.
 * Of a Markdown file, the console blocks are run in a copy of examples/. With UPDATE=1, a
 * transcript that differs is rewritten. In Markdown, "needs" is an HTML comment.
 */
#include "support/support.h"

#include "io/output.h"
#include "tool/process.h"

#include <fnmatch.h>
#include <stdlib.h>

#define MARK "\036"

typedef struct {
    Buf lead; /* the comments and the command, as written */
    Buf command, expected;
} Step;

typedef struct {
    const char *path, *build;
    Str needs;
    VEC(Step) steps;
} Transcript;

static void add_line(Buf *buf, Str line)
{
    buf_add(buf, line);
    buf_char(buf, '\n');
}

static Str console_blocks(Scope *scope, Str text)
{
    Buf blocks = {.scope = scope};
    buf_puts(&blocks, "$ cp -R \"$ROOT\"/examples/. .\n");
    for (bool inside = false; text.len;) {
        Str line = str_cut(&text, '\n');
        if (str_starts(line, "<!-- needs: "))
            buf_printf(&blocks, "# %.*s\n", (int)(line.len - strlen("<!--  -->")),
                       line.ptr + strlen("<!-- "));
        else if (str_starts(line, "```"))
            inside = str_is(line, "```console");
        else if (inside)
            add_line(&blocks, line);
    }
    return buf_str(&blocks);
}

static void parse(Scope *scope, Transcript *t, Str text)
{
    Step *step = NULL;
    while (text.len) {
        Str line = str_cut(&text, '\n');
        bool comment = str_starts(line, "# ") || str_is(line, "#"),
             command = str_starts(line, "$ ");
        if (!step || ((comment || command) && step->command.len)) {
            PUSH(scope, t->steps) = (Step){{scope}, {scope}, {scope}};
            step = &t->steps.at[t->steps.len - 1];
        }
        bool more = step->command.len && !step->expected.len &&
                    (str_starts(line, "> ") || str_is(line, ">"));
        if (str_starts(line, "# needs: "))
            t->needs = str_after(line, strlen("# needs: "));
        if (command || more)
            add_line(&step->command, str_after(line, min_size(line.len, 2)));
        add_line(command || more || !step->command.len ? &step->lead : &step->expected, line);
    }
}

static Str without_last_blanks(Str text)
{
    while (str_ends(text, "\n"))
        text.len--;
    return text;
}

static bool line_matches(Scope *scope, Str expected, Str actual)
{
    if (!str_ends(expected, " (glob)"))
        return str_equal(expected, actual);
    expected.len -= strlen(" (glob)");
    return fnmatch(copy_str(scope, expected), copy_str(scope, actual), 0) == 0;
}

/* Appends the step as it really went, keeping the patterns that match. */
static bool compare(Scope *scope, const Step *step, Str actual, Buf *out)
{
    Str expected = without_last_blanks(buf_str(&step->expected));
    size_t blanks = step->expected.len - expected.len - (expected.len > 0);
    bool same = true;
    buf_add(out, buf_str(&step->lead));
    for (actual = without_last_blanks(actual); actual.len;) {
        bool more = expected.len > 0;
        Str wanted = str_cut(&expected, '\n'), got = str_cut(&actual, '\n');
        bool matches = more && line_matches(scope, wanted, got);
        add_line(out, matches ? wanted : got);
        same &= matches;
    }
    buf_repeat(out, '\n', blanks);
    return same && !expected.len;
}

static Str take_output(Scope *scope, Str *output)
{
    Buf actual = {.scope = scope};
    buf_add(&actual, str_cut(output, MARK[0]));
    Str status = str_cut(output, '\n');
    if (!str_is(status, "0"))
        buf_printf(&actual, "%s[%.*s]", !actual.len || str_ends(buf_str(&actual), "\n") ? "" : "\n",
                   STR_ARG(status));
    return buf_str(&actual);
}

static Str execute(Scope *scope, const Transcript *t, const char *folder)
{
    Buf script = {.scope = scope};
    buf_puts(&script,
             "mkdir \"$1/work\" \"$1/tmp\" && cd \"$1/work\" && export TMPDIR=\"$1/tmp\" || exit\n"
             "unset MAKEFLAGS MAKELEVEL MFLAGS COLUMNS NO_COLOR CC CFLAGS CPPFLAGS LDFLAGS\n");
    EACH (const Step, step, t->steps)
        buf_printf(&script, "%.*s\nprintf '" MARK "%%d\\n' $?\n", STR_ARG(buf_str(&step->command)));
    const char *path = format(scope, "%s/script", folder), *root = path_resolve(scope, ".");
    const char *build = path_resolve(scope, t->build);
    output_save(scope, path, buf_str(&script));
    Strings settings =
        STRINGS(format(scope, "ROOT=%s", root), format(scope, "DATA=%s/tests/data", root),
                format(scope, "BUILD=%s", build),
                format(scope, "PATH=%s:%s", build, getenv("PATH")), "LC_ALL=C");
    return process_run(scope, STRINGS("/bin/sh", path, folder), settings, CAPTURE_ALL, "").output;
}

static void require_programs(Scope *scope, Str needs)
{
    static const char script[] = "case $0 in *=*) ${0%=*} --version | grep -F \"release ${0#*=},\" "
                                 ";; *) command -v $0 ;; esac";
    while (needs.len) {
        const char *program = copy_str(scope, str_cut(&needs, ' '));
        Strings argv = STRINGS("/bin/sh", "-c", script, program);
        if (!ended_well(process_run(scope, argv, (Strings){0}, CAPTURE_ALL, "")))
            skip_without(program);
    }
}

static void show_difference(Scope *scope, const char *folder, Str expected, Str actual)
{
    Strings argv = STRINGS("diff", "-au", format(scope, "%s/expected", folder),
                           format(scope, "%s/actual", folder));
    output_save(scope, argv.at[2], expected);
    output_save(scope, argv.at[3], actual);
    fflush(stdout);
    process_run(scope, argv, (Strings){0}, CAPTURE_NONE, "");
}

static void run_transcript(Scope *scope, void *argument)
{
    Transcript *t = argument;
    bool markdown = str_ends(str_of(t->path), ".md"), same = true;
    Str text = file_read(scope, t->path, 1 << 20);
    text = markdown ? console_blocks(scope, text) : text;
    parse(scope, t, text);
    require_programs(scope, t->needs);
    const char *folder = temp_folder(scope)->path;
    Str output = execute(scope, t, folder);
    Buf actual = {.scope = scope};
    EACH (const Step, step, t->steps)
        same &= compare(scope, step, take_output(scope, &output), &actual);
    if (!same)
        show_difference(scope, folder, text, buf_str(&actual));
    if (!same && !markdown && getenv("UPDATE"))
        output_save(scope, t->path, buf_str(&actual));
    assert_true(t->steps.len > markdown);
    assert_true(same);
}

static void test_transcript(void **state)
{
    in_scope(run_transcript, *state);
}

int main(int argc, char **argv)
{
    enum { FILES_MAX = 256 };
    static Transcript transcripts[FILES_MAX];
    static struct CMUnitTest tests[FILES_MAX];
    if (argc < 3 || argc - 2 > FILES_MAX)
        return 2;
    size_t count = (size_t)argc - 2;
    for (size_t i = 0; i < count; i++) {
        transcripts[i] = (Transcript){argv[i + 2], argv[1]};
        tests[i] =
            (struct CMUnitTest){argv[i + 2], test_transcript, .initial_state = &transcripts[i]};
    }
    return _cmocka_run_group_tests("transcripts", tests, count, NULL, NULL) != 0;
}
