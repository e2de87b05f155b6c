# .version and .target follow what the module's instructions need.
$ . "$ROOT/tests/cli/prelude.sh"
$ heading() {
>   cat >m.ptx; policy "$1"
>   rewrite m.ptx && grep -E '^\.(version|target)' out.ptx | paste -s -d ' '
> }
$ sync='shfl.sync.idx.b32 r, r, 0, 31, -1;' legacy='shfl.idx.b32 r, r, 0, 31;' elect='elect.sync r|p, -1;'

# A new target raises .version as far as it must, and never lowers it.
$ for target in sm_30 sm_52 sm_75 sm_86 sm_89 sm_90a sm_100f sm_110 sm_120; do
>   { header 3.2 sm_20; kernel k; } | heading "{\"target\": \"$target\"}"
> done
.version 3.2 .target sm_30
.version 4.1 .target sm_52
.version 6.3 .target sm_75
.version 7.1 .target sm_86
.version 7.8 .target sm_89
.version 8.0 .target sm_90a
.version 8.8 .target sm_100f
.version 9.0 .target sm_110
.version 8.7 .target sm_120
$ module | heading '{"target": "sm_75"}'
.version 8.0 .target sm_75

# So does a new directive, but only if a kernel gets it.
$ { header 1.4 sm_10; kernel k; } | heading '{"kernels": [{"match": "k", "reqntid": 32}]}'
.version 2.1 .target sm_10
$ module | heading '{"kernels": [{"match": "other", "optional": true, "pragma": "frequency 2"}]}'
.version 8.0 .target sm_90

# With a new target, the instructions count too; without one, a wrong version is the input's fault.
$ { header 5.0 sm_60; code k "$sync"; } >old.ptx
$ heading '{"target": "sm_61"}' <old.ptx
.version 6.0 .target sm_61
$ heading '{}' <old.ptx
m.ptx:6:3: error: kernel 'k': shfl.sync.idx.b32 needs PTX 6.0, but .version is 5.0 [needs-version]
  help: raise .version to 6.0 (CUDA 9.0); "version": "lowest" in a policy does that
[1]

# ptxas takes the undocumented 5.1 for 6.0, and so does ptxpost.
$ { header 5.1 sm_70; code k "$sync"; } | heading '{}'
.version 5.1 .target sm_70
$ { header 3.2 sm_30; kernel k; } | heading '{"target": "sm_70"}'
.version 5.1 .target sm_70

# "lowest" goes down or up, by target, instruction, special register, directive or parameter size.
$ lowest() { heading '{"version": "lowest"}'; }
$ { header 9.0 sm_90; kernel k; } | lowest
.version 7.8 .target sm_90
$ lowest <old.ptx
.version 6.0 .target sm_60
$ { header 9.0 sm_90; kernel a; code k "$elect"; } | lowest
.version 8.0 .target sm_90
$ { header 9.0 sm_90; code k 'mov.u32 r, %aggr_smem_size;'; } | lowest
.version 8.1 .target sm_90
$ { header 9.0 sm_90; kernel k '.reqntid 32' '.reqnctapercluster 2' .blocksareclusters; } | lowest
.version 9.0 .target sm_90
$ header 9.0 sm_80 '.entry k(.param .b8 p[4352]) { ret; }' | lowest
.version 7.0 .target sm_80
$ header 9.0 sm_80 '.entry k(.param .b8 p[4353]) { ret; }' | lowest
.version 8.1 .target sm_80
$ { header 9.0 sm_90; code k "// $elect"; } | lowest
.version 7.8 .target sm_90

# It goes as low as ptxas allows, though ptxas -c needs 3.1.
$ { header 3.2 sm_20; kernel k; } | lowest
.version 2.0 .target sm_20

# It does not cross a version at which the meaning changes.
$ header 8.0 sm_20 '.global .u32 x;' '.global .u64 p = x;' | lowest
.version 3.1 .target sm_20

# An exact version.
$ { header 8.5 sm_90; code k "$elect"; } >elect.ptx
$ heading '{"version": "8.0"}' <elect.ptx
.version 8.0 .target sm_90
$ heading '{"version": "9.0"}' <elect.ptx
.version 9.0 .target sm_90
$ heading '{"version": "7.8"}' <elect.ptx
m.ptx:6:3: error: kernel 'k': elect.sync needs PTX 8.0, but .version would be 7.8 (from "version") [needs-version]
  help: allow PTX 8.0 (CUDA 12.0), or do without it
