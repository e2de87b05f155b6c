# report, with a mock of ptxas.
$ . "$DATA/ptxas/mock.sh"
$ { start; kernel _Z4blurPf 'needs 100' '.maxntid 256'; kernel _Z4blurPi 'needs 40;shares 40000' '.reqntid 8, 8'; kernel plain 'needs 72'; } >m.ptx
$ rule() { echo "{\"kernels\": [{\"match\": \"blur(float*)\", $1}]}" >p.json; }

$ ptxpost report m.ptx
m.ptx on sm_80
kernel         cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur(float*)  none   100         0         0      0       0      256       2  25%  ##......  registers
blur(int*)    none    40         0         0      0   40000       64       4  13%  #.......  shared memory
plain         none    72         0         0      0       0     896*       1  44%  ####....  registers
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
passed: 0 of 3 kernels spill
$ cat m.ptx | ptxpost report --threads 128 --shared 20000 --arch sm_86
<stdin> on sm_86 (its target is sm_80)
kernel         cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur(float*)  none   100         0         0      0       0      256       2  33%  ###.....  registers
blur(int*)    none    40         0         0      0   40000       64       1   4%  ........  shared memory
plain         none    72         0         0      0       0      128       4  33%  ###.....  shared memory
passed: 0 of 3 kernels spill

# Before and after a policy, in each format.
$ rule '"maxnreg": 80'
$ ptxpost report -p p.json m.ptx
m.ptx on sm_80, before->after the policy
kernel             cap     regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur(float*)  none->80  100->80     0->80    0->160  0->80       0      256    2->3  25%->38%  ###.....  registers
blur(int*)        none       40         0         0      0   40000       64       4       13%  #.......  shared memory
plain             none       72         0         0      0       0     896*       1       44%  ####....  registers
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
passed: 1 of 3 kernels spills
$ ptxpost report -p p.json m.ptx --format markdown
### ✅ ptxpost passed: 1 of 3 kernels spills

`m.ptx` on sm_80, before->after the policy:

| kernel | cap | regs | spill st | spill ld | stack | shared | threads | blocks | occ |  | limit |
|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|---|
| `blur(float*)` | none->80 | 100->80 | 0->80 | 0->160 | 0->80 | 0 | 256 | 2->3 | 25%->38% | `###.....` | registers |
| `blur(int*)` | none | 40 | 0 | 0 | 0 | 40000 | 64 | 4 | 13% | `#.......` | shared memory |
| `plain` | none | 72 | 0 | 0 | 0 | 0 | 896\* | 1 | 44% | `####....` | registers |

\* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
$ { start; kernel _Z4blurPf 'needs 100' '.maxntid 256'; } >one.ptx
$ ptxpost report -p p.json one.ptx --format json
{"version": 1, "passed": true, "summary": {"kernels": 1, "spilling": 1, "failing": 0, "unknown": 0, "notes": []}, "modules": [
  {"file": "one.ptx", "member": null, "image": null, "kind": "ptx", "arch": "sm_80", "toolkit": null, "ptx_version": "8.0", "target": "sm_80", "cuda": "12.0", "lowest_version": "7.0", "lowest_cuda": "11.0", "unlinked": false, "kernels": [
    {"name": "_Z4blurPf", "demangled": "blur(float*)", "line": 4, "target": "sm_80", "maxntid": [256, 1, 1], "reqntid": null, "minnctapersm": null, "maxnreg": 80, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 80, "rules": ["kernels[0]"], "registers": 80, "spill_stores": 80, "spill_loads": 160, "stack": 80, "frame": 80, "shared": 0, "dynamic_shared": 0, "barriers": null, "callee_spill_stores": 0, "threads": 256, "blocks_per_sm": 3, "occupancy": 0.375, "threads_from": "bound", "limited_by": "registers", "why_unknown": null, "passed": true, "before": {"registers": 100, "spill_stores": 0, "spill_loads": 0, "stack": 0, "frame": 0, "shared": 0, "dynamic_shared": 0, "barriers": null, "callee_spill_stores": 0, "threads": 256, "blocks_per_sm": 2, "occupancy": 0.25, "register_cap": 255}}]}
], "findings": []}
$ echo '{"target": "sm_75"}' >older.json && ptxpost report -p older.json one.ptx
one.ptx on sm_75, before->after the policy
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur    none   100         0         0      0       0      256       2  25%->50%  ####....  registers
note: without the policy, what is on sm_75 was assembled for sm_80
passed: 0 of 1 kernel spills

