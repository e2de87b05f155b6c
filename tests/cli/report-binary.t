# report on built code.
# needs: nvcc=13.0 jq
$ . "$ROOT/tests/cli/prelude.sh"
$ cp "$DATA/ptxas/callers.cu" "$DATA/ptxas/recursion.cu" .
$ ptxpost=$(command -v ptxpost); alone() { PATH=/nowhere "$ptxpost" "$@"; }

# The figures are those of the build, with its options, and need no toolkit.
$ nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=[sm_90,compute_90] -maxrregcount=32 -c callers.cu
$ alone report --threads 256 callers.o
callers.o on sm_80, sm_90
         sm_80 ------------------  sm_90 ------------------
kernel   regs  spill  stack   occ  regs  spill  stack   occ
caller     32  0+176    104  100%    32  0+180    104  100%
inlined    32    176    104  100%    32    180    104  100%
staged     10      0      0  100%    10      0      0  100%
+ spill stores in the functions that the kernel calls
passed: 2 of 3 kernels spill
$ alone report --threads 256 --arch sm_90 callers.o
callers.o on sm_90
kernel   cap  regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
caller    32    32     0+180         0    104       0      256       8  100%  ########  threads
inlined   32    32       180       204    104       0      256       8  100%  ########  threads
staged    32    10         0         0      0    1024      256       8  100%  ########  threads
+ spill stores in the functions that the kernel calls
passed: 2 of 3 kernels spill
$ alone report --arch sm_80,sm_86 callers.o >/dev/null
ptxpost: there is no kernel for sm_86; 'ptxpost list' shows the architectures
[2]
$ rule '"when": "sm_90", "budget": {"spill_bytes": 0}' && ptxpost report -p p.json callers.o 2>&1 | grep ': error: '
callers.o[2 sm_90]: error: kernel 'caller': 180 bytes of spill stores on sm_90, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
callers.o[2 sm_90]: error: kernel 'inlined': 180 bytes of spill stores on sm_90, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]

# A source compiled to an object and to PTX gets the same report.
$ figures() { ptxpost report --sort name --format json "$@" | jq -c '.modules[] | [.arch, .toolkit], (.kernels[] | del(.line))'; }
$ nvcc -arch=sm_90 -maxrregcount=32 -ptx callers.cu 2>/dev/null && figures --ptxas-option=-maxrregcount=32 callers.ptx >expected
$ figures --arch sm_90 callers.o | diff expected - && wc -l <expected
4
$ nvcc -arch=sm_80 -c recursion.cu && nvcc -arch=sm_80 -ptx recursion.cu
$ figures recursion.ptx | sed 's/"minnctapersm":6/"minnctapersm":null/' >expected && figures recursion.o | diff expected -

# The stack of a recursion is unknown on either route, and the column shows what the budget judges.
$ rule '"budget": {"stack_bytes": 4096}' && brief report -p p.json --kernel recurses recursion.o
recursion.o on sm_80
FAIL  recurses  none    25      0+32         0      ?       0    1024*       2  100%  ########  threads
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
+ spill stores in the functions that the kernel calls
? unknown, and so within no budget
recursion.o[1 sm_80]: error: kernel 'recurses': the budget for stack_bytes cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
  note: it recurses, so its stack has no bound
note: a kernel has unknown figures because it recurses, so its stack has no bound
FAILED: 1 of 1 kernel spills, 1 has unknown figures, 1 fails
[1]
$ brief report -p p.json recursion.ptx | grep error
recursion.ptx:90:17: error: kernel 'recurses': the budget for stack_bytes cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
$ ptxpost report --format json --kernel recurses recursion.o | jq -c '.modules[].kernels[] | [.stack, .frame, .why_unknown]'
[null,0,"it recurses, so its stack has no bound"]
$ ptxpost report recursion.o --save-baseline b.json >/dev/null && brief report --baseline b.json recursion.ptx
recursion.ptx:90:17: warning: kernel 'recurses': the baseline has no figure for its stack on sm_80 [not-compared]
  note: it recurses, so its stack has no bound
note: a kernel has unknown figures because it recurses, so its stack has no bound
passed: 1 of 2 kernels spills, 1 has unknown figures; against the baseline: 2 unchanged
$ sed 's/"stack": null/"stack": 0/' b.json >bounded.json && brief report --baseline bounded.json recursion.o | grep error
recursion.o[1 sm_80]: error: kernel 'recurses': its stack on sm_80 can no longer be measured [regression]

