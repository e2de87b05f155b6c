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
* no thread bound: the largest block that can launch; choose one with --threads
$ cat m.ptx | ptxpost report --threads 128 --shared 20000 --arch sm_86
<stdin> on sm_86 (its target is sm_80)
kernel         cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur(float*)  none   100         0         0      0       0      256       2  33%  ###.....  registers
blur(int*)    none    40         0         0      0   40000       64       1   4%  ........  shared memory
plain         none    72         0         0      0       0      128       4  33%  ###.....  shared memory

# Before and after a policy, in each format.
$ rule '"maxnreg": 80'
$ ptxpost report -p p.json m.ptx
m.ptx on sm_80, before->after the policy
kernel             cap     regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur(float*)  none->80  100->80     0->80    0->160  0->80       0      256    2->3  25%->38%  ###.....  registers
blur(int*)        none       40         0         0      0   40000       64       4       13%  #.......  shared memory
plain             none       72         0         0      0       0     896*       1       44%  ####....  registers
* no thread bound: the largest block that can launch; choose one with --threads
$ ptxpost report -p p.json m.ptx --format markdown
### `m.ptx` on sm_80, before->after the policy

| kernel | cap | regs | spill st | spill ld | stack | shared | threads | blocks | occ |  | limit |
|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|---|
| `blur(float*)` | none->80 | 100->80 | 0->80 | 0->160 | 0->80 | 0 | 256 | 2->3 | 25%->38% | `###.....` | registers |
| `blur(int*)` | none | 40 | 0 | 0 | 0 | 40000 | 64 | 4 | 13% | `#.......` | shared memory |
| `plain` | none | 72 | 0 | 0 | 0 | 0 | 896* | 1 | 44% | `####....` | registers |

\* no thread bound: the largest block that can launch; choose one with --threads
$ { start; kernel _Z4blurPf 'needs 100' '.maxntid 256'; } >one.ptx
$ ptxpost report -p p.json one.ptx --format json
{"version": 1, "modules": [
  {"file": "one.ptx", "ptx_version": "8.0", "target": "sm_80", "cuda": "12.0", "lowest_version": "7.0", "lowest_cuda": "11.0", "arch": "sm_80", "unlinked": false, "kernels": [
    {"name": "_Z4blurPf", "demangled": "blur(float*)", "line": 4, "target": "sm_80", "maxntid": [256, 1, 1], "reqntid": null, "minnctapersm": null, "maxnreg": 80, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 80, "rules": ["kernels[0]"], "registers": 80, "spill_stores": 80, "spill_loads": 160, "stack": 80, "shared": 0, "callee_spill_stores": 0, "threads": 256, "blocks_per_sm": 3, "occupancy": 0.375, "threads_from": "bound", "limited_by": "registers", "before": {"registers": 100, "spill_stores": 0, "spill_loads": 0, "stack": 0, "shared": 0, "callee_spill_stores": 0, "threads": 256, "blocks_per_sm": 2, "occupancy": 0.25, "register_cap": 255}}]}
]}
$ echo '{"target": "sm_75"}' >older.json && ptxpost report -p older.json one.ptx
one.ptx on sm_75, before->after the policy (before: sm_80)
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur    none   100         0         0      0       0      256       2  25%->50%  ####....  registers

# The table fits the terminal. In a log, a long name has a line of its own.
$ { start; kernel "first_$(seq -s _ 25)_last" 'needs 40'; kernel short 'needs 32'; } >long.ptx
$ for columns in 100 72 50 36; do COLUMNS=$columns ptxpost report --threads 64 long.ptx; done
long.ptx on sm_80
kernel                       cap  regs  spill st  shared  threads  blocks   occ            limit
first_1_2_3_..._24_25_last  none    40         0       0       64      24   75%  ######..  registers
short                       none    32         0       0       64      32  100%  ########  threads
long.ptx on sm_80
kernel                     cap  regs  spill st  threads   occ  limit
first_1_2_3...24_25_last  none    40         0       64   75%  registers
short                     none    32         0       64  100%  threads
long.ptx on sm_80
kernel                   cap  regs  spill st   occ
first_1_2_...4_25_last  none    40         0   75%
short                   none    32         0  100%
long.ptx on sm_80
kernel          regs  spill st   occ
first_..._last    40         0   75%
short             32         0  100%
$ ptxpost report --threads 64 long.ptx
long.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
first_1_2_3_4_5_6_7_8_9_10_11_12_13_14_15_16_17_18_19_20_21_22_23_24_25_last
        none    40         0         0      0       0       64      24   75%  ######..  registers
