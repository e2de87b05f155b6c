#include "support/probe.h"

#include "io/output.h"
#include "io/temp.h"
#include "parse/parser.h"
#include "support/support.h"
#include "tool/process.h"

#include <stdlib.h>

enum { FIRST_PROBE_LINE = 5, PROBES_PER_RUN = 2000 };

/* Old versions refuse some of the declarations. That does not stop ptxas judging the rest. */
static void put_prelude(Buf *out, const Target *target, Version version, bool samplers)
{
    buf_printf(out, ".version %u.%u\n.target %s%s %s\n", VERSION_ARG(version), target->name,
               samplers ? ", texmode_independent" : "", version < 23 ? "" : ".address_size 64");
    buf_puts(out, version < 15 ? ".tex .u32 texture;"
                               : ".global .texref texture; .global .surfref surface;");
    buf_puts(out, samplers ? " .global .samplerref sampler;" : "");
    buf_printf(out,
               " .global .b32 table[8]; .shared .b32 buffer;\n"
               ".entry k %s{ .reg .pred p; .reg .b8 c; .reg .b16 h; .reg .b32 r; .reg .b64 d; "
               ".reg .b128 q; .reg .u16 u16; .reg .u32 u32; .reg .u64 u64; .reg .f16 f16; "
               ".reg .f16x2 f16x2; .reg .f32 f32; .reg .f64 f64; .reg .v2 .b32 pair; .param .b32 "
               "argument; "
               "start: places: .branchtargets start;\n",
               version < 94 ? "" : ".minperctamemory 16 ");
}

typedef struct {
    Scope *scope;
    Probe probe;
    size_t offset; /* of the probe in its module */
} Reading;

static Answer judge(void *context, const Window *in, Instruction *instruction)
{
    (void)in;
    Reading *reading = context;
    Probe *probe = &reading->probe;
    InstructionVerdict verdict =
        instruction_check(reading->scope, instruction, &(CheckContext){version_latest(), 64});
    probe->fault = verdict.message;
    probe->help = verdict.help;
    probe->tolerated = verdict.tolerated;
    if (verdict.operand) {
        probe->fault_at = (size_t)verdict.operand->span.from - reading->offset;
    } else if (verdict.fault) {
        probe->fault_at = (size_t)(verdict.part.ptr - instruction->mnemonic.ptr);
    } else {
        Buf form = {.scope = reading->scope};
        instruction_form(instruction, &verdict, &form);
        probe->form = str_of(buf_text(&form));
    }
    return (Answer){.reusable = false};
}

Probe probe_read(Scope *scope, const char *text)
{
    Scope *parsing = scope_child(scope);
    Buf module = {.scope = parsing};
    put_prelude(&module, target_find(STR("sm_90")), version_latest(), true);
    Reading reading = {scope, {text, STR(""), "it cannot be parsed"}, module.len};
    buf_printf(&module, "%s;\n}\n", text);
    static const Lint lint;
    ParserSetup setup = {source_memory(parsing, "probe.ptx", buf_str(&module)),
                         findings_new(parsing, &lint), names_new(parsing),
                         .listener = {NULL, judge, &reading}, .uncached = true};
    parse_module(parser_new(parsing, &setup));
    release(parsing);
    return reading.probe;
}

Reply reply_for(Need need, Version version)
{
    if (!need.on_target || version < need.since || (need.removed && version >= need.removed))
        return REFUSED;
    return need.deprecated && version >= need.deprecated ? WARNED : ACCEPTED;
}

Reply probe_reply(const Probe *probe, const Target *target, Version version)
{
    if (probe->fault)
        return probe->tolerated ? WARNED : REFUSED;
    return reply_for(instruction_need(probe->form, target), version);
}

/* Such a probe needs a module with texmode_independent, in which most others are wrong. */
static bool names_sampler(const Trial *trial, size_t index)
{
    return strstr(trial->questions.at[index].probe->text, "[sampler]");
}