# With -rdc, a kernel has its callees' figures once it is linked, and before that passes no gate.
$ nvcc -arch=sm_80 -maxrregcount=32 -rdc=true -c callers.cu -o a.o && nvcc -arch=sm_80 -maxrregcount=32 -rdc=true -c recursion.cu -o b.o
$ rules '{"match": "calls_out", "budget": {"spill_bytes": 0}}' && brief report -p p.json --kernel calls_out b.o
b.o on sm_80
FAIL  calls_out   32     ?       0+?         0      ?       ?        ?       ?    ?
+ spill stores in the functions that the kernel calls
? unknown, and so within no budget
b.o[1 sm_80]: error: kernel 'calls_out': the budget for spill_bytes cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
  note: it is not device-linked yet
note: a kernel has unknown figures because it is not device-linked yet
FAILED: 0 of 1 kernel spills, 1 has unknown figures, 1 fails
[1]
$ ptxpost report b.o --save-baseline b.json >/dev/null && brief report --baseline b.json --kernel calls_out b.o | grep error
b.o[1 sm_80]: error: kernel 'calls_out': its figures on sm_80 are not final, so the baseline cannot vouch for it [unmeasured]
$ nvcc -arch=sm_80 -dlink a.o b.o -o linked.o && brief report -p p.json --kernel calls_out linked.o
nvlink warning : Stack size for entry function 'recurses' cannot be statically determined
linked.o on sm_80
FAIL  calls_out   32    32     0+296         0    200       0    1024*       2  100%  ########  threads
* no thread bound: at the block size with the best occupancy; choose one with --threads or "launch"
+ spill stores in the functions that the kernel calls
linked.o[1 sm_80]: error: kernel 'calls_out': 296 bytes of spill stores on sm_80, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
FAILED: 1 of 1 kernel spills, 1 fails
[1]

# PTX with no machine code beside it is assembled as it ships, without the policy's caps.
$ nvcc -gencode arch=compute_80,code=compute_80 -c callers.cu -o jit.o
$ rules '{"match": "inlined", "maxnreg": 32, "budget": {"registers": 32}}' && brief report -p p.json --threads 256 --kernel inlined jit.o
jit.o on sm_80
FAIL  inlined  none    48         0         0      0       0      256       5  63%  #####...  registers
jit.o[1 sm_80]:197:17: error: kernel 'inlined': 48 registers on sm_80, but the budget for registers is 32 (from kernels[0]) [budget-exceeded]
FAILED: 0 of 1 kernel spills, 1 fails
[1]
$ filter '/^  /d' alone report -p p.json --kernel inlined jit.o
jit.o on sm_80
FAIL  inlined  none     ?         ?         ?      ?       ?        ?       ?    ?
? unknown, and so within no budget
jit.o[1 sm_80]:197:17: error: kernel 'inlined': the budget for registers cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
note: a kernel has unknown figures because it is only PTX, and there is no ptxas to assemble it
FAILED: 0 of 1 kernel spills, 1 has unknown figures, 1 fails
[1]

# For each architecture, only the PTX that the driver would take is assembled.
$ nvcc -gencode arch=compute_80,code=compute_80 -gencode arch=compute_90,code=compute_90 -c recursion.cu -o two.o
$ ptxpost report --arch sm_86,sm_100 --format json two.o | jq -c '[.modules[] | [.target, .arch]]'
[["sm_80","sm_86"],["sm_90","sm_100"]]

# A binary does not say which source a kernel is from.
$ rules '{"match": "*", "files": "callers.cu", "budget": {"spill_bytes": 0}}' && brief report -p p.json callers.o | grep error:
p.json: error: the budget of kernels[0] was not checked: its "files" fit no input, and a binary does not keep the names of its sources [budget-unknown]

# A baseline says which toolkit built it.
$ ptxpost report callers.o --save-baseline b.json >/dev/null && sed 's/"13.0"/"12.9"/' b.json >older.json
$ alone report --baseline older.json callers.o
note: the toolkit differs: CUDA 13.0, but 12.9 in the baseline
passed: 2 of 3 kernels spill; against the baseline: 3 unchanged

# A folder means its PTX, and a gate that saw no kernel has not passed.
$ mkdir build && cp callers.o build && ptxpost report build
ptxpost: there is no .ptx file in 'build'
ptxpost: a folder means its *.ptx; name these binaries, which have device code: build/callers.o
INCOMPLETE: no kernel was measured
[2]