# The table fits the terminal. In a log, a long name has a line of its own.
$ { start; kernel "first_$(seq -s _ 25)_last" 'needs 40'; kernel short 'needs 32'; } >long.ptx
$ for columns in 100 72 50 36; do COLUMNS=$columns ptxpost report --threads 64 long.ptx; done
long.ptx on sm_80
kernel                                cap  regs  spill st  stack  threads   occ            limit
first_1_2_3_4_5_...22_23_24_25_last  none    40         0      0       64   75%  ######..  registers
short                                none    32         0      0       64  100%  ########  threads
passed: 0 of 2 kernels spill
long.ptx on sm_80
kernel                     cap  regs  spill st  threads   occ  limit
first_1_2_3...24_25_last  none    40         0       64   75%  registers
short                     none    32         0       64  100%  threads
passed: 0 of 2 kernels spill
long.ptx on sm_80
kernel                   cap  regs  spill st   occ
first_1_2_...4_25_last  none    40         0   75%
short                   none    32         0  100%
passed: 0 of 2 kernels spill
long.ptx on sm_80
kernel          regs  spill st   occ
first_..._last    40         0   75%
short             32         0  100%
passed: 0 of 2 kernels spill
$ ptxpost report --threads 64 long.ptx
long.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
first_1_2_3_4_5_6_7_8_9_10_11_12_13_14_15_16_17_18_19_20_21_22_23_24_25_last
        none    40         0         0      0       0       64      24   75%  ######..  registers
short   none    32         0         0      0       0       64      32  100%  ########  threads
passed: 0 of 2 kernels spill

# Budgets: met exactly, and missed by the least.
$ rule '"maxnreg": 80, "budget": {"registers": 80, "spill_bytes": 80, "stack_bytes": 80, "occupancy": 0.38}'
$ findings report --strict -p p.json m.ptx
$ rule '"maxnreg": 80, "budget": {"registers": 79, "spill_bytes": 79, "stack_bytes": 79, "occupancy": 0.39}'
$ findings report -p p.json m.ptx
m.ptx:4:17: error: kernel 'blur': 80 registers on sm_80, but the budget for registers is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': 80 bytes of spill stores on sm_80, but the budget for spill_bytes is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': 80 bytes of stack on sm_80, but the budget for stack_bytes is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': occupancy on sm_80 is 0.375 with 256 threads, limited by registers, but the budget asks for 0.39 (from kernels[0]) [budget-exceeded]
[1]

# A fallback's budget gives way to that of an ordinary rule, wherever it stands.
$ echo '{"kernels": [{"match": "plain", "budget": {"registers": 71}},
>   {"match": "*", "budget": {"registers": 200}, "if_absent": true}]}' >p.json
$ findings report -p p.json m.ptx
m.ptx:17:17: error: kernel 'plain': 72 registers on sm_80, but the budget for registers is 71 (from kernels[0]) [budget-exceeded]
[1]

# Spills count wherever the cap pushes them.
$ { start; kernel _Z4blurPf 'needs 100;in a callee' '.maxntid 256'; } >callee.ptx
$ rule '"maxnreg": 80, "budget": {"spill_bytes": 0}'
$ brief report -p p.json callee.ptx
callee.ptx on sm_80, before->after the policy
      kernel       cap     regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
FAIL  blur    none->80  100->80   0->0+80         0  0->80       0      256    2->3  25%->38%  ###.....  registers
+ spill stores in the functions that the kernel calls
callee.ptx:4:17: error: kernel 'blur': 80 bytes of spill stores on sm_80, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
FAILED: 1 of 1 kernel spills, 1 fails
[1]