/* A compute_ architecture checks every gate and generates no code. */
static Ending assemble(const Trial *trial, size_t from, size_t to)
{
    Scope *scope = trial->scope;
    Buf text = {.scope = scope};
    if (from == to)
        buf_printf(&text, ".version %u.%u\n.target %s\n", VERSION_ARG(trial->version),
                   trial->target->name);
    else
        put_prelude(&text, trial->target, trial->version, names_sampler(trial, from));
    for (size_t i = from; i < to; i++)
        buf_printf(&text, "%s;\n%s", trial->questions.at[i].probe->text, i + 1 == to ? "}\n" : "");
    output_save(scope, trial->module, buf_str(&text));
    release(text.ptr);
    const char *arch = format(scope, "-arch=compute_%s", trial->arch->name + strlen("sm_"));
    return process_run(scope, STRINGS(trial->ptxas, arch, trial->module, "-o", trial->output),
                       (Strings){0}, CAPTURE_ALL, "name it in PTXAS");
}

/* Takes in "ptxas FILE, line N; error   : ...". A fatal one ends the run, and so moves `*to`. */
static void note_message(Trial *trial, const char *message, size_t from, size_t *to)
{
    const char *place = strstr(message, ", line ");
    if (!place || !strstr(message, trial->module))
        return;
    char *severity;
    size_t line = strtoul(place + strlen(", line "), &severity, 10);
    bool fatal = str_starts(str_of(severity), "; fatal");
    if (line < FIRST_PROBE_LINE || from + line - FIRST_PROBE_LINE >= *to) {
        if (fatal)
            fail("%s, PTX %u.%u: %s", trial->target->name, VERSION_ARG(trial->version), message);
        return;
    }
    size_t index = from + line - FIRST_PROBE_LINE;
    Question *question = &trial->questions.at[index];
    if (question->reply != REFUSED && (fatal || str_starts(str_of(severity), "; error")))
        *question = (Question){question->probe, REFUSED, severity + strlen("; ")};
    else if (question->reply == ACCEPTED && str_starts(str_of(severity), "; warning"))
        question->reply = WARNED;
    if (fatal)
        *to = index + 1;
}

static bool broke_down(Ending ending)
{
    return ending.signal || str_find(ending.output, "<builtin>");
}

/* Returns where the replies end. A probe on which ptxas breaks down is found by halving. */
static size_t ask(Trial *trial, size_t from, size_t to)
{
    Ending ending = assemble(trial, from, to);
    if (broke_down(ending) && to - from > 1)
        return ask(trial, from, from + (to - from) / 2);
    if (broke_down(ending))
        trial->questions.at[from].reply = REFUSED;
    while (ending.output.len)
        note_message(trial, copy_str(trial->scope, str_cut(&ending.output, '\n')), from, &to);
    return to;
}

void trial_run(Trial *trial)
{
    for (size_t from = 0; from < trial->questions.len;) {
        size_t to = from + 1, end = min_size(from + PROBES_PER_RUN, trial->questions.len);
        while (to < end && names_sampler(trial, to) == names_sampler(trial, from))
            to++;
        from = ask(trial, from, to);
    }
}

bool trial_aim(Trial *trial, const Target *target)
{
    trial->target = target;
    trial->version = trial->newest;
    for (size_t i = target_count; target->since <= trial->version && i-- > 0;) {
        trial->arch = &targets[i];
        if (trial->arch->since <= trial->version && target_runs_on(target, trial->arch) &&
            ended_well(assemble(trial, 0, 0)))
            return true;
    }
    return false;
}

static void start_ptxas(Scope *scope, void *trial)
{
    process_run(scope, STRINGS(((Trial *)trial)->ptxas, "--version"), (Strings){0}, CAPTURE_ALL,
                "");
}

Trial trial_open(Scope *scope)
{
    const char *named = getenv("PTXAS"), *folder = temp_folder(scope)->path;
    Trial trial = {scope, named && *named ? named : "ptxas", format(scope, "%s/probe.ptx", folder),
                   format(scope, "%s/output", folder)};
    if (failure_of(scope, start_ptxas, &trial))
        skip_without("ptxas, on PATH or in PTXAS");
    trial.target = trial.arch = target_find(STR("sm_90"));
    for (trial.version = version_latest(); !trial.newest; trial.version--) {
        assert_true(trial.version >= trial.target->since);
        if (version_exists(trial.version) && ended_well(assemble(&trial, 0, 0)))
            trial.newest = trial.version;
    }
    return trial;
}
