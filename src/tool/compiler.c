#include "tool/compiler.h"

#include "io/file.h"
#include "tool/process.h"

Strings compile_words(Scope *scope, Str line)
{
    Strings words = {0};
    for (line = str_trim(line); line.len; line = str_trim(line)) {
        Buf word = {.scope = scope};
        for (bool quoted = false; line.len && (quoted || line.ptr[0] != ' ');
             line = str_after(line, 1)) {
            bool escaped = line.ptr[0] == '\\' && line.len > 1;
            line = str_after(line, escaped);
            if (line.ptr[0] == '"' && !escaped)
                quoted = !quoted;
            else
                buf_char(&word, line.ptr[0]);
        }
        PUSH(scope, words) = buf_text(&word);
    }
    return words;
}

size_t words_find(Strings words, const char *option)
{
    for (size_t i = words.len; i > 1; i--)
        if (strcmp(words.at[i - 2], option) == 0)
            return i - 1;
    return 0;
}

static const char *value_of(Strings words, const char *option)
{
    size_t at = words_find(words, option);
    return at ? words.at[at] : "";
}

static bool has_word(Strings words, const char *prefix)
{
    EACH (const char *, word, words)
        if (str_starts(str_of(*word), prefix))
            return true;
    return false;
}

static Str base_name(const char *path)
{
    return str_after(str_of(path), path_folder(path).len);
}

static noreturn void refuse_lto(Scope *scope, const char *what)
{
    fail(scope,
         "cannot wrap %s: device code is then made from an intermediate form, which the "
         "policy never sees; compile without it",
         what);
}

static void read_nvcc_setting(Scope *scope, Compile *compile, Str line)
{
    Str value = line, name = str_cut(&value, '=');
    if (str_is(name, "CICC_PATH"))
        compile->tool = format(scope, "%.*s/cicc", STR_ARG(value));
    else if (str_is(name, "NVVMIR_LIBRARY_DIR"))
        compile->libdevice = copy_str(scope, value);
    /* A name comes again as the profile adds to it, and the last value stands. */
    const char *setting = copy_str(scope, line);
    EACH (const char *, earlier, compile->settings)
        if (strncmp(*earlier, setting, name.len + 1) == 0) {
            *earlier = setting;
            return;
        }
    PUSH(scope, compile->settings) = setting;
}

