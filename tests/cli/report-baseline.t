# report beside a baseline, with a mock of ptxas.
$ . "$DATA/ptxas/mock.sh"
$ save() { ptxpost report --save-baseline b.json "$@" >/dev/null; }
$ gate() { ptxpost report --baseline b.json "$@" >gate.out 2>&1; status=$?; grep -E '^(ptxpost|passed|FAILED|INCOMPLETE|gone|note):|]$' gate.out; return $status; }
$ spills() { kernel "$1" "needs $((32 + $2 / 4))" '.maxnreg 32'; }

# The compact form is sorted, and one changed kernel changes one line.
$ { start; kernel plain 'needs 72'; kernel _Z4blurPi 'needs 40;shares 40000' '.reqntid 8, 8'; kernel _Z4blurPf 'needs 100' '.maxntid 256'; spills tight 40; } >m.ptx
$ save --arch sm_86,sm_80 "$PWD/m.ptx" && cat b.json
{"version": 2, "toolkits": [], "kernels": [
  {"name": "blur", "signature": "blur(float*)", "arch": "sm_80", "registers": 100, "barriers": null, "bound": 256, "occupancy": 0.25},
  {"name": "blur", "signature": "blur(float*)", "arch": "sm_86", "registers": 100, "barriers": null, "bound": 256, "occupancy": 0.333},
  {"name": "blur", "signature": "blur(int*)", "arch": "sm_80", "registers": 40, "shared": 40000, "barriers": null, "bound": 64, "occupancy": 0.125},
  {"name": "blur", "signature": "blur(int*)", "arch": "sm_86", "registers": 40, "shared": 40000, "barriers": null, "bound": 64, "occupancy": 0.083},
  {"name": "plain", "arch": "sm_80", "registers": 72, "barriers": null, "occupancy": 0.438},
  {"name": "plain", "arch": "sm_86", "registers": 72, "barriers": null, "occupancy": 0.583},
  {"name": "tight", "arch": "sm_80", "registers": 32, "register_cap": 32, "spill_stores": 40, "spill_loads": 80, "stack": 40, "barriers": null, "occupancy": 1},
  {"name": "tight", "arch": "sm_86", "registers": 32, "register_cap": 32, "spill_stores": 40, "spill_loads": 80, "stack": 40, "barriers": null, "occupancy": 1}
]}
$ save m.ptx && cp b.json first.json && sed 's/needs 72/needs 70/' m.ptx >n.ptx && save n.ptx && diff first.json b.json | grep -c '^[<>]'
2

# Only changes are shown, worst first.
$ save m.ptx && ptxpost report --strict --baseline b.json m.ptx
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
$ { start; kernel fresh 'needs 72'; kernel _Z4blurPi 'needs 32;shares 40000' '.reqntid 8, 8'; kernel _Z4blurPf 'needs 129' '.maxntid 256'; spills tight 80; } >n.ptx
$ brief report --baseline b.json n.ptx
n.ptx on sm_80, baseline->now
      kernel         cap      regs  spill st  spill ld   stack  shared  threads  blocks       occ            limit
FAIL  tight           32        32    40->80   80->160  40->80       0    1024*       2      100%  ########  threads        worse
FAIL  blur(float*)  none  100->129         0         0       0       0      256    2->1  25%->13%  #.......  registers      worse
      fresh         none        72         0         0       0       0     896*       1       44%  ####....  registers      new
      blur(int*)    none    40->32         0         0       0   40000       64       4       13%  #.......  shared memory  changed
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
n.ptx:16:17: error: kernel 'blur': occupancy on sm_80 fell from 0.25 to 0.125 with 256 threads [regression]
n.ptx:22:17: error: kernel 'tight': spill stores on sm_80 rose from 40 to 80 bytes [regression]
n.ptx:22:17: error: kernel 'tight': stack on sm_80 rose from 40 to 80 bytes [regression]
gone: plain (sm_80)
FAILED: 1 of 4 kernels spills, 2 fail; against the baseline: 2 worse, 1 new, 1 changed, 1 gone
[1]
$ ptxpost report --baseline b.json --format markdown n.ptx 2>/dev/null
### ❌ ptxpost FAILED: 1 of 4 kernels spills, 2 fail; against the baseline: 2 worse, 1 new, 1 changed, 1 gone