short   none    32         0         0      0       0       64      32  100%  ########  threads

# Budgets: met exactly, and missed by the least.
$ rule '"maxnreg": 80, "budget": {"registers": 80, "spill_bytes": 80, "stack_bytes": 80, "occupancy": 0.38}'
$ findings report --strict -p p.json m.ptx
$ rule '"maxnreg": 80, "budget": {"registers": 79, "spill_bytes": 79, "stack_bytes": 79, "occupancy": 0.39}'
$ findings report -p p.json m.ptx
m.ptx:4:17: error: kernel 'blur': 80 registers, but the budget for registers is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': 80 bytes of spill stores, but the budget for spill_bytes is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': 80 bytes of stack, but the budget for stack_bytes is 79 (from kernels[0]) [budget-exceeded]
m.ptx:4:17: error: kernel 'blur': occupancy is 0.375 with 256 threads, limited by registers, but the budget asks for 0.39 (from kernels[0]) [budget-exceeded]
[1]

# A fallback's budget gives way to that of an ordinary rule, wherever it stands.
$ echo '{"kernels": [{"match": "plain", "budget": {"registers": 71}},
>   {"match": "*", "budget": {"registers": 200}, "if_absent": true}]}' >p.json
$ findings report -p p.json m.ptx
m.ptx:17:17: error: kernel 'plain': 72 registers, but the budget for registers is 71 (from kernels[0]) [budget-exceeded]
[1]

# Spills count wherever the cap pushes them.
$ { start; kernel _Z4blurPf 'needs 100;in a callee' '.maxntid 256'; } >callee.ptx
$ rule '"maxnreg": 80, "budget": {"spill_bytes": 0}'
$ brief report -p p.json callee.ptx
callee.ptx on sm_80, before->after the policy
kernel       cap     regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur    none->80  100->80   0->0+80         0  0->80       0      256    2->3  25%->38%  ###.....  registers
+ spill stores in the functions that the kernel calls
callee.ptx:4:17: error: kernel 'blur': 80 bytes of spill stores, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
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
k       128   129         0         0      0       0      512       0   0%  ........  registers
<stdin>:4:17: error: kernel 'k': a block of 512 threads cannot launch on sm_80 with 129 registers each [unlaunchable]
    .visible .entry k()
                    ^
  help: a cap that would fit is "maxnreg": 128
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
k       none    16         0         0      0       1       0*       0   0%  ........  shared memory
* no thread bound: the largest block that can launch; choose one with --threads
<stdin>:4:17: error: kernel 'k': a block needs more shared memory than sm_80 has [unlaunchable]
[1]
$ { start; kernel k 'shares 0'; } | findings report --strict --shared 166912

# A baseline, as version 1 of the format has it.
$ cp "$DATA/ptxas/baseline-1.json" old.json
$ ptxpost report --strict --baseline old.json m.ptx >/dev/null
$ sed 's/needs 100/needs 129/; s/needs 40/needs 32/; s/plain/fresh/' m.ptx >moved.ptx
$ brief report --baseline old.json moved.ptx
moved.ptx on sm_80, baseline->now
kernel         cap      regs  spill st  spill ld  stack  shared  threads  blocks       occ            limit
blur(float*)  none  100->129         0         0      0       0      256    2->1  25%->13%  #.......  registers
blur(int*)    none    40->32         0         0      0   40000       64       4       13%  #.......  shared memory
fresh         none        72         0         0      0       0     896*       1       44%  ####....  registers      new
* no thread bound: the largest block that can launch; choose one with --threads
moved.ptx:4:17: error: kernel 'blur': occupancy fell from 0.25 to 0.125 [regression]
[1]
$ rule '"maxnreg": 99' && findings report -p p.json --baseline old.json callee.ptx
callee.ptx:4:17: error: kernel 'blur': spill stores rose from 0 to 4 bytes [regression]
[1]
$ sed 's/"spill_stores": 0/"spill_stores": 9/' old.json >stores.json && findings report -p p.json --baseline stores.json one.ptx
one.ptx:4:17: error: kernel 'blur': spill loads rose from 0 to 8 bytes [regression]
[1]
$ ptxpost report --baseline old.json --format json one.ptx | grep -o '"baseline.*'
"baseline": {"registers": 100, "spill_stores": 0, "spill_loads": 0, "stack": 0, "shared": 0, "callee_spill_stores": 0, "threads": 256, "blocks_per_sm": 2, "occupancy": 0.25, "register_cap": 255}}]}
$ ptxpost report -p p.json --format json m.ptx >new.json && findings report -p p.json --baseline new.json m.ptx
$ findings report --baseline old.json long.ptx
ptxpost: none of these kernels is in the baseline 'old.json'; if that is right, write a new one with --format json
[2]
$ sed 's/"version": 1/"version": 2/' old.json >new.json && ptxpost report --baseline new.json m.ptx
ptxpost: new.json: its format is version 2, and this ptxpost reads version 1; update ptxpost
[2]
$ ptxpost list --format json m.ptx >new.json && ptxpost report --baseline new.json m.ptx
ptxpost: new.json: "registers" is missing or wrong; a baseline is the output of 'ptxpost report --format json'
[2]