# A cap that ptxas did not keep.
$ rule '"maxnreg": 23' && findings report -p p.json m.ptx
m.ptx:4:17: warning: kernel 'blur': ptxas takes .maxnreg 23 as 24 on sm_80 (from kernels[0]) [ignored-directive]
m.ptx:4:17: error: kernel 'blur': ptxas used 24 registers, though .maxnreg is 23 [cap-exceeded]
[1]
$ rule '"maxnreg": 24' && findings report --strict -p p.json m.ptx

# A block that cannot launch. Under .maxntid, a smaller one still can.
$ { start; kernel k 'needs 129' '.reqntid 512'; } | ptxpost report
<stdin> on sm_80
      kernel  cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
FAIL  k       128   129         0         0      0       0      512       0   0%  ........  registers
<stdin>:4:17: error: kernel 'k': a block of 512 threads cannot launch on sm_80 with 129 registers each [unlaunchable]
    .visible .entry k()
                    ^
  help: a cap that would fit is "maxnreg": 128
FAILED: 0 of 1 kernel spills, 1 fails
[1]
$ { start; kernel k 'needs 128' '.reqntid 512'; } | findings report --strict
$ { start; kernel k 'needs 129' '.maxntid 512'; } | findings report
<stdin>:4:17: warning: kernel 'k': a block of 512 threads cannot launch on sm_80 with 129 registers each [unreachable-bound]
$ { start; kernel k 'needs 129'; } | findings report --threads 512
<stdin>:4:17: error: kernel 'k': a block of 512 threads cannot launch on sm_80 with 129 registers each [unlaunchable]
[1]
$ { start; kernel k 'shares 1'; } | brief report --shared 166912
<stdin> on sm_80
      kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
FAIL  k       none    16         0         0      0       1       0*       0   0%  ........  shared memory
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
<stdin>:4:17: error: kernel 'k': a block needs more shared memory than sm_80 has [unlaunchable]
FAILED: 0 of 1 kernel spills, 1 fails
[1]
$ { start; kernel k 'shares 0'; } | findings report --strict --shared 166912

# "launch" gives a kernel's block and dynamic shared memory. It outranks .maxntid and the flags.
$ echo '{"kernels": [{"match": "plain", "launch": {"threads": 128, "shared": 40000}},
>   {"match": "blur(float*)", "launch": {"threads": 96}}]}' >p.json
$ ptxpost report -p p.json --threads 512 m.ptx
m.ptx on sm_80
kernel         cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur(float*)  none   100         0         0      0       0       96       5  23%  ##......  registers
blur(int*)    none    40         0         0      0   40000       64       4  13%  #.......  shared memory
plain         none    72         0         0      0       0      128       4  25%  ##......  shared memory
passed: 0 of 3 kernels spill
$ rule '"launch": {"threads": 512}' && findings report -p p.json m.ptx
m.ptx:4:17: error: kernel 'blur': "launch" has 512 threads, but its .maxntid is 256 [unlaunchable]
[1]
$ echo '{"kernels": [{"match": "blur(int*)", "launch": {"threads": 32}}]}' >p.json && findings report -p p.json m.ptx
m.ptx:10:17: error: kernel 'blur': "launch" has 32 threads, but its .reqntid is 64 [unlaunchable]
[1]

# With no block size, a small kernel does not look starved: 1,024 threads would give 67%.
$ { start sm_86; kernel small 'needs 12'; } | ptxpost report | grep small
small   none    12         0         0      0       0     768*       2  100%  ########  threads

# The build's options reach ptxas.
$ rule '"budget": {"spill_bytes": 0}' && findings report -p p.json m.ptx
$ findings report -p p.json --ptxas-option=-maxrregcount=96 m.ptx
m.ptx:4:17: error: kernel 'blur': 16 bytes of spill stores on sm_80, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
[1]

