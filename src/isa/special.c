#include "isa/special.h"

typedef enum { U32, U64, B32, PRED, U32_VECTOR } SpecialType;

static const VarDecl decls[] = {
    [U32] = {.space = KW_REG, .type = KW_U32, .lanes = 1, .count = 1},
    [U64] = {.space = KW_REG, .type = KW_U64, .lanes = 1, .count = 1},
    [B32] = {.space = KW_REG, .type = KW_B32, .lanes = 1, .count = 1},
    [PRED] = {.space = KW_REG, .type = KW_PRED, .lanes = 1, .count = 1},
    [U32_VECTOR] = {.space = KW_REG, .type = KW_U32, .lanes = 4, .count = 1},
};

typedef struct {
    char name[28];
    unsigned char len, type;
} Special;

/* clang-format off */
#define ROW(name, type) {"%" name, sizeof(name), type},
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of a string */
#define FOUR(stem, a, b, c, d, end, type) \
    ROW(stem #a end, type) ROW(stem #b end, type) ROW(stem #c end, type) ROW(stem #d end, type)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Their versions and targets are under "%" in the opcode table. */
static const Special specials[] = {
    ROW("tid", U32_VECTOR)            ROW("ntid", U32_VECTOR)
    ROW("ctaid", U32_VECTOR)          ROW("nctaid", U32_VECTOR)
    ROW("clusterid", U32_VECTOR)      ROW("nclusterid", U32_VECTOR)
    ROW("cluster_ctaid", U32_VECTOR)  ROW("cluster_nctaid", U32_VECTOR)
    ROW("cluster_ctarank", U32)       ROW("cluster_nctarank", U32)  ROW("is_explicit_cluster", PRED)
    ROW("laneid", U32)                ROW("warpid", U32)            ROW("nwarpid", U32)
    ROW("smid", U32)                  ROW("nsmid", U32)             ROW("gridid", U64)
    ROW("lanemask_eq", U32)           FOUR("lanemask_", le, lt, ge, gt, "", U32)
    ROW("clock", U32)                 ROW("clock_hi", U32)          ROW("clock64", U64)
    ROW("globaltimer", U64)           ROW("globaltimer_lo", U32)    ROW("globaltimer_hi", U32)
    ROW("total_smem_size", U32)       ROW("aggr_smem_size", U32)    ROW("dynamic_smem_size", U32)
    ROW("current_graph_exec", U64)    ROW("perctamemoryoffset", U32) ROW("perctamemorysize", U32)
    ROW("reserved_smem_offset_0", B32)
    FOUR("reserved_smem_offset_", 1, begin, end, cap, "", B32)
    FOUR("pm", 0, 1, 2, 3, "", U32)         FOUR("pm", 4, 5, 6, 7, "", U32)
    FOUR("pm", 0, 1, 2, 3, "_64", U64)      FOUR("pm", 4, 5, 6, 7, "_64", U64)
    FOUR("envreg", 0, 1, 2, 3, "", B32)     FOUR("envreg", 4, 5, 6, 7, "", B32)
    FOUR("envreg", 8, 9, 10, 11, "", B32)   FOUR("envreg", 12, 13, 14, 15, "", B32)
    FOUR("envreg", 16, 17, 18, 19, "", B32) FOUR("envreg", 20, 21, 22, 23, "", B32)
    FOUR("envreg", 24, 25, 26, 27, "", B32) FOUR("envreg", 28, 29, 30, 31, "", B32)
};
/* clang-format on */

const VarDecl *special_register(Str name)
{
    if (!str_starts(name, "%"))
        return NULL;
    for (const Special *special = specials; special < specials + COUNT(specials); special++)
        if (str_equal(name, (Str){special->name, special->len}))
            return &decls[special->type];
    return NULL;
}

void special_register_offer(Nearest *nearest)
{
    for (size_t i = 0; i < COUNT(specials); i++)
        nearest_offer(nearest, specials[i].name);
}
