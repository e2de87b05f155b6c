/* What the validator's files share. */
#ifndef VALIDATE_STATE_H
#define VALIDATE_STATE_H

#include "isa/verdict.h"
#include "names/reach.h"
#include "validate/validator.h"

enum { HAZARDS_MAX = 14 };

#define UNSYNCED_WARP_FORMS "shfl|vote !sync"

/* What a function's own code does, as far as it matters to the kernels that reach it. */
typedef enum {
    FACT_NEEDS_REGISTERS, /* the most that one instruction needs */
    FACT_RAISES_MOST,     /* the largest setmaxnreg.inc */
    FACT_RAISES_LEAST,    /* the smallest */
    FACT_LOWERS_MOST,     /* the largest setmaxnreg.dec */
    FACT_LOWERS_LEAST,    /* the smallest */
    FACT_SHARED_POINTER,  /* a parameter is .ptr .shared, which is dynamic shared memory */
    FACT_HAZARD,          /* plus the number of a hazard: the first code that it affects */
    FACT_KIND_COUNT = FACT_HAZARD + HAZARDS_MAX
} FactKind;

typedef struct {
    FactKind kind;
    SymbolId function;
    unsigned value;
    const char *mnemonic;
    Place place;
    bool may_be_dead; /* only for FACT_LOWERS_MOST */
} Fact;

/* What an InstructionTag stands for. */
typedef struct {
    const char *mnemonic;
    unsigned registers_needed;
    unsigned hazards; /* a bit for each */
} TagInfo;

/* A pragma that rules out dynamic shared memory. */
typedef struct {
    const Pragma *pragma; /* NULL if there is none */
    const char *cause;
    Place place;
} StaticSharedPragma;

/* A kernel that has facts or refers to other symbols. It is judged when all of them are known. */
typedef struct {
    SymbolId symbol;
    RuleSet allowed;
    const char *target_cause; /* the rule that gave it a target, or NULL */
    const char *tuning_cause; /* the last rule that changed a directive that bears on its cap */
    Cap cap;                  /* on the architecture where it is lowest */
    const char *cap_cause;    /* the part of the policy that set that, or NULL */
    bool has_fixed_count;     /* ptxas gives it the whole cap at launch, as setmaxnreg needs */
    unsigned threads;         /* of its bound; 0 if it has none */
    unsigned cap_for_two;     /* with which two such blocks would share a multiprocessor */
    unsigned fixed_before;    /* the count that it had without the policy; 0 if none was fixed */
    uint64_t shared;          /* bytes of static shared memory, with all that it reaches */
    uint64_t least_shared;    /* the same, as the laxest ptxas counts it */
    SymbolId largest_shared;
    StaticSharedPragma *static_shared;
} KernelRecord;

/* A call from a kernel that the policy has capped. */
typedef struct {
    SymbolId kernel, callee;
    Place place;
} CappedCall;

/* The last instruction that is affected by a hazard if it turns out to be in a loop. */
typedef struct {
    uint64_t offset; /* 0 if there is none */
    const char *mnemonic;
    Place place;
} Poll;

/* The end of a function's last loop. */
typedef struct {
    SymbolId function;
    uint32_t edges; /* the newest of its edges in the name table at that point */
} LastLoop;

/* The function whose body is being read. */
typedef struct {
    const CheckedHeader *header;
    bool has_facts;
    size_t facts[FACT_KIND_COUNT]; /* indexes in Validator.facts, counting from 1 */
    Poll polls[HAZARDS_MAX];
    StaticSharedPragma *static_shared;
} Body;

typedef struct {
    size_t finding; /* its index */
    Digest name;
} EarlyUse;

struct Validator {
    Scope *scope;
    ValidatorSetup setup;
    ModuleTarget input, result;
    Archs limits; /* whose limits count: those asked for, or else the target */
    CheckContext context;
    bool fragment;         /* there is no header, and the module around it may declare more */
    bool declares_64_bits; /* .address_size 64 */
    bool warned_of_32_bits;
    bool by_llvm, tuned; /* llc wrote it; the policy has changed a kernel's directives */

    Uses uses;
    Buf form;
    Map files;                /* from a .file's number to its name */
    Map unknown_pragmas;      /* a set */
    VEC(EarlyUse) early_uses; /* the first few names that were reported as undeclared */
    Map undeclared;   /* a set: each name, with its function, that was reported or excused */
    Map places;       /* of the few symbols that a finding may come to be about */
    unsigned options; /* of .target, as bits; the input's, whether kept or not */
    Place target_at, debug_at, loc_at; /* `file` is NULL until there is one */
    const Target *last_target;
    bool any_section, debug_info, debug_abbrev, has_constants;