`n.ptx` on sm_80, baseline->now:

|  | kernel | cap | regs | spill st | spill ld | stack | shared | threads | blocks | occ |  | limit |  |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|---|---|---|
| ❌ **FAIL** | `tight` | 32 | 32 | **40->80** | **80->160** | **40->80** | 0 | 1024\* | 2 | 100% | `########` | threads | worse |
| ❌ **FAIL** | `blur(float*)` | none | **100->129** | 0 | 0 | 0 | 0 | 256 | **2->1** | **25%->13%** | `#.......` | registers | worse |
|  | `fresh` | none | 72 | 0 | 0 | 0 | 0 | 896\* | 1 | 44% | `####....` | registers | new |
|  | `blur(int*)` | none | 40->32 | 0 | 0 | 0 | 40000 | 64 | 4 | 13% | `#.......` | shared memory | changed |

\* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"

```text
error: n.ptx: kernel 'blur': occupancy on sm_80 fell from 0.25 to 0.125 with 256 threads [regression]
error: n.ptx: kernel 'tight': spill stores on sm_80 rose from 40 to 80 bytes [regression]
error: n.ptx: kernel 'tight': stack on sm_80 rose from 40 to 80 bytes [regression]
```

```text
gone: plain (sm_80)
```
[1]
$ ptxpost report --baseline b.json --format json n.ptx 2>/dev/null | grep -o -E '"change": "[a-z]*"|"gone".*|^  {"name.*}]'
"change": "new"
"change": "changed"
"change": "worse"
"change": "worse"
"gone": [
  {"name": "plain", "arch": "sm_80"}]
$ sed 's/needs 42/needs 32/' m.ptx >better.ptx && ptxpost report --baseline b.json --all better.ptx
better.ptx on sm_80, baseline->now
kernel         cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
tight           32    32     40->0     80->0  40->0       0    1024*       2  100%  ########  threads        better
plain         none    72         0         0      0       0     896*       1   44%  ####....  registers
blur(int*)    none    40         0         0      0   40000       64       4   13%  #.......  shared memory
blur(float*)  none   100         0         0      0       0      256       2   25%  ##......  registers
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
passed: 0 of 4 kernels spill; against the baseline: 1 better, 3 unchanged

# Each figure fails by itself, also in a callee.
$ for key in spill_stores spill_loads stack; do
>   sed "s/\"$key\": [0-9]*/\"$key\": 4/" first.json >b.json && findings report --baseline b.json m.ptx
> done
m.ptx:22:17: error: kernel 'tight': spill stores on sm_80 rose from 4 to 40 bytes [regression]
m.ptx:22:17: error: kernel 'tight': spill loads on sm_80 rose from 4 to 80 bytes [regression]
m.ptx:22:17: error: kernel 'tight': stack on sm_80 rose from 4 to 40 bytes [regression]
[1]
$ { start; kernel k 'needs 40;in a callee'; } >calls.ptx && save calls.ptx && gate --ptxas-option=-maxrregcount=32 calls.ptx
calls.ptx:4:17: error: kernel 'k': spill stores on sm_80 rose from 0 to 32 bytes [regression]
calls.ptx:4:17: error: kernel 'k': stack on sm_80 rose from 0 to 32 bytes [regression]
FAILED: 1 of 1 kernel spills, 1 fails; against the baseline: 1 worse
[1]

