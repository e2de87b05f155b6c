#include "tool/compiler.h"

#include "io/file.h"
#include "tool/process.h"

/* Splits a line of a dry run into words, as a shell would. */
static Strings split_words(Scope *scope, Str line)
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

static bool contains(Strings words, const char *text)
{
    EACH (const char *, word, words)
        if (strcmp(*word, text) == 0)
            return true;
    return false;
}

static void note_outputs(Scope *scope, Compile *compile, Strings words)
{
    static const char *const options[] = {"-o", "--output-file", "--create"};
    for (size_t i = 0; i < COUNT(options); i++)
        if (words_find(words, options[i]))
            PUSH(scope, compile->outputs) = value_of(words, options[i]);
    EACH (const char *, word, words)
        if (str_starts(str_of(*word), "--create="))
            PUSH(scope, compile->outputs) = *word + strlen("--create=");
}

static noreturn void refuse_lto(const char *what)
{
    fail("cannot wrap %s: device code is then made from an intermediate form, which the "
         "policy never sees; compile without it",
         what);
}

static void read_nvcc_setting(Scope *scope, Compile *compile, Str line)
{
    Str value = line, name = str_cut(&value, '=');
    if (str_starts(name, "NVCC_"))
        return; /* the user's own, shown with quotes that they do not have */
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

static void read_cicc_step(Compile *compile, Strings words)
{
    if (has_word(words, "-olto") || has_word(words, "-lto") || has_word(words, "--emit-llvm"))
        refuse_lto("-dlto");
    if (has_word(words, "--emit-optix-ir"))
        refuse_lto("--optix-ir");
    compile->hooked++;
}

static void refuse_given_ptx(const Compile *compile, Strings words)
{
    EACH (const char *, word, words)
        if (str_ends(str_of(*word), ".ptx") && !contains(compile->outputs, *word))
            fail("cannot wrap a compiler that is given PTX, as '%s' is; run 'ptxpost apply' on it, "
                 "and compile the result without wrap",
                 *word);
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
    Strings words = split_words(scope, line);
    note_outputs(scope, compile, words);
    Str program = words.len ? path_name(words.at[0]) : STR("");
    if (str_is(program, "cicc"))
        read_cicc_step(compile, words);
    else if (str_is(program, "ptxas"))
        refuse_given_ptx(compile, words);
}

/* Returns the source of the product that this step reads; NULL if it reads none. */
static const char *take_product(Compile *compile, Strings words)
{
    EACH (Product, product, compile->products)
        if (!product->read && contains(words, product->path)) {
            product->read = true;
            return product->source;
        }
    return NULL;
}

static void read_device_step(Scope *scope, Compile *compile, Strings words)
{
    const char *source = take_product(compile, words);
    Product product = {value_of(words, "-o"), source ? source : words.at[words.len - 1],
                       has_word(words, "-emit-llvm") ? STAGE_BITCODE
                       : contains(words, "-S")       ? STAGE_PTX
                                                     : STAGE_TEXT};
    if (product.stage == STAGE_PTX &&
        (strcmp(product.path, "-") == 0 || strcmp(product.path, "/dev/stdout") == 0))
        fail("cannot wrap a compiler that writes PTX to standard output; pipe it into "
             "'ptxpost apply'");
    PUSH(scope, compile->products) = product;
}

static void read_clang_line(Scope *scope, Compile *compile, Str line)
{
    Strings words = str_starts(line, " \"") ? split_words(scope, line) : (Strings){0};
    if (!words.at)
        return;
    note_outputs(scope, compile, words);
    if (words_find(words, "-dependency-file"))
        PUSH(scope, compile->depfiles) = value_of(words, "-dependency-file");
    if (str_starts(str_of(value_of(words, "-triple")), "nvptx")) {
        read_device_step(scope, compile, words);
    } else if (words_find(words, "--gpu-name") && words_find(words, "--output-file")) {
        take_product(compile, words);
        compile->tool = words.at[0];
        compile->hooked++;
    }
}

typedef struct {
    const char *name, *dry_run, *dry_run_alias, *hook;
    void (*read_line)(Scope *scope, Compile *compile, Str line);
} Compiler;

static const Compiler compilers[] = {
    {"nvcc", "--dryrun", "-dryrun", "cicc", read_nvcc_line},
    {"clang", "-###", "-###", "ptxas", read_clang_line},
};

/* As against "nvcc_test.o", which is an operand, and "nvcc-12.9", which is not. */
static bool has_extension(Str name)
{
    str_cut(&name, '.');
    return name.len && !is_digit(name.ptr[0]);
}

/* The compiler may come after a launcher, as in "ccache nvcc". */
static const Compiler *find_compiler(Strings argv, size_t *position)
{
    for (size_t at = 0; at < min_size(argv.len, 2) && argv.at[at][0] != '-'; at++) {
        Str name = path_name(argv.at[at]);
        *position = at;
        for (size_t i = 0; i < COUNT(compilers); i++)
            if (str_find(name, compilers[i].name) && !(at && has_extension(name)))
                return &compilers[i];
    }
    return NULL;
}

static void refuse_cuda(Strings argv)
{
    bool cuda = str_starts(str_of(value_of(argv, "-x")), "cu") ||
                str_starts(str_of(value_of(argv, "--x")), "cu") || has_word(argv, "-xcu") ||
                has_word(argv, "-x=cu") || has_word(argv, "--x=cu");
    EACH (const char *, word, argv)
        cuda |= str_ends(str_of(*word), ".cu");
    if (cuda)
        fail("cannot wrap '%s': only nvcc and clang are known; call the compiler by one of those "
             "names",
             argv.at[0]);
}

static Strings insert(Scope *scope, Strings argv, size_t at, Strings options)
{
    Strings all = {0};
    for (size_t i = 0; i < argv.len + options.len; i++)
        PUSH(scope, all) = i < at                 ? argv.at[i]
                           : i < at + options.len ? options.at[i - at]
                                                  : argv.at[i - options.len];
    return all;
}

Compile compile_inspect(Scope *scope, Strings argv)
{
    Compile compile = {.understood = true};
    const Compiler *compiler = find_compiler(argv, &compile.position);
    if (!compiler)
        refuse_cuda(argv);
    if (!compiler || contains(argv, compiler->dry_run) || contains(argv, compiler->dry_run_alias))
        return compile;
    Ending dry =
        process_run(scope, insert(scope, argv, compile.position + 1, STRINGS(compiler->dry_run)),
                    (Strings){0}, CAPTURE_ALL, "name the compiler after --");
    compile.understood = ended_well(dry);
    compile.hook = compiler->hook;
    for (Str rest = dry.output; compile.understood && rest.len;)
        compiler->read_line(scope, &compile, str_cut(&rest, '\n'));
    if (!compile.understood)
        note_outputs(scope, &compile, argv);
    EACH (const Product, product, compile.products)
        if (product->stage == STAGE_BITCODE && !product->read)
            refuse_lto("link-time optimisation or -emit-llvm");
    if (compile.hooked && compiler->read_line == read_nvcc_line &&
        (!compile.tool || !compile.libdevice))
        fail("cannot wrap '%s': its profile does not say where cicc and libdevice are", argv.at[0]);
    return compile;
}

/* nvcc.profile would win over the environment, so its settings are passed in its stead. */
void compile_redirect(Scope *scope, const Compile *compile, const char *folder, Strings *argv,
                      Strings *settings)
{
    if (!compile->libdevice) {
        const char *option = format(scope, "--ptxas-path=%s/%s", folder, compile->hook);
        /* The last one counts, but only files may follow "--". */
        size_t files = words_find(*argv, "--");
        *argv = insert(scope, *argv, files ? files - 1 : argv->len, STRINGS(option));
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
        *argv = insert(scope, *argv, compile->position + 1,
                       STRINGS("--dont-use-profile", "--libdevice-directory", compile->libdevice));
}