    unsigned watched_hazards; /* as bits */
    Map tags;                 /* a TagInfo's number is its tag - 1 */
    Body body;
    VEC(Fact) facts;
    VEC(KernelRecord) kernels;
    VEC(CappedCall) capped_calls;
    VEC(LastLoop) loops; /* only while a hazard is watched */
};

static inline bool is_newer_ptx(const Validator *v)
{
    return v->input.version > version_latest();
}

static inline bool is_removed(Need need, Version version)
{
    return need.removed && version >= need.removed;
}

static inline SymbolId current_function(const Validator *v)
{
    return v->body.header->function->symbol;
}

/* The part of the policy behind the target, for this kernel if there is one. */
static inline const char *target_cause_of(const Validator *v, const KernelRecord *kernel)
{
    return kernel && kernel->target_cause ? kernel->target_cause : v->result.target_cause;
}

/* validator.c */
/* A kernel's name is not copied, since the name table has it. */
Place keep_place(const Validator *v, const Window *in, uint64_t offset);
/* `place`, as a place in that kernel. */
Place in_kernel(const Validator *v, const KernelRecord *kernel, Place place);
/* module.c */
void validate_targets(Validator *v, const Event *event);
void validate_file(Validator *v, const Event *event);
void validate_module_end(Validator *v, bool whole);
/* Adds the source line that .loc gave to each finding that has one. */
void note_source_lines(const Validator *v);
/* symbol_check.c */
void validate_declared(Validator *v, const Window *in, uint64_t at, SymbolId id);
void validate_undeclared(Validator *v, const Event *event);
/* For an operand that has no declaration. */
void diagnose_undeclared(Validator *v, const Window *in, const Operand *operand, bool called);
Place symbol_place(const Validator *v, SymbolId id);
void check_symbols(const Validator *v);
/* call_check.c: a verdict on the operands of a call. */
InstructionVerdict call_check(const Validator *v, const Instruction *instruction);
/* The functions that kernels use, against what the ABI can pass. */
void check_abi(const Validator *v);
/* instruction_check.c */
void validate_tagged(Validator *v, const Event *event);
/* facts.c */
/* Of several of one kind in a function, keeps the one that its FactKind says. */
void note_fact(Validator *v, const Window *in, uint64_t at, FactKind kind, unsigned value,
               const char *mnemonic);
void add_fact(Validator *v, FactKind kind, unsigned value, const char *mnemonic, Place kept);
void validate_call(Validator *v, const Event *event);
void validate_body_end(Validator *v, const Event *event);
/* For each symbol, the most telling fact of this kind in it or in what it reaches; or NULL. */
const Fact **facts_reached(Scope *scope, const Validator *v, FactKind kind);
/* registers.c */
void validate_setmaxnreg(Validator *v, const Window *in, const Instruction *instruction);
void check_registers(const Validator *v);
/* memory.c */
void measure_shared(Validator *v);
/* The first kernel that has more static shared memory than `arch` allows, or NULL. */
const KernelRecord *shared_overflow(const Validator *v, const Target *arch);
void check_memory(const Validator *v);
/* gates.c: `unsynced_reported` says that shfl and vote without .sync need no more words. */
void check_gates(const Validator *v, bool unsynced_reported);
/* hazard.c */
unsigned hazards_to_watch(const Validator *v);
/* Those of the watched ones that affect an instruction, as bits. */
unsigned hazards_of(const Validator *v, const Instruction *instruction);
void note_hazards(Validator *v, const Window *in, uint64_t at, const TagInfo *info);
void validate_loop(Validator *v, const Event *event);
/* At the end of a body: what polls outside its loops may yet be called from a loop. */
void keep_unlooped_polls(Validator *v);
/* Returns whether it has spoken of shfl or vote without .sync. */
bool check_hazards(const Validator *v);
/* The lowest sm on which the module still means what it does, and the line that says so. */
typedef struct {
    unsigned sm;
    uint64_t line;
} TargetFloor;
TargetFloor hazards_target_floor(const Validator *v);
/* The lowest version from `floor` on at which the module still means what it does. */
Version hazards_version_floor(const Validator *v, Version floor);

#endif