static void read_nvcc_line(Scope *scope, Compile *compile, Str line)
{
    static const char filter[] = "-- Filter Dependencies -- > ";
    if (!str_starts(line, "#$ "))
        return;
    line = str_after(line, strlen("#$ "));
    if (str_starts(line, filter)) {
        const char *path = copy_str(scope, str_trim(str_after(line, strlen(filter))));
        PUSH(scope, compile->depfiles) = path;
        return;
    }
    size_t name =
        strspn(line.ptr, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    if (name && name < line.len && line.ptr[name] == '=') {
        read_nvcc_setting(scope, compile, line);
        return;
    }
    if (!str_find(str_first(line, strcspn(line.ptr, " ")), "cicc"))
        return;
    Strings words = compile_words(scope, line);
    if (has_word(words, "-olto") || has_word(words, "-lto") || has_word(words, "--emit-llvm"))
        refuse_lto(scope, "-dlto");
    if (has_word(words, "--emit-optix-ir"))
        refuse_lto(scope, "--optix-ir");
    compile->hooked++;
}

static void read_clang_line(Scope *scope, Compile *compile, Str line)
{
    Strings words = str_starts(line, " \"") ? compile_words(scope, line) : (Strings){0};
    if (!words.len)
        return;
    if (words_find(words, "-dependency-file"))
        PUSH(scope, compile->depfiles) = value_of(words, "-dependency-file");
    if (words_find(words, "--gpu-name") && compile->outputs.len) {
        /* This is ptxas, and it reads the PTX of the job before. */
        compile->tool = words.at[0];
        compile->hooked++;
        compile->outputs.len -= 2;
        PUSH(scope, compile->sources) = compile->outputs.at[compile->outputs.len];
        PUSH(scope, compile->sources) = compile->outputs.at[compile->outputs.len + 1];
    }
    if (!str_starts(str_of(value_of(words, "-triple")), "nvptx"))
        return;
    const char *output = value_of(words, "-o");
    if (has_word(words, "-flto") ||
        (has_word(words, "-emit-llvm") && !has_word(words, "-save-temps") &&
         !has_word(words, "-emit-llvm-uselists")))
        refuse_lto(scope, "link-time optimisation or -emit-llvm");
    if (!words_find(words, "-S"))
        return;
    if (strcmp(output, "-") == 0)
        fail(scope, "cannot wrap a compiler that writes PTX to standard output; pipe it into "
                    "'ptxpost apply'");
    PUSH(scope, compile->outputs) = output;
    PUSH(scope, compile->outputs) = words.at[words.len - 1];
}

/* The compiler may come after a launcher, as in "ccache nvcc". */
static bool names(Strings argv, const char *compiler)
{
    for (size_t i = 0; i < min_size(argv.len, 2) && argv.at[i][0] != '-'; i++)
        if (str_find(base_name(argv.at[i]), compiler) && !str_find(base_name(argv.at[i]), ".c"))
            return true;
    return false;
}

static Strings with_options(Scope *scope, Strings argv, Strings options)
{
    Strings all = {0};
    size_t at =
        names((Strings){argv.at, 1}, "nvcc") || names((Strings){argv.at, 1}, "clang") ? 1 : 2;
    for (size_t i = 0; i < argv.len + options.len; i++)
        PUSH(scope, all) = i < at                 ? argv.at[i]
                           : i < at + options.len ? options.at[i - at]
                                                  : argv.at[i - options.len];
    return all;
}

Compile compile_inspect(Scope *scope, Strings argv)
{
    bool nvcc = names(argv, "nvcc");
    if (!nvcc && !names(argv, "clang")) {
        EACH (const char *, word, argv)
            if (str_ends(str_of(*word), ".cu") || strcmp(*word, "cuda") == 0 ||
                strcmp(*word, "-xcuda") == 0)
                fail(scope,
                     "cannot wrap '%s': only nvcc and clang are known; call the compiler by one of "
                     "those names",
                     argv.at[0]);
        return (Compile){.understood = true};
    }
    Ending dry = process_run(scope, with_options(scope, argv, STRINGS(nvcc ? "--dryrun" : "-###")),
                             (Strings){0}, CAPTURE_ALL, "name the compiler after --");
    Compile compile = {.understood = ended_well(dry), .hook = nvcc ? "cicc" : "ptxas"};
    for (Str rest = dry.output; compile.understood && rest.len;)
        (nvcc ? read_nvcc_line : read_clang_line)(scope, &compile, str_cut(&rest, '\n'));
    if (nvcc && compile.hooked && (!compile.tool || !compile.libdevice))
        fail(scope, "cannot wrap '%s': its profile does not say where cicc and libdevice are",
             argv.at[0]);
    return compile;
}

/* nvcc.profile would win over the environment, so its settings are passed in its stead. */
void compile_redirect(Scope *scope, const Compile *compile, const char *folder, Strings *argv,
                      Strings *settings)
{
    if (!compile->libdevice) {
        const char *option = format(scope, "--ptxas-path=%s/%s", folder, compile->hook);
        Strings all = with_options(scope, *argv, (Strings){0});
        PUSH(scope, all) = option; /* the last one counts */
        *argv = all;
        return;
    }
    EACH (const char *, setting, compile->settings) {
        const char *passed = str_starts(str_of(*setting), "CICC_PATH=")
                                 ? format(scope, "CICC_PATH=%s", folder)
                                 : *setting;
        PUSH(scope, *settings) = passed;
    }
    bool own_profile = has_word(*argv, "--dont-use-profile") || has_word(*argv, "-noprof");
    if (!own_profile)
        *argv = with_options(
            scope, *argv,
            STRINGS("--dont-use-profile", "--libdevice-directory", compile->libdevice));
}