# Architectures stand side by side, unless the terminal is too narrow. Each has its own rules.
$ rule '"when": "sm_86", "maxnreg": 64, "budget": {"spill_bytes": 0}'
$ brief report -p p.json --arch sm_86,sm_80 --threads 128 m.ptx
m.ptx on sm_80, sm_86, before->after the policy
                    sm_80 -----------------  sm_86 ---------------------------
      kernel        regs  spill  stack  occ     regs   spill   stack       occ
FAIL  blur(float*)   100      0      0  25%  100->64  0->144  0->144  33%->67%
      blur(int*)      40      0      0  13%       40       0       0        8%
      plain           72      0      0  44%       72       0       0       58%
m.ptx:4:17: error: kernel 'blur': 144 bytes of spill stores on sm_86, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
FAILED: 1 of 3 kernels spills, 1 fails
[1]
$ COLUMNS=45 ptxpost report --arch sm_80,sm_86 --kernel 'blur*' m.ptx
m.ptx on sm_80, sm_86
kernel        arch   regs  spill st  occ
blur(float*)  sm_80   100         0  25%
blur(float*)  sm_86   100         0  33%
blur(int*)    sm_80    40         0  13%
blur(int*)    sm_86    40         0   8%
passed: 0 of 2 kernels spill

# Triage. What --top hides is still judged, and what --kernel leaves out is not.
$ { start; kernel c 'needs 40;shares 100'; kernel a 'needs 90' '.maxnreg 80'; kernel d 'needs 200'; kernel b 'needs 60' '.maxnreg 32'; } >four.ptx
$ for key in spills stack registers shared occupancy name; do
>   echo $key: $(ptxpost report --threads 128 --sort $key four.ptx | grep -o '^[a-d] ')
> done
spills: b a d c
stack: b a d c
registers: d a c b
shared: c b a d
occupancy: d a c b
name: a b c d
$ ptxpost report --threads 128 --top 1 four.ptx
four.ptx on sm_80
kernel  cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
b        32    32       112       224    112       0      128      16  100%  ########  threads
and 3 more kernels
passed: 2 of 4 kernels spill
$ ptxpost report --top 2 --sort registers --format json four.ptx | grep -o -E '"(name|rank)": [^,]*[^],}]'
"name": "d"
"rank": 1
"name": "a"
"rank": 2
$ echo '{"kernels": [{"match": "c", "budget": {"registers": 32}}]}' >p.json
$ findings report -p p.json --sort spills --top 1 four.ptx
four.ptx:4:17: error: kernel 'c': 40 registers on sm_80, but the budget for registers is 32 (from kernels[0]) [budget-exceeded]
[1]
$ ptxpost report -p p.json --threads 128 --kernel a --kernel 'd*' four.ptx
four.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
a         80    80        40        80     40       0      128       6  38%  ###.....  registers
d       none   200         0         0      0       0      128       2  13%  #.......  registers
passed: 1 of 2 kernels spills
$ findings report --kernel none four.ptx
ptxpost: --kernel matched no kernel; see the names with 'ptxpost list'
[2]
$ findings report --sort speed four.ptx
ptxpost: --sort takes spills, registers, stack, shared, occupancy or name, not 'speed'
[2]

# Every format gives the verdict and the findings.
$ ptxpost report -p p.json --threads 128 --top 2 --format markdown four.ptx 2>/dev/null
### ❌ ptxpost FAILED: 2 of 4 kernels spill, 1 fails

`four.ptx` on sm_80:

|  | kernel | cap | regs | spill st | spill ld | stack | shared | threads | blocks | occ |  | limit |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|---|
| ❌ **FAIL** | `c` | none | 40 | 0 | 0 | 0 | 100 | 128 | 12 | 75% | `######..` | registers |
|  | `b` | 32 | 32 | 112 | 224 | 112 | 0 | 128 | 16 | 100% | `########` | threads |

And 2 more kernels.