# A kernel that is not linked yet passes no baseline, not even its own.
$ { start; echo '.extern .func f();'; kernel k ''; } >extern.ptx && gate extern.ptx
extern.ptx:5:17: error: kernel 'k': its figures on sm_80 are not final, so the baseline cannot vouch for it [unmeasured]
note: a kernel has unknown figures because it is not device-linked yet
FAILED: 0 of 1 kernel spills, 1 has unknown figures, 1 fails; against the baseline: 1 better
[1]
$ save extern.ptx && gate extern.ptx
extern.ptx:5:17: error: kernel 'k': its figures on sm_80 are not final, so the baseline cannot vouch for it [unmeasured]
note: a kernel has unknown figures because it is not device-linked yet
FAILED: 0 of 1 kernel spills, 1 has unknown figures, 1 fails; against the baseline: 1 unchanged
[1]

# A new kernel may not spill, unless it is one more copy of a known one.
$ { start; spills known 40; } >known.ptx && save known.ptx
$ { cat known.ptx; spills fresh 4; kernel harmless ''; } | gate
<stdin>:10:17: error: kernel 'fresh': it is new, and has 4 bytes of spill stores on sm_80 [regression]
FAILED: 2 of 3 kernels spill, 1 fails; against the baseline: 2 new, 1 unchanged
[1]
$ cp known.ptx copy.ptx && gate known.ptx copy.ptx
passed: 2 of 2 kernels spill; against the baseline: 2 unchanged

# A kernel is the same with a new parameter, in another anonymous namespace, or in a new CUB.
$ same() { { start; spills "$1" 40; } | save && { start; spills "$2" 44; } | gate | tail -n 1 | sed 's/.*baseline: //'; }
$ same _Z4blurPf _Z4blurPfi
1 worse
$ same _ZN36_GLOBAL__N__dc264baa_5_an_cu__Z2goPf2anEPf _ZN36_GLOBAL__N__0123abcd_5_an_cu__Z2goPf2anEPf
1 worse
$ same _Z2apIZN34_INTERNAL_dc264baa_5_an_cu__Z2goPf1hEPfEUlvE_EvT_ _Z2apIZN34_INTERNAL_0123abcd_5_an_cu__Z2goPf1hEPfEUlvE_EvT_
1 worse
$ same _ZN3cub17CUB_300001_SM_8001kIN4cuda3std3__44plusIvEEEEvv _ZN3cub21CUB_300102_SM_800_9001kIN4cuda3std3__54plusIvEEEEvv
1 worse
$ same _ZN6thrust20THRUST_200200_800_NS1kEv _ZN6thrust27THRUST_300001_SM_800_900_NS1kEv
1 worse

# Two instances of a template are two kernels, however long their names.
$ same _Z3accILi64EEvPf _Z3accILi300EEvPf
1 new, 1 gone
$ long=_Z200$(seq -s _ 100 150 | sed s/^/k/ | head -c 200)
$ same "${long}ILi1EEvv" "${long}ILi1EEvi" && sed -n 2p b.json
1 worse
  {"name": "k100_101_102_103_104_105_106_107_108_109_110_111_112_113_114_115_116_117_118_119...#70159bcbdc097f86", "arch": "sm_80", "registers": 32, "register_cap": 32, "spill_stores": 40, "spill_loads": 80, "stack": 40, "barriers": null, "occupancy": 1}
$ same "${long}ILi1EEvv" "${long}ILi2EEvv"
1 new, 1 gone

# Overloads are told apart by their parameters, also when they swap their spills.
$ { start; spills _Z1kPf 40; spills _Z1kPi 0; } | save && { start; spills _Z1kPf 0; spills _Z1kPi 40; } | gate
<stdin>:10:17: error: kernel 'k': spill stores on sm_80 rose from 0 to 40 bytes [regression]
<stdin>:10:17: error: kernel 'k': stack on sm_80 rose from 0 to 40 bytes [regression]
FAILED: 1 of 2 kernels spills, 1 fails; against the baseline: 1 worse, 1 better
[1]

