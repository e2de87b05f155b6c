#include "cmd/apply_split.h"

#include "parse/parser.h"
#include "pipeline/split_map.h"

#include <sys/stat.h>

/* Creates `path` and its missing parents. They go again unless they are committed. */
static void make_folders(Scope *scope, const char *path, Temps *staged)
{
    Str whole = str_of(path);
    struct stat status;
    for (size_t len = 1; len <= whole.len; len++) {
        if (len < whole.len && path[len] != '/')
            continue;
        const char *part = copy_str(scope, str_first(whole, len));
        Temp *folder = stat(part, &status) != 0 ? temp_new_folder(scope, part) : NULL;
        if (folder)
            PUSH(scope, *staged) = folder;
    }
}

static void check_stems(const Run *run)
{
    Map stems = MAP(run->scope, const char *);
    EACH (const char *, input, run->inputs) {
        const char *path = run_input_name(run, *input);
        const char **first = map_add(&stems, digest_of(str_of(split_stem(run->scope, path))), NULL);
        if (*first)
            fail("the pieces of '%s' and '%s' would have the same names; split them into different "
                 "folders",
                 *first, path);
        *first = path;
    }
}

/* Several --arch, with nothing that gives targets, would quietly give one file for all of them. */
static void check_archs(const Run *run)
{
    const Policy *policy = run->setup.policy;
    Archs archs = run->setup.archs;
    if (archs.len < 2 || policy->target || policy->targets.len || policy->kernel_targets)
        return;
    Buf list = {.scope = run->scope};
    EACH (const Target *, arch, archs)
        buf_printf(&list, "%s%s", list.len ? "," : "", (*arch)->name);
    usage_error(run->scope, run->options->command,
                "--arch only checks a module; to write one for each target, use --target %s",
                buf_text(&list));
}

void split_prepare(const Run *run, const char *folder, Temps *staged)
{
    check_archs(run);
    check_stems(run);
    make_folders(run->scope, folder, staged);
}

Outcome split_module(Scope *scope, const Run *run, const Ptxas *ptxas, const Job *job,
                     SplitFiles *files, Strings *notices)
{
    Edits edits = {.text.scope = scope};
    Job splitting = *job;
    splitting.edits = ptxas ? &edits : NULL;
    /* Several inputs keep the cores busy by themselves. */
    unsigned threads = run->inputs.len == 1 ? run_jobs(run) : 1;
    Outcome outcome = split_run(scope, &splitting, run->options->value[FLAG_SPLIT], threads, files);
    if (outcome.complete && !outcome.kernels && !run->setup.policy->targets.len) {
        const char *notice =
            format(scope, "%s has no kernels, so it gives no pieces", job->source->name);
        PUSH(scope, *notices) = notice;
    }
    if (outcome.findings->errors)
        verdict_withhold(outcome.findings);
    EACH (const SplitFile, piece, *files)
        if (ptxas && piece->target && !outcome.findings->errors)
            verify_module(scope, ptxas,
                          &(Rewritten){job, piece->file->path, piece->edits, piece->target},
                          outcome.findings, notices);
    return outcome;
}

/* An empty file holds nothing to lose, and a folder or a device is not replaced. */
static bool has_content(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

static const Target *target_of(Scope *scope, Source *module)
{
    Lint lint = {0};
    ParserSetup setup = {module, findings_new(scope, &lint), names_new(scope)};
    const Header *header = parse_header(parser_new(scope, &setup));
    return header ? header->target : NULL;
}

static bool same_bytes(Source *first, Source *second)
{
    char a[BUFSIZ], b[BUFSIZ];
    for (uint64_t at = 0;; at += sizeof a) {
        Str block = {a, source_read(first, at, a, sizeof a)};
        if (!str_equal(block, (Str){b, source_read(second, at, b, sizeof b)}))
            return false;
        if (!block.len)
            return true;
    }
}

/*
 * Pieces are always written with their map, so a file without one is somebody else's, unless it is
 * just what would be written. Beside a map, any module of that target counts as a piece: an earlier
 * split leaves pieces that the last one did not need.
 */
static bool may_replace_piece(Scope *scope, const SplitFile *piece, bool beside_map)
{
    Source *old = source_open(scope, piece->file->destination);
    if (beside_map)
        return target_of(scope, old) == piece->target;
    return same_bytes(old, source_open(scope, piece->file->path));
}

static noreturn void refuse(const SplitFile *file, const char *what)
{
    fail("'%s' is not a %s that --split wrote, so it is not replaced; remove it, or split into "
         "another folder",
         file->file->destination, what);
}

void split_check_replaced(Scope *scope, SplitFiles files, const char *stem)
{
    Scope *reading = scope_child(scope);
    bool beside_map = false;
    EACH (const SplitFile, map, files)
        if (!map->target && has_content(map->file->destination)) {
            beside_map = is_split_map(reading, map->file->destination, stem);
            if (!beside_map)
                refuse(map, "map");
        }
    EACH (const SplitFile, piece, files)
        if (piece->target && has_content(piece->file->destination) &&
            !may_replace_piece(reading, piece, beside_map))
            refuse(piece, "piece");
    release(reading);
}
