#include "differential/specimens.h"

#include "base/pool.h"
#include "io/file.h"
#include "io/source.h"
#include "support/support.h"

enum {
    EXCERPT_MAX = 16 << 10,
    OTHERS_ONE_IN = 5, /* mutants are of declarations, labels and the like */
};

typedef struct {
    Scope *scope;
    Strings paths;
    const char *only;
    uint64_t seed;
    Map by_form; /* of Specimen */
} Collector;

static bool is_wanted(const Collector *collector, const Part *part)
{
    if (part->kind == PART_HEADER || !part->opcode.len)
        return false;
    for (Str rest = str_of(collector->only); rest.len;)
        if (str_equal(str_cut(&rest, ','), part->opcode))
            return true;
    return !*collector->only;
}

typedef struct {
    size_t part;
    uint64_t rank;
} Choice;

static Map choose_by_form(Scope *scope, const Collector *collector, const Outline *outline,
                          size_t module)
{
    Map choices = MAP(scope, Choice);
    for (size_t i = 1; i < outline->parts.len; i++) {
        if (!is_wanted(collector, &outline->parts.at[i]))
            continue;
        uint64_t rank = digest_with((Digest){collector->seed, module}, i).low;
        Choice *choice = map_add(&choices, outline->parts.at[i].form, NULL);
        if (!choice->part || rank < choice->rank)
            *choice = (Choice){i, rank};
    }
    return choices;
}

static void read_module(Task *task, void *context)
{
    const Collector *collector = context;
    Scope *scope = &task->scope;
    const char *path = collector->paths.at[task->index];
    Outline outline = outline_of(scope, file_read(scope, path, FILE_MAX));
    Map choices = choose_by_form(scope, collector, &outline, task->index);
    Specimens *specimens = task->result = alloc(scope, sizeof *specimens);
    for (size_t i = 0; i < choices.len; i++) {
        const Choice *choice = map_at(&choices, i);
        const Part *part = &outline.parts.at[choice->part];
        Excerpt excerpt = excerpt_around(scope, &outline, choice->part);
        if (excerpt.text.len <= EXCERPT_MAX)
            PUSH(scope, *specimens) = (Specimen){path,
                                                 copy_str(scope, part->opcode),
                                                 part->kind == PART_INSTRUCTION,
                                                 excerpt,
                                                 part->form,
                                                 choice->rank};
    }
}

static void add_module(Task *task, void *context)
{
    Collector *collector = context;
    if (task->error)
        fail("%s", task->error);
    const Specimens *specimens = task->result;
    EACH (Specimen, specimen, *specimens) {
        Specimen *kept = map_add(&collector->by_form, specimen->form, NULL);
        if (kept->path && kept->rank <= specimen->rank)
            continue;
        *kept = *specimen;
        adopt(collector->scope, (char *)kept->opcode);
        adopt(collector->scope, (char *)kept->excerpt.text.ptr);
    }
}

static Collection group_by_opcode(Scope *scope, const Map *by_form)
{
    Map by_opcode = MAP(scope, Specimens);
    for (size_t i = 0; i < by_form->len; i++) {
        const Specimen *specimen = map_at(by_form, i);
        Specimens *group = map_add(&by_opcode, digest_of(str_of(specimen->opcode)), NULL);
        PUSH(scope, *group) = *specimen;
    }
    Collection collection = {0};
    for (size_t i = 0; i < by_opcode.len; i++) {
        const Specimens *group = map_at(&by_opcode, i);
        if (group->at->is_instruction)
            PUSH(scope, collection.instructions) = *group;
        else
            PUSH(scope, collection.others) = *group;
    }
    return collection;
}

Collection collect(Scope *scope, const Harness *harness, const char *folder, const char *only,
                   uint64_t seed)
{
    Collector collector = {scope, .only = only, .seed = seed, .by_form = MAP(scope, Specimen)};
    source_find(scope, folder, &collector.paths);
    pool_run(scope, &(Work){collector.paths.len, harness->jobs, "reading", read_module, add_module,
                            &collector});
    if (!collector.by_form.len)
        fail("found no statement to mutate in '%s'", folder);
    return group_by_opcode(scope, &collector.by_form);
}

const Specimens *draw_opcode(const Collection *collection, uint64_t *seed)
{
    size_t instructions = collection->instructions.len, others = collection->others.len;
    if (!instructions || (others && random_below(seed, OTHERS_ONE_IN) == 0))
        return &collection->others.at[random_below(seed, (uint32_t)others)];
    return &collection->instructions.at[random_below(seed, (uint32_t)instructions)];
}

const Specimen *draw_specimen(const Specimens *specimens, uint64_t *seed)
{
    return &specimens->at[random_below(seed, (uint32_t)specimens->len)];
}