# So are kernels of one name in two files, wherever the folder is, and in either form of baseline.
$ mkdir -p old/a/src old/b/src new/a/src new/b/src
$ { start; spills k 40; } | tee old/a/src/k.ptx >new/b/src/k.ptx; { start; spills k 0; } | tee old/b/src/k.ptx >new/a/src/k.ptx
$ save "$PWD/old" && grep -o '"file": [^,]*' b.json && gate new
"file": "a/src/k.ptx"
"file": "b/src/k.ptx"
new/b/src/k.ptx:4:17: error: kernel 'k': spill stores on sm_80 rose from 0 to 40 bytes [regression]
new/b/src/k.ptx:4:17: error: kernel 'k': stack on sm_80 rose from 0 to 40 bytes [regression]
FAILED: 1 of 2 kernels spills, 1 fails; against the baseline: 1 worse, 1 better
[1]
$ ptxpost report --format json old >b.json && gate new
new/b/src/k.ptx:4:17: error: kernel 'k': spill stores on sm_80 rose from 0 to 40 bytes [regression]
new/b/src/k.ptx:4:17: error: kernel 'k': stack on sm_80 rose from 0 to 40 bytes [regression]
FAILED: 1 of 2 kernels spills, 1 fails; against the baseline: 1 worse, 1 better
[1]

# With nothing else to go by, a kernel that has gone does not excuse the other.
$ { start; spills k 20; } | gate
<stdin>:4:17: error: kernel 'k': spill stores on sm_80 rose from 0 to 20 bytes [regression]
<stdin>:4:17: error: kernel 'k': stack on sm_80 rose from 0 to 20 bytes [regression]
gone: k (sm_80)
FAILED: 1 of 1 kernel spills, 1 fails; against the baseline: 1 worse, 1 gone
[1]

# Architectures: a new one passes, one that has gone fails, and two are never compared.
$ save m.ptx && gate --arch sm_80,sm_86 m.ptx
b.json: warning: the baseline has nothing for sm_86, where 1 kernel spills [not-compared]
note: the baseline has nothing to compare with for sm_86
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
$ sed s/sm_80/sm_86/ m.ptx >m86.ptx && gate m86.ptx
b.json: error: the baseline has kernels for sm_80, and this build has none [regression]
b.json: warning: the baseline has nothing for sm_86, where 1 kernel spills [not-compared]
note: the baseline has nothing to compare with for sm_86
FAILED: 1 of 4 kernels spills; against the baseline: 4 unchanged; code for sm_80 has gone
[1]
$ save m.ptx m86.ptx && gate --arch sm_80 m.ptx
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
$ { start sm_86; kernel plain 'needs 72'; } | gate m.ptx -
b.json: error: kernels such as 'blur(float*)' are no longer built for sm_86 [regression]
gone: blur(float*) (sm_86)
gone: blur(int*) (sm_86)
gone: tight (sm_86)
FAILED: 1 of 4 kernels spills; against the baseline: 3 gone, 4 unchanged; code for sm_86 has gone
[1]
$ gate --kernel 'blur(int*)' m.ptx
b.json: error: the baseline has kernels for sm_86, and this build has none [regression]
FAILED: 0 of 1 kernel spills; against the baseline: 1 unchanged; code for sm_86 has gone
[1]
$ gate --kernel tight m.ptx m86.ptx
passed: 1 of 1 kernel spills; against the baseline: 1 unchanged

# A block size that was only assumed is not a change in the code.
$ save --threads 256 m.ptx && gate m.ptx && gate --threads 32 m.ptx
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
$ save m.ptx && gate --threads 32 m.ptx
passed: 1 of 4 kernels spills; against the baseline: 4 unchanged
$ { start; kernel k ''; } | save && { start; kernel k '' '.maxntid 32'; } | gate
passed: 0 of 1 kernel spills; against the baseline: 1 unchanged
$ { start; kernel k '' '.maxntid 64'; } | save && { start; kernel k '' '.maxntid 32'; } | gate
<stdin>:4:17: error: kernel 'k': occupancy on sm_80 fell from 1 to 0.5 with 32 threads [regression]
FAILED: 0 of 1 kernel spills, 1 fails; against the baseline: 1 worse
[1]