[1]
$ heading '{"version": "8.5", "target": "sm_100"}' <elect.ptx
m.ptx:2:9: error: sm_100 needs PTX 8.6, but .version would be 8.5 (from "version") [needs-version]
  help: allow PTX 8.6 (CUDA 12.7), or do without it
[1]
$ heading '{"version": "8.5", "kernels": [{"match": "k", "pragma": "enable_smem_spilling"}]}' <elect.ptx
m.ptx:3:17: error: kernel 'k': enable_smem_spilling needs PTX 8.7, but .version would be 8.5 (from "version") [needs-version]
  help: allow PTX 8.7 (CUDA 12.8), or do without it
[1]

# A ceiling. CUDA 12.6 stays on PTX 8.5.
$ heading '{"max_version": "8.4"}' <elect.ptx
.version 8.4 .target sm_90
$ heading '{"max_version": "cuda-12.2"}' <elect.ptx
.version 8.2 .target sm_90
$ heading '{"max_version": "9.0"}' <elect.ptx
.version 8.5 .target sm_90
$ heading '{"max_version": "8.4", "version": "lowest"}' <elect.ptx
.version 8.0 .target sm_90
$ { header 9.0 sm_90; kernel k; } | heading '{"max_version": "CUDA 12.6"}'
.version 8.5 .target sm_90
$ heading '{"max_version": "cuda-11.8"}' <elect.ptx
m.ptx:6:3: error: kernel 'k': elect.sync needs PTX 8.0, but .version would be 7.8 (from "max_version") [needs-version]
  help: allow PTX 8.0 (CUDA 12.0), or do without it
[1]
$ heading '{"max_version": "8.4", "target": "sm_120"}' <elect.ptx
m.ptx:2:9: error: sm_120 needs PTX 8.7, but .version would be 8.4 (from "max_version") [needs-version]
  help: allow PTX 8.7 (CUDA 12.8), or do without it
[1]

# A target that lacks an instruction: once for each form, with the nearest target that has it.
$ { header 8.5 sm_90; code a "$elect" "$elect"; code b "$elect" 'mov.u32 r, %clusterid.x;'; } | heading '{"target": "sm_80"}'
m.ptx:6:3: error: kernel 'a': elect.sync is not available on sm_80 (from "target") [needs-target]
  help: the nearest target that has it is sm_90, from PTX 8.0; --split can give it to one kernel alone
m.ptx:14:14: error: kernel 'b': %clusterid is not available on sm_80 (from "target") [needs-target]
  help: the nearest target that has it is sm_90, from PTX 7.8; --split can give it to one kernel alone
[1]

# Targets that end in a or f are sets, not an order.
$ { header 8.0 sm_90a; code k 'wgmma.fence.sync.aligned;'; } | heading '{"target": "sm_100a"}'
m.ptx:6:3: error: kernel 'k': wgmma.fence.sync.aligned is not available on sm_100a (from "target") [needs-target]
  help: the nearest target that has it is sm_90a, from PTX 8.0; --split can give it to one kernel alone
[1]
$ { header 8.8 sm_100a; code k 'tcgen05.fence::before_thread_sync;'; } >tcgen.ptx
$ heading '{"target": "sm_103f"}' <tcgen.ptx
.version 8.8 .target sm_103f
$ heading '{"target": "sm_120a"}' <tcgen.ptx
m.ptx:6:3: error: kernel 'k': tcgen05.fence::before_thread_sync is not available on sm_120a (from "target") [needs-target]
  help: the nearest target that has it is sm_101a, from PTX 8.6; --split can give it to one kernel alone
[1]

# A raise that passes a removal is refused.
$ { header 5.0 sm_60; code k "$legacy"; } >legacy.ptx
$ heading '{"target": "sm_80"}' <legacy.ptx
m.ptx:6:3: error: kernel 'k': shfl.idx.b32 does not exist on sm_80 from PTX 6.4 on (from "target") [removed-feature]
  help: use shfl.sync with a member mask; or leave the module at a .target below sm_70, from which ptxas -arch still assembles it for a new GPU
[1]
$ heading '{"target": "sm_75"}' <legacy.ptx
m.ptx:6:3: error: kernel 'k': shfl.idx.b32: from sm_70 on, the threads of a warp no longer run in lock-step, and without .sync the result is unpredictable (from "target") [semantics-change]
  help: use the .sync form in the source; or keep the old target, which ptxas -arch still assembles for new GPUs