```text
error: four.ptx: kernel 'c': 40 registers on sm_80, but the budget for registers is 32 (from kernels[0]) [budget-exceeded]
```
[1]
$ ptxpost report -p p.json --format json four.ptx 2>/dev/null | sed -n '1p; /"findings"/,$p'
{"version": 1, "passed": false, "summary": {"kernels": 4, "spilling": 2, "failing": 1, "unknown": 0, "notes": []}, "modules": [
], "findings": [
  {"rule": "budget-exceeded", "severity": "error", "file": "four.ptx", "line": 4, "column": 17, "kernel": "c", "message": "40 registers on sm_80, but the budget for registers is 32 (from kernels[0])", "help": "change the kernel or its cap ('ptxpost tune' shows the choices), or change the budget"}]}

# Markdown fits into a comment on GitHub, and leads with the worst.
$ { start; for i in $(seq 1500); do printf '.entry k%0150d()\n.maxnreg 24\n{\n// needs %d\n}\n' $i $((i + 24)); done; } >huge.ptx
$ echo '{"kernels": [{"match": "*", "budget": {"spill_bytes": 0}}]}' >p.json
$ ptxpost report -p p.json --format markdown huge.ptx >huge.md 2>/dev/null; test "$(wc -c <huge.md)" -lt 65536
$ grep -v -E '^(\||error: |$)' huge.md; grep -m 1 -o '0001500` | 24 | 24 | 6000' huge.md
### ❌ ptxpost FAILED: 1500 of 1500 kernels spill, 1500 fail
`huge.ptx` on sm_80:
There is no room for 1292 more rows.
\* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
```text
and 1453 more
```
0001500` | 24 | 24 | 6000

# A file's name stays text.
$ cp one.ptx 'a|`b`.ptx' && ptxpost report --format markdown 'a|`b`.ptx' one.ptx | grep -o '| [^|]*a.|.*'
| ``` a\|`b`.ptx ``` |

# Modules that need the linker, have no kernels, or have a target that this ptxas lacks.
$ mkdir all && start >all/empty.ptx && { start sm_52; kernel old '' '.maxntid 64'; } >all/old.ptx
$ { start; echo '.extern .func f();'; kernel k '' '.maxntid 64'; } >all/extern.ptx
$ ptxpost report all
2 files on sm_75, sm_80
        sm_75 ------------------  sm_80 ------------------
kernel  regs  spill  stack   occ  regs  spill  stack   occ  file
k                                   16    0+?      ?  100%  extern.ptx
old       16      0      0  100%                            old.ptx
+ spill stores in the functions that the kernel calls
? unknown, and so within no budget
note: a kernel has unknown figures because it is not device-linked yet
passed: 0 of 2 kernels spill, 1 has unknown figures
$ { start sm_100 | sed s/8.0/8.6/; kernel k ''; } | ptxpost report
ptxpost: 'ptxas' is too old for sm_100; name a newer one with --ptxas
INCOMPLETE: no kernel was measured
[2]
$ printf '.version 9.9\n.target sm_200\n' | ptxpost report
ptxpost: the module's target is unknown to ptxpost; name an architecture with --arch
INCOMPLETE: no kernel was measured
[2]
$ ptxpost report --arch sm_89 m.ptx
ptxpost: 'ptxas' does not support sm_89; name another release with --ptxas
INCOMPLETE: no kernel was measured
[2]

# What is unknown is within no budget, unless the rule allows that.
$ echo '{"kernels": [{"match": "k", "budget": {"registers": 16, "spill_bytes": 0, "stack_bytes": 0}}]}' >p.json
$ findings report -p p.json all/extern.ptx
all/extern.ptx:5:17: error: kernel 'k': the budget for spill_bytes cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
all/extern.ptx:5:17: error: kernel 'k': the budget for stack_bytes cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
[1]
$ sed 's/"budget"/"allow": ["budget-unknown"], &/' p.json >lenient.json && findings report -p lenient.json all/extern.ptx
$ { start; echo '.extern .func f();'; kernel k 'needs 30' '.maxnreg 24'; } | findings report -p p.json
<stdin>:5:17: error: kernel 'k': 24 registers on sm_80, but the budget for registers is 16 (from kernels[0]) [budget-exceeded]
<stdin>:5:17: error: kernel 'k': at least 24 bytes of spill stores on sm_80, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
<stdin>:5:17: error: kernel 'k': at least 24 bytes of stack on sm_80, but the budget for stack_bytes is 0 (from kernels[0]) [budget-exceeded]
[1]

# This ptxas counts no barriers, as 12.4 and older do not. From sm_90 on they may limit the blocks.
$ { start sm_90; kernel small '' '.maxntid 64'; kernel large '' '.maxntid 1024'; } | ptxpost report
<stdin> on sm_90
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
small   none    16         0         0      0       0       64       ?     ?
large     64    16         0         0      0       0     1024       2  100%  ########  threads
? unknown, and so within no budget
passed: 0 of 2 kernels spill, 1 has unknown figures

# A gate that saw no kernel has not passed.
$ ptxpost report all/empty.ptx
ptxpost: there is no kernel to measure
INCOMPLETE: no kernel was measured
[2]

# Output is in the order of the inputs, however many there are.
$ mkdir many && for i in $(seq 100 229); do { start; kernel k ''; } >many/$i.ptx; done
$ ptxpost report -j 4 many | grep -o '[0-9]*.ptx' >order && sort -c order && wc -l <order
130

# ptxas's own errors are shown, and the other modules still are.
$ { start; kernel _Z4blurPf 'refuses below 100' '.maxnreg 64'; } >refused.ptx
$ brief report refused.ptx one.ptx
one.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur    none   100         0         0      0       0      256       2  25%  ##......  registers
refused.ptx:9:1: error: kernel 'blur': ptxas: Too few registers [ptxas-error]
FAILED: 1 error; 0 of 1 kernel spills
[1]
$ rule '"maxnreg": 32' && findings report -p p.json refused.ptx
refused.ptx:9:1: error: kernel 'blur': ptxas: Too few registers [ptxas-error]
[1]
$ rule '"maxnreg": 128' && ptxpost report -p p.json --threads 64 refused.ptx
refused.ptx on sm_80
kernel  cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
blur    128    16         0         0      0       0       64      32  100%  ########  threads
note: without the policy, ptxas refuses a module
passed: 0 of 1 kernel spills
$ { start; kernel k '' '.maxnreg 0'; } | brief report
<stdin>:5:1: error: kernel 'k': .maxnreg cannot be 0 [invalid-value]
FAILED: 1 error; no kernel was measured
[1]

# A ptxas that is missing or broken is never a pass.
$ ptxpost report --ptxas ./missing m.ptx
ptxpost: cannot run './missing': No such file or directory; install the CUDA toolkit and put ptxas on PATH, or name it with --ptxas
[2]
$ for MOCK in stranger old crashes mute terse; do MOCK=$MOCK findings report m.ptx; echo "status $?"; done
ptxpost: 'ptxas' does not behave like ptxas: its --help names no architecture
status 2
ptxpost: 'ptxas' is too old for this module (Unsupported .version 8.0; current version is '7.8'); use a newer one, or set "max_version" in the policy
status 2
ptxpost: 'ptxas' crashed (Killed); try another release with --ptxas
status 2
m.ptx:1:1: error: ptxas: it failed, and gave no reason [ptxas-error]
status 1
ptxpost: m.ptx: ptxas -v gave no figures for the kernel '_Z4blurPf'; try another release with --ptxas
status 2
$ MOCK=terse ptxpost report --format json m.ptx 2>/dev/null
{"version": 1, "passed": false, "summary": {"kernels": 0, "spilling": 0, "failing": 0, "unknown": 0, "notes": []}, "modules": [
], "findings": []}
[2]

# A signal reaches ptxas, and the temporary files go.
$ mkfifo ready && (
>   MOCK=waits ptxpost report one.ptx &
>   read -r pid <ready && kill $! && wait $!
>   kill -l $? && ! kill -0 "$pid"
> ) 2>/dev/null
TERM

$ ls -A "$TMPDIR"
