#include "cmd/hook.h"

#include "cmd/run.h"
#include "tool/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder holds the link that the compiler starts, its orders, and a mark for each module. */
#define FOLDER_VARIABLE "PTXPOST_HOOK"

/* The orders are strings that end in NULs: these, and then pairs of a PTX file and its source. */
enum { ORDER_TOOL, ORDER_POLICY, ORDER_STRICT, ORDER_VERBOSE, ORDER_SOURCES };
enum { ORDERS_SIZE_MAX = 16 << 20 };

/* One policy serves many files, so a rule that matches nothing here is not reported. */
int hook_rewrite(Scope *scope, const Options *options, const char *from, const char *to,
                 const char *source)
{
    Run *run = run_begin(scope, options, stderr, FORMAT_TEXT);
    if (run->incomplete)
        return run_end(run);
    Spool log = SPOOL(scope);
    Job job = {&run->setup, source_open(scope, from), source, output_open(scope, to),
               .log = options->value[FLAG_VERBOSE] ? &log : NULL};
    job.source->name = format(scope, "%s (PTX)", source);
    Outcome outcome = job_run(scope, &job);
    if (run_take(run, &outcome)) {
        spool_copy(&log, stream_writer(stderr));
        output_commit(job.output);
    }
    return run_end(run);
}

static const char *own_path(Scope *scope, const char *program)
{
    const char *path = getenv("PATH");
    for (Str folders = str_of(path && !strchr(program, '/') ? path : ""); folders.len;) {
        Str folder = str_cut(&folders, ':');
        const char *candidate =
            format(scope, "%.*s%s%s", STR_ARG(folder), folder.len ? "/" : "", program);
        struct stat status;
        if (stat(candidate, &status) == 0 && S_ISREG(status.st_mode) &&
            access(candidate, X_OK) == 0)
            return path_resolve(scope, candidate);
    }
    return path_resolve(scope, program);
}

static void add_order(Buf *orders, const char *order)
{
    buf_add(orders, (Str){order, strlen(order) + 1});
}

const char *hook_install(Scope *scope, const Options *options, const Compile *compile,
                         Strings *settings)
{
    const char *folder = path_resolve(scope, temp_folder(scope)->path);
    const char *const *flags = options->value;
    Buf orders = {.scope = scope};
    add_order(&orders, compile->tool);
    add_order(&orders, flags[FLAG_POLICY]);
    add_order(&orders, flags[FLAG_STRICT] ? "1" : "");
    add_order(&orders, flags[FLAG_VERBOSE] ? "1" : "");
    EACH (const Product, product, compile->products)
        if (product->stage == STAGE_PTX) {
            add_order(&orders, product->path);
            add_order(&orders, product->source);
        }
    output_save(scope, format(scope, "%s/orders", folder), buf_str(&orders));
    const char *link = format(scope, "%s/%s", folder, compile->hook);
    if (symlink(own_path(scope, options->program), link) != 0)
        fail_errno("create", link);
    const char *setting = format(scope, FOLDER_VARIABLE "=%s", folder);
    PUSH(scope, *settings) = setting;
    return folder;
}

size_t hook_count(Scope *scope, const char *folder)
{
    struct stat marks;
    return stat(format(scope, "%s/marks", folder), &marks) == 0 ? (size_t)marks.st_size : 0;
}

bool is_hook(const char *program)
{
    Str name = path_name(program);
    return getenv(FOLDER_VARIABLE) && (str_is(name, "cicc") || str_is(name, "ptxas"));
}

/* clang's temporary files differ from those of the dry run only in their last, random part. */
static const char *source_of(Strings orders, const char *ptx)
{
    const char *source = ptx, *name = path_name(ptx).ptr;
    size_t longest = 0;
    for (size_t i = ORDER_SOURCES; i + 1 < orders.len; i += 2) {
        const char *other = path_name(orders.at[i]).ptr;
        size_t same = 0;
        while (name[same] && name[same] == other[same])
            same++;
        source = same > longest ? orders.at[i + 1] : source;
        longest = same > longest ? same : longest;
    }
    return source;
}

static int run_tool(Scope *scope, Strings argv)
{
    return ending_status(
        process_run(scope, argv, (Strings){0}, CAPTURE_NONE, "the CUDA toolkit may be incomplete"));
}

/* cicc writes into the hook's folder, so that unedited PTX is never where nvcc looks for it. */
static int hook_cicc(Scope *scope, const Options *options, Strings argv, const char *folder)
{
    size_t output = words_find(argv, "-o"), source = words_find(argv, "--orig_src_file_name");
    if (!output)
        fail("cicc was started without -o; this nvcc cannot be wrapped");
    const char *destination = argv.at[output];
    argv.at[output] = format(scope, "%s/%ld.ptx", folder, (long)getpid());
    int status = run_tool(scope, argv);
    return status ? status
                  : hook_rewrite(scope, options, argv.at[output], destination,
                                 source ? argv.at[source] : destination);
}

/* The file is edited in place, since clang embeds it as well. */
static int hook_ptxas(Scope *scope, const Options *options, Strings argv, Strings orders)
{
    size_t output = words_find(argv, "--output-file");
    if (!output || output + 1 == argv.len)
        fail("ptxas was started without an input file; this clang cannot be wrapped");
    const char *ptx = argv.at[output + 1];
    int status = hook_rewrite(scope, options, ptx, ptx, source_of(orders, ptx));
    return status ? status : run_tool(scope, argv);
}

int hook_main(Scope *scope, char *const *arguments)
{
    const char *folder = getenv(FOLDER_VARIABLE);
    Strings orders = {0}, argv = {0};
    for (Str rest = file_read(scope, format(scope, "%s/orders", folder), ORDERS_SIZE_MAX);
         rest.len;)
        PUSH(scope, orders) = str_cut(&rest, '\0').ptr;
    if (orders.len < ORDER_SOURCES)
        fail(FOLDER_VARIABLE " is for 'ptxpost wrap' alone; unset it");
    PUSH(scope, argv) = orders.at[ORDER_TOOL];
    for (char *const *word = arguments + 1; *word; word++)
        PUSH(scope, argv) = *word;
    Options options = {.value = {[FLAG_POLICY] = orders.at[ORDER_POLICY],
                                 [FLAG_STRICT] = *orders.at[ORDER_STRICT] ? "" : NULL,
                                 [FLAG_VERBOSE] = *orders.at[ORDER_VERBOSE] ? "" : NULL}};
    int status = str_ends(str_of(arguments[0]), "cicc") ? hook_cicc(scope, &options, argv, folder)
                                                        : hook_ptxas(scope, &options, argv, orders);
    if (status != EXIT_CLEAN)
        return status;
    const char *marks = format(scope, "%s/marks", folder);
    int *fd = file_descriptor(scope);
    *fd = open(marks, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    file_write(*fd, STR("x"), marks);
    return EXIT_CLEAN;
}