[1]
$ { header 1.4 sm_13; kernel k '.maxnctapersm 2'; } | heading '{"target": "sm_30"}'
m.ptx:4:1: error: kernel 'k': .maxnctapersm does not exist on sm_30 from PTX 2.1 on (from "target") [removed-feature]
  help: write .minnctapersm
[1]

# An unknown form that "lint" lets through can go up with the module, but it blocks a lowering.
$ lax() { heading "{\"lint\": {\"unknown-instruction\": \"off\", \"invalid-modifier\": \"off\"}$1}"; }
$ { header 8.5 sm_90; code k 'frobnicate.b32 r, r;'; } >unknown.ptx
$ lax <unknown.ptx
.version 8.5 .target sm_90
$ lax ', "target": "sm_100"' <unknown.ptx
.version 8.6 .target sm_100
$ lax ', "max_version": "8.5"' <unknown.ptx
.version 8.5 .target sm_90
$ lax ', "version": "lowest"' <unknown.ptx
m.ptx:6:3: error: kernel 'k': frobnicate.b32 is unknown to ptxpost, which blocks lowering .version to 7.8 (from "version") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]
$ lax ', "max_version": "8.4"' <unknown.ptx
m.ptx:6:3: error: kernel 'k': frobnicate.b32 is unknown to ptxpost, which blocks lowering .version to 8.4 (from "max_version") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]
$ lax ', "target": "sm_80"' <unknown.ptx
m.ptx:6:3: error: kernel 'k': frobnicate.b32 is unknown to ptxpost, which blocks changing the target to sm_80 (from "target") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]
$ { header 8.5 sm_90; code k 'add.frob.s32 r, r, r;'; } | lax ', "version": "lowest"'
m.ptx:6:3: error: kernel 'k': add.frob.s32 is unknown to ptxpost, which blocks lowering .version to 7.8 (from "version") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]