# Modules that need the linker, have no kernels, or have a target that this ptxas lacks.
$ mkdir all && start >all/empty.ptx && { start sm_52; kernel k '' '.maxntid 64'; } >all/old.ptx
$ { start; echo '.extern .func f();'; kernel k '' '.maxntid 64'; } >all/extern.ptx
$ ptxpost report all
all/empty.ptx on sm_80
no kernels

all/extern.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
k       none    16         0         0      0       0       64      32  100%  ########  threads
assembled with -c, since it has unresolved externs; linking may raise these figures

all/old.ptx on sm_75 (its target is sm_52)
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
k       none    16         0         0      0       0       64      16  100%  ########  threads
$ { start sm_90a; kernel k ''; } | ptxpost report
ptxpost: 'ptxas' is too old for sm_90a; name a newer one with --ptxas
[2]
$ printf '.version 9.9\n.target sm_200\n' | ptxpost report
ptxpost: the module's target is unknown to ptxpost; name an architecture with --arch
[2]
$ ptxpost report --arch sm_89 m.ptx
ptxpost: 'ptxas' does not support sm_89; name another release with --ptxas
[2]
$ ptxpost report --arch sm_80,sm_86 m.ptx
ptxpost: report takes one --arch; run it once for each; see 'ptxpost report --help'
[2]

# Output is in the order of the inputs, however many there are.
$ mkdir many && for i in $(seq 100 229); do start >many/$i.ptx; done
$ ptxpost report -j 4 many | grep ptx >order && sort -c order && wc -l <order
130

# ptxas's own errors are shown, and the other modules still are.
$ { start; kernel _Z4blurPf 'refuses below 100' '.maxnreg 64'; } >refused.ptx
$ brief report refused.ptx one.ptx
refused.ptx:9:1: error: ptxas: Too few registers [ptxas-error]
one.ptx on sm_80
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
blur    none   100         0         0      0       0      256       2  25%  ##......  registers
[1]
$ rule '"maxnreg": 32' && findings report -p p.json refused.ptx
refused.ptx (rewritten):9:1: error: ptxas: Too few registers [ptxas-error]
[1]
$ rule '"maxnreg": 128' && ptxpost report -p p.json --threads 64 refused.ptx
refused.ptx on sm_80, after the policy (ptxas fails without it)
kernel  cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
blur    128    16         0         0      0       0       64      32  100%  ########  threads
$ { start; kernel k '' '.maxnreg 0'; } | brief report
<stdin>:5:1: error: kernel 'k': .maxnreg cannot be 0 [invalid-value]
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
m.ptx:1:1: error: ptxas failed: it gave no reason [ptxas-error]
status 1
ptxpost: m.ptx: ptxas -v gave no figures for the kernel '_Z4blurPf'; try another release with --ptxas
status 2
$ MOCK=terse ptxpost report --format json m.ptx 2>/dev/null
{"version": 1, "modules": [
]}
[2]

# A signal reaches ptxas, and the temporary files go.
$ mkfifo ready && (
>   MOCK=waits ptxpost report one.ptx &
>   read -r pid <ready && kill $! && wait $!
>   kill -l $? && ! kill -0 "$pid"
> ) 2>/dev/null
TERM

$ ls -A "$TMPDIR"