# A baseline of 0.1 is compared at the block size that it recorded: 896 threads for "plain".
$ cp "$DATA/ptxas/baseline-1.json" b.json && sed '/tight/,$d' m.ptx >three.ptx && gate --strict three.ptx
passed: 0 of 3 kernels spill; against the baseline: 3 unchanged
$ sed 's/needs 72/needs 73/' three.ptx | brief report --baseline b.json
<stdin> on sm_80, baseline->now
      kernel   cap    regs  spill st  spill ld  stack  shared  threads  blocks      occ            limit
FAIL  plain   none  72->73         0         0      0       0      896    1->0  44%->0%  ........  registers  worse
(occupancy is at the block size that the baseline recorded)
<stdin>:4:17: error: kernel 'plain': occupancy on sm_80 fell from 0.438 to 0 with 896 threads [regression]
FAILED: 0 of 3 kernels spill, 1 fails; against the baseline: 1 worse, 2 unchanged
[1]

# Its kernels go by their symbols, however it spelt their names.
$ sed 's/"demangled": "[^"]*"/"demangled": "other"/' "$DATA/ptxas/baseline-1.json" >b.json && gate three.ptx
passed: 0 of 3 kernels spill; against the baseline: 3 unchanged

# What is no baseline for these kernels passes nothing.
$ gate known.ptx
known.ptx:4:17: error: kernel 'known': it is new, and has 40 bytes of spill stores on sm_80 [regression]
ptxpost: none of these kernels is in the baseline 'b.json'; if that is right, write a new one with --save-baseline
gone: blur (sm_80)
gone: blur (sm_80)
gone: plain (sm_80)
INCOMPLETE: 1 of 1 kernel spills, 1 fails; against the baseline: 1 new, 3 gone
[2]
$ for text in '{"version": 1, "modules": []}' '{"version": 2, "kernels": []}' '{"version": 3}' '{"kernels": []}' \
>   '{"version": 2, "kernels": [{"name": "k", "arch": "sm_80", "registers": "8", "occupancy": 1}]}' '<<<<<<< HEAD'; do
>   echo "$text" >b.json; gate m.ptx
> done
ptxpost: b.json: this baseline has no kernels, and so would pass anything; write one with 'ptxpost report --save-baseline'
ptxpost: b.json: this baseline has no kernels, and so would pass anything; write one with 'ptxpost report --save-baseline'
ptxpost: b.json: its format is version 3, and this ptxpost reads up to version 2; update ptxpost
ptxpost: b.json: "version" is missing or wrong; write a baseline with 'ptxpost report --save-baseline'
ptxpost: b.json: "registers" of 'k' is missing or wrong; write a baseline with 'ptxpost report --save-baseline'
ptxpost: b.json: it has a merge conflict; resolve it, or write a new baseline with --save-baseline
[2]
$ ptxpost list --format json m.ptx >b.json && gate m.ptx
ptxpost: b.json: "occupancy" of 'plain' is missing or wrong; write a baseline with 'ptxpost report --save-baseline'
[2]

# Saving never destroys another file, nor hides a failure, nor records part of a build.
$ ptxpost report --save-baseline m.ptx n.ptx
ptxpost: --save-baseline would replace 'm.ptx', which is not a baseline; name another file
[2]
$ echo '{"kernels": []}' >p.json && ptxpost report --save-baseline p.json n.ptx
ptxpost: --save-baseline would replace 'p.json', which is not a baseline; name another file
[2]
$ cp first.json b.json && gate --save-baseline b.json n.ptx | grep ^ptxpost
ptxpost: 'b.json' was not written, since this build fails against it; to accept the build, leave out --baseline
$ save m.ptx missing.ptx
ptxpost: cannot read 'missing.ptx': No such file or directory
ptxpost: 'b.json' was not written, since not everything was measured
[2]
$ cmp first.json b.json
$ gate --save-baseline b.json better.ptx && ! cmp -s first.json b.json
passed: 0 of 4 kernels spill; against the baseline: 1 better, 3 unchanged