# In a module that is newer than the tables, unknown things pass with a warning.
$ rule '"maxnreg": 32'
$ header 9.9 'sm_200a, turbo' '.address_size 64' '.novel 1, 2;' '.entry k() .warpsize 64, 1' '.maxnreg 64 {' \
>   '.novelty x; .pragma "faster"; frobnicate.b32 r; ret; }' | changes
m.ptx:1:10: warning: PTX 9.9 is newer than 9.4, the last that ptxpost knows [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:2:9: warning: unknown target 'sm_200a' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:2:18: warning: unknown target 'turbo' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:4:1: warning: unknown directive '.novel' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:5:12: warning: unknown directive '.warpsize' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:7:1: warning: kernel 'k': unknown directive '.novelty' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:7:21: warning: kernel 'k': ptxas does not know the pragma "faster" [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:7:31: warning: kernel 'k': unknown opcode 'frobnicate' [newer-ptx]
  help: update ptxpost, or check the result with --verify
- .maxnreg 64 {
+ .maxnreg 32 {
$ { header 9.4 sm_90; kernel k '.warpsize 64'; } | changes
m.ptx:4:1: error: unknown directive '.warpsize' [syntax]
  help: remove it
[1]
$ { header 10.0 sm_90; kernel k; } | heading '{"max_version": "8.4"}'
.version 8.4 .target sm_90
$ { header 10.0 sm_90; kernel k '.warpsize 64'; } | heading '{"max_version": "8.4"}'
m.ptx:4:1: warning: unknown directive '.warpsize' is passed through [newer-ptx]
  help: update ptxpost, or check the result with --verify
m.ptx:4:1: error: .warpsize is unknown to ptxpost, which blocks lowering .version to 8.4 (from "max_version") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]

# PTX 9.4's source sections hold raw text, in which braces, quotes and comments mean nothing.
$ rule '"maxnreg": 32'
$ changes <<'END'
> .version 9.4
> .target sm_90
> .nv_intermediate_source_section {
>   .code_block {
>     .source_begin
>       } } " /* .entry fake() {
>     .source_end
>   }
> }
> .entry k()
> { .loc_intermediate 1 2 3 ret; }
> END
+ .maxnreg 32
$ sed '/source_end/d' m.ptx | lint
11:1: error: expected .source_end to close what began on line 5, found the end of the input [syntax]
  help: the file ends too soon; see whether the program that wrote it failed
[1]

# semantics-change is only for code that is affected.
$ volatile='ld.volatile.shared.f32 f, [r];'
$ { header 6.0 sm_60; code k "$volatile"; } >warp.ptx
$ heading '{"target": "sm_70"}' <warp.ptx
m.ptx:6:3: error: kernel 'k': ld.volatile.shared.f32: from sm_70 on, the threads of a warp no longer run in lock-step, which volatile shared accesses often rely on (from "target") [semantics-change]
  help: put __syncwarp() between such accesses; if they do not rely on lock-step, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ heading '{"target": "sm_62"}' <warp.ptx
.version 6.0 .target sm_62
$ { header 6.0 sm_70; code k "$volatile"; } | heading '{"target": "sm_80"}'
.version 7.0 .target sm_80
$ { header 6.0 sm_60; code k 'ld.shared.f32 f, [r];'; } | heading '{"target": "sm_70"}'
.version 6.0 .target sm_70
$ { header 6.0 sm_60; code k '.reg .b64 a; cvta.shared.u64 a, a;' 'ld.volatile.f32 f, [a];'; } | heading '{"target": "sm_70"}'
m.ptx:7:3: error: kernel 'k': ld.volatile.f32: from sm_70 on, the threads of a warp no longer run in lock-step, which volatile accesses to shared memory often rely on (from "target") [semantics-change]
  help: put __syncwarp() between such accesses; if they do not rely on lock-step, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ { header 6.0 sm_60; code k '.reg .b64 a; ld.volatile.f32 f, [a];'; } | heading '{"target": "sm_70"}'
.version 6.0 .target sm_70
$ { header 2.0 sm_13; code k 'add.f32 f, f, f;'; } | heading '{"target": "sm_20"}'
m.ptx:6:3: error: kernel 'k': add.f32: from sm_20 on, f32 arithmetic no longer flushes subnormals to zero (from "target") [semantics-change]
  help: add .ftz to keep the old results; if the new results will do, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ { header 2.0 sm_13; code k 'add.ftz.f32 f, f, f;'; } | heading '{"target": "sm_20"}'
.version 2.0 .target sm_20
$ { header 2.0 'sm_10, map_f64_to_f32'; code k '.reg .f64 d;' 'add.f64 d, d, d;'; } | heading '{"target": "sm_13"}'
m.ptx:7:3: error: kernel 'k': add.f64: from sm_13 on, map_f64_to_f32 is gone, and f64 is computed in double precision (from "target") [semantics-change]
  help: compile the source for the new target
[1]
$ header 3.0 sm_30 '.global .u32 x;' '.global .u64 p = x;' | heading '{"target": "sm_50"}'
m.ptx:4:18: error: an address in an initialiser: from PTX 3.1 on, a variable's address in an initialiser is global, not generic (from "target") [semantics-change]
  help: write generic(NAME) to keep the old meaning
[1]

# Allowing it for one kernel does not hide it in the next.
$ { header 6.0 sm_60; code a "$volatile"; code b "$volatile"; } |
>   heading '{"target": "sm_70", "kernels": [{"match": "a", "allow": ["semantics-change"]}]}'
m.ptx:12:3: error: kernel 'b': ld.volatile.shared.f32: from sm_70 on, the threads of a warp no longer run in lock-step, which volatile shared accesses often rely on (from "target") [semantics-change]
  help: put __syncwarp() between such accesses; if they do not rely on lock-step, add "allow": ["semantics-change"] to the kernel's rule
[1]

# Only --verify needs ptxas.
$ PATH=$BUILD ptxpost apply --target sm_100 elect.ptx -o out.ptx
$ PATH=$BUILD ptxpost apply --verify elect.ptx -o none.ptx
ptxpost: cannot run 'ptxas': No such file or directory; install the CUDA toolkit and put ptxas on PATH, or name it with --ptxas
[2]
$ ptxpost apply --verify --ptxas ./missing elect.ptx -o none.ptx
ptxpost: cannot run './missing': No such file or directory; install the CUDA toolkit and put ptxas on PATH, or name it with --ptxas
[2]
$ ptxpost apply --verify --ptxas false elect.ptx -o none.ptx
ptxpost: 'false' does not behave like ptxas: its --help names no architecture
[2]
$ test ! -e none.ptx

# Old code keeps its target, but meets the new warps on the architecture that it is compiled for.
$ brief check --arch sm_75 legacy.ptx
legacy.ptx:6:3: warning: kernel 'k': shfl.idx.b32 has no .sync, and may give unpredictable results on sm_75 [deprecated-feature]
