#include "cmd/symptoms.h"

#include "base/buf.h"

#include <ctype.h>

/* clang-format off */
static const Symptom symptoms[] = {
    {"no kernel image is available for execution on the device",
     "no kernel image|no binary for gpu", 209,
     "The program has neither machine code for this GPU nor PTX that the driver can compile for it.",
     "ptxpost list PROGRAM\n"
     "ptxpost check --arch sm_120 PROGRAM",
     "build for this GPU's architecture, or ship PTX for an older target with no 'a' or 'f' suffix"},
    {"the provided PTX was compiled with an unsupported toolchain",
     "unsupported toolchain|unsupported ptx version", 222,
     "The driver had to compile PTX, and the module's .version is newer than the driver knows.",
     "ptxpost check --arch sm_86 --driver 535 PROGRAM\n"
     "ptxpost list FILE.ptx",
     "ship machine code for this GPU, update the driver, or lower the version with 'ptxpost apply --max-version r535'"},
    {"CUDA driver version is insufficient for CUDA runtime version",
     "driver version is insufficient|insufficient driver", 35,
     "The program was built with a newer major release of CUDA than the driver supports.",
     "ptxpost list PROGRAM\n"
     "ptxpost check --driver 535 PROGRAM",
     "update the driver, or build with an older toolkit"},
    {"too many resources requested for launch",
     "too many resources|launch out of resources", 701,
     "The block's threads together need more registers than a block may have, or there are more of them than the kernel's thread bound allows.",
     "ptxpost report --threads 1024 --kernel KERNEL PROGRAM",
     "launch smaller blocks, or make ptxas fit the registers with 'ptxpost apply --kernel KERNEL --maxntid 1024'"},
    {"too many blocks in cooperative launch",
     "too many blocks in cooperative|cooperative launch too large", 720,
     "All blocks of a cooperative launch must be on the GPU at once, and this kernel's registers or shared memory leave room for fewer.",
     "ptxpost report --threads 256 --kernel KERNEL PROGRAM",
     "launch fewer blocks, or ask for more on each multiprocessor with \"maxntid\" and \"minnctapersm\""},
    {"invalid configuration argument",
     "invalid configuration", 9,
     "The grid or the block is empty or larger than the GPU allows. A block that breaks the kernel's .maxntid or .reqntid fails too, often as \"invalid argument\".",
     "ptxpost list FILE.ptx",
     "launch at most 1024 threads in a block, within the kernel's bound"},
    {"a PTX JIT compilation failed",
     "ptx jit compilation failed|invalid ptx", 218,
     "The driver's assembler refused the PTX: it has an error, or its .target is one that this GPU cannot run.",
     "ptxpost check --arch sm_86 --verify FILE.ptx",
     "correct what check reports"},
    {"device kernel image is invalid",
     "kernel image is invalid|invalid kernel image|error invalid image", 200,
     "The driver cannot read the code: it is damaged, or in a format from a newer toolkit.",
     "ptxpost check --arch sm_86 --driver 535 PROGRAM",
     "update the driver, or build with an older toolkit"},
    {"invalid device function",
     "invalid device function", 98,
     "The code that was loaded for this GPU does not have the kernel, often because one object was built for other architectures.",
     "ptxpost check --arch sm_86 PROGRAM",
     "build every source file for the same architectures"},
    {"named symbol not found",
     "named symbol not found|cuda error not found|symbol not found", 500,
     "The module has no kernel or variable of that name. A C++ kernel goes by its mangled symbol.",
     "ptxpost list --format json FILE.ptx",
     "ask for the kernel by its symbol, or declare it extern \"C\""},
    {"Unsupported .version; current version is older",
     "unsupported .version", 0,
     "The compiler wrote a newer .version than this ptxas knows, though the code often needs nothing from it.",
     "ptxpost list FILE.ptx",
     "lower it with 'ptxpost apply --ptx-version lowest', or use a newer toolkit"},
    {"SM version specified by .target is higher than default SM version assumed",
     "specified by .target is higher|cannot be compiled to architecture|cannot be compiled for architecture", 0,
     "The module's .target is not one that ptxas can compile for the -arch that it was given.",
     "ptxpost check --arch sm_80 FILE.ptx\n"
     "ptxpost list FILE.ptx",
     "give ptxas a matching -arch, or retarget with 'ptxpost apply --target lowest'"},
    {"Instruction 'shfl' without '.sync' is not supported on .target sm_70 and higher",
     "without .sync", 0,
     "shfl and vote without .sync were removed for sm_70 in PTX 6.4.",
     "ptxpost check FILE.ptx",
     "leave the module at its old .target: it still assembles for a new GPU"},
    {"Feature requires a newer .target or PTX ISA .version",
     "requires .target|requires ptx isa|not supported on .target|does not support .target", 0,
     "An instruction or directive needs a newer target or version than the module declares.",
     "ptxpost list FILE.ptx\n"
     "ptxpost check FILE.ptx",
     "raise them with 'ptxpost apply --target lowest --ptx-version lowest'"},
    {"Unresolved extern function",
     "unresolved extern", 0,
     "The module calls a function that it does not define, and nothing was linked to it.",
     "ptxpost check --verify FILE.ptx",
     "link the library that has it (libdevice for __nv_ functions), compile with -rdc, or supply it with \"inject\""},
    {"Entry function uses too much shared data",
     "too much shared data", 0,
     "The kernel and its callees declare more static shared memory than ptxas allows for this architecture.",
     "ptxpost check --arch sm_86 --verify FILE.ptx",
     "make the large arrays dynamic (extern __shared__), and give their size at launch"},
    {"Registers are spilled to local memory",
     "registers are spilled|spill stores|register allocation failed", 0,
     "The kernel needs more registers than its cap allows. The cap comes from .maxnreg, or from a thread bound and .minnctapersm.",
     "ptxpost report --sort spills --top 10 PROGRAM\n"
     "ptxpost tune --kernel KERNEL FILE.ptx",
     "raise the cap; tune finds the lowest that does not spill"},
};
/* clang-format on */

/* Only letters and digits, in lower case: cudaErrorNoKernelImageForDevice has "nokernelimage". */
static const char *plain(Scope *scope, Str text)
{
    Buf letters = {.scope = scope};
    for (size_t i = 0; i < text.len; i++)
        if (isalnum((unsigned char)text.ptr[i]))
            buf_char(&letters, (char)tolower((unsigned char)text.ptr[i]));
    return buf_text(&letters);
}

/* "209", "error 209" or "CUDA error 209"; 0 for anything else. */
static uint64_t code_in(Str letters)
{
    static const char *const words[] = {"cuda", "error", "code"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (str_starts(letters, words[i]))
            letters = str_after(letters, strlen(words[i]));
    uint64_t code;
    return str_to_uint(letters, &code) ? code : 0;
}

const Symptom *symptom_find(Scope *scope, Str text)
{
    const char *letters = plain(scope, text);
    uint64_t code = code_in(str_of(letters));
    for (const Symptom *symptom = symptoms; symptom < symptoms + COUNT(symptoms); symptom++) {
        if ((code && code == symptom->code) ||
            strstr(letters, plain(scope, str_of(symptom->message))))
            return symptom;
        for (Str rest = str_of(symptom->phrases); rest.len;)
            if (strstr(letters, plain(scope, str_cut(&rest, '|'))))
                return symptom;
    }
    return NULL;
}
