# For each rule, input that fires it, and then a near miss that does not.
$ . "$ROOT/tests/cli/prelude.sh"
$ quiet() { lint --strict "$@"; }
$ applied() { filter '/^    /d; s/^<stdin>://' ptxpost apply --strict -p p.json -o /dev/null; }

$ echo 'hello' | lint
1:1: error: the input is not PTX: it does not start with .version [not-ptx]
  help: pass the PTX text that llc, or nvcc -ptx, writes
[1]
$ header 8.0 sm_90 | quiet

$ module '.maxnreg 64;' | lint
4:12: error: a ';' after .maxnreg [syntax]
  help: remove it
[1]
$ module '.pragma "nounroll";' | quiet

$ header 8.0 sm_90 "$(printf '.file 1 "caf\303\251.cu"')" | lint
3:13: error: non-ASCII text in a string, which ptxas 12.9 and 13.0 refuse [stray-bytes]
  help: remove these bytes
[1]
$ { printf '\357\273\277'; module; printf '\0'; } | lint
1:1: error: a byte order mark, which ptxas refuses [stray-bytes]
  help: 'ptxpost apply -i' removes it
7:1: error: a trailing NUL, which ptxas refuses [stray-bytes]
  help: 'ptxpost apply -i' removes it
[1]
$ header 8.0 sm_90 '.file 1 "caf\303\251.cu"' | quiet

$ header 7.9 sm_80 | lint
1:10: error: there is no PTX version 7.9 [module-header]
  help: the next one is 8.0
[1]
$ header 7.8 sm_80 | quiet

$ { header 5.0 sm_60; code k 'shfl.sync.idx.b32 r, r, 0, 31, -1;'; } | lint
6:3: error: kernel 'k': shfl.sync.idx.b32 needs PTX 6.0, but .version is 5.0 [needs-version]
  help: raise .version to 6.0 (CUDA 9.0); "version": "lowest" in a policy does that
[1]
$ { header 6.0 sm_60; code k 'shfl.sync.idx.b32 r, r, 0, 31, -1;'; } | quiet

$ { header 8.0 sm_90; code k 'wgmma.fence.sync.aligned;'; } | lint
6:3: error: kernel 'k': wgmma.fence.sync.aligned is not available on sm_90 [needs-target]
  help: the nearest target that has it is sm_90a, from PTX 8.0; --split can give it to one kernel alone
[1]
$ { header 8.0 sm_90a; code k 'wgmma.fence.sync.aligned;'; } | quiet

$ { header 6.4 sm_70; code k 'shfl.idx.b32 r, r, 0, 31;'; } | lint
6:3: error: kernel 'k': shfl.idx.b32 does not exist on sm_70 from PTX 6.4 on [removed-feature]
  help: use shfl.sync with a member mask; or leave the module at a .target below sm_70, from which ptxas -arch still assembles it for a new GPU
[1]
$ { header 6.4 sm_70; code k 'shfl.sync.idx.b32 r, r, 0, 31, -1;'; } | quiet

$ header 8.8 sm_100f | lint --arch sm_90,sm_103,sm_120
2:9: error: a module for sm_100f does not compile for sm_90 [arch-mismatch]
  help: build the module for that architecture, or set "target" in a policy
2:9: error: a module for sm_100f does not compile for sm_120 [arch-mismatch]
  help: build the module for that architecture, or set "target" in a policy
[1]
$ header 8.8 sm_100 | quiet --arch sm_100a,sm_103,sm_120

$ module '.maxntid 256' '.reqntid 256' | lint
5:1: error: kernel 'k': .maxntid and .reqntid cannot both be given [conflicting-directives]
  help: remove one, for instance with "maxntid": null in a policy rule
[1]
$ module '.maxclusterrank 2' '.reqnctapercluster 2' | lint
5:1: error: kernel 'k': .maxclusterrank and .reqnctapercluster cannot both be given [conflicting-directives]
  help: remove one, for instance with "maxclusterrank": null in a policy rule
[1]
$ { header 9.0 sm_90; kernel k '.maxntid 32' '.reqnctapercluster 2' .blocksareclusters; } | lint
6:1: error: kernel 'k': .blocksareclusters needs both .reqntid and .reqnctapercluster [conflicting-directives]
  help: add what is missing, or remove .blocksareclusters
[1]
$ module '.maxntid 256' '.reqnctapercluster 2' | quiet

$ module '.minnctapersm 0' '.maxntid 32' | lint
4:1: error: kernel 'k': .minnctapersm cannot be 0 [invalid-value]
  help: use a value from 1 to 32, or remove the directive
[1]
$ module '.minnctapersm 1' '.maxntid 32' | quiet
$ registers() { header 8.0 sm_90a '.entry k() .maxnreg 128 {' "setmaxnreg.$1.sync.aligned.u32 $2;" 'ret; }'; }
$ registers inc 100 | lint
4:33: error: kernel 'k': operand 1 of 'setmaxnreg.inc.sync.aligned.u32' must be a multiple of 8 from 24 to 256, but it is 100 [invalid-operand]
  help: correct the operand
[1]
$ registers dec 136 | lint
4:1: error: kernel 'k': setmaxnreg.dec to 136 registers, but the kernel is capped at 128 [invalid-value]
  help: raise the cap to at least 136
[1]
$ registers dec 128 | quiet

$ { header 8.7 sm_90; kernel k '.pragma "enable_smem_spilling";'; } | lint
4:1: error: kernel 'k': "enable_smem_spilling" is allowed only inside the body of a kernel [invalid-pragma]
  help: move or remove the pragma; a policy's "pragma" key puts each where it belongs
[1]
$ header 8.7 sm_90 '.pragma "fast";' | lint
3:9: error: ptxas does not know the pragma "fast" [invalid-pragma]
  help: move or remove the pragma; a policy's "pragma" key puts each where it belongs
[1]
$ { header 8.7 sm_90; code k '.pragma "enable_smem_spilling";'; } | quiet

$ header 8.0 sm_90 '.extern .global .u32 x = 1;' | lint
3:22: error: an .extern variable cannot have an initialiser [invalid-declaration]
  help: correct the declaration
[1]
$ header 8.1 sm_90 '.entry k(.param .b8 p[32765]) { ret; }' | lint
3:8: error: kernel 'k': the parameters take 32765 bytes, and at most 32764 are allowed [invalid-declaration]
  help: pass a pointer to the data instead
[1]
$ header 8.1 sm_90 '.visible .global .u32 x = 1;' '.entry k(.param .b8 p[32764]) { ret; }' | quiet

$ header 8.0 sm_90 '.global .u32 x[2] = {1, 2, 3};' | lint
3:28: error: more than the 2 elements that the array has [invalid-initialiser]
  help: remove those that are too many, or declare more
[1]
$ header 8.0 sm_90 '.global .u32 x[2] = {1, 2};' | quiet

$ { module; kernel k; } | lint
7:17: error: 'k' is already defined on line 3 [redefinition]
  help: remove or rename one of them
[1]
$ header 8.0 sm_90 '.global .u32 x;' '.global .u32 x;' '.file 1 "a"' '.file 1 "b"' | lint
4:14: error: 'x' is already defined on line 3 [redefinition]
  help: remove or rename one of them
6:7: error: file number 1 is used twice [redefinition]
  help: give each .file its own number
[1]
$ { header 8.0 sm_90 '.visible .entry k();'; kernel k; kernel K; } | quiet
$ { header 8.0 sm_90 '.func g() { ret; }'; code k '.func g();'; } | lint
7:9: error: kernel 'k': 'g' is already defined on line 3 [redefinition]
  help: remove this prototype, or declare the function outside any body
[1]
$ { header 8.0 sm_90; code k '.func g();'; lines '.func g() { .func g(); ret; }'; } | quiet
$ { header 8.0 sm_90; code k 'like: .callprototype g();'; } | lint
6:24: error: kernel 'k': a .callprototype has no name [syntax]
  help: write _ in its place
[1]

$ header 8.0 sm_90 '.func f(.param .u32 a);' '.func f(.param .u64 a) { ret; }' | lint
4:7: error: 'f' differs in its parameters or directives from its declaration on line 3 [declaration-mismatch]
  help: make the two the same
[1]
$ header 8.0 sm_90 '.func f(.param .u32 a);' '.func f(.param .u32 b) { ret; }' | quiet

$ header 8.0 sm_90 '.visible .func f();' | lint
3:16: error: 'f' is declared but never defined [undefined-function]
  help: define it, or declare it .extern if another module does
[1]
$ header 8.0 sm_90 '.extern .func f();' | quiet

$ header 8.0 'sm_90, debug' '.file 1 "a.cu"' | lint
2:16: error: the debug option, but no debug sections [missing-debug-info]
  help: remove the option with "debug": false in a policy
[1]
$ header 8.0 'sm_90, debug' '.section .debug_info {}' '.section .debug_abbrev {}' | quiet

$ rules '{"match": "k", "target": "sm_90a"}, {"match": "j", "target": "sm_90"}'
$ { module; kernel j; } | lint -p p.json | grep -v -e drift -e 'apply -i'
7:17: error: kernel 'j': its target is sm_90, but 'k' gets sm_90a from kernels[0], and a module has only one (from kernels[1]) [mixed-targets]
  help: use 'ptxpost apply --split DIR' to write one module for each target
$ rules '{"match": "k", "target": "sm_90a"}, {"match": "j", "target": "sm_90a"}'
$ { module; kernel j; } | applied

$ policy '{"version": "7.8", "lint": {"unknown-instruction": "off"}}'
$ { header 8.0 sm_90; code k 'frobnicate.b32 r;'; } | applied
6:3: error: kernel 'k': frobnicate.b32 is unknown to ptxpost, which blocks lowering .version to 7.8 (from "version") [unknown-form]
  help: pass --verify to let ptxas decide, or keep the input's version and target
[1]
$ { header 7.8 sm_90; code k 'frobnicate.b32 r;'; } | applied

$ { header 8.0 sm_90; kernel "$(repeat 2000000 k)"; } | lint
3:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ { header 8.0 sm_90; kernel "$(repeat 100000 k)"; } | quiet

$ module '.reqntid 33, 32' | lint
4:1: error: kernel 'k': .reqntid is for 1056 threads, but a block holds at most 1024 [unlaunchable]
  help: give the size of the largest block that the kernel is launched with
[1]
$ module '.reqntid 1, 1, 65' | lint
4:1: error: kernel 'k': .reqntid requires 65 threads in z, but a block holds at most 64 [unlaunchable]
  help: require a block of at most 1024 threads, and at most 64 in z
[1]
$ module '.reqntid 16, 1, 64' | quiet

$ rule '"maxntid": 256'; module '.maxntid 128' | applied
4:1: error: kernel 'k': .maxntid 256 admits launches that .maxntid 128 forbade, and the compiler may have relied on that bound (from kernels[0]) [loosened-bound]
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such blocks, add "allow": ["loosened-bound"]
[1]
$ rule '"maxntid": null'; module '.maxntid 128' | applied
4:1: error: kernel 'k': removing the bound admits launches that .maxntid 128 forbade, and the compiler may have relied on that bound (from kernels[0]) [loosened-bound]
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such blocks, add "allow": ["loosened-bound"]
[1]
$ rule '"reqntid": [8, 16]'; module '.reqntid 16, 8' | applied
4:1: error: kernel 'k': .reqntid 8, 16 admits launches that .reqntid 16, 8 forbade, and the compiler may have relied on that bound (from kernels[0]) [loosened-bound]
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such blocks, add "allow": ["loosened-bound"]
[1]
$ rule '"reqntid": null, "maxntid": 128'; module '.reqntid 128' | applied
4:1: error: kernel 'k': .maxntid 128 admits launches that .reqntid 128 forbade, and the compiler may have relied on that bound (from kernels[0]) [loosened-bound]
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such blocks, add "allow": ["loosened-bound"]
[1]
$ rule '"maxntid": [8, 16]'; module '.maxntid 128' | applied

$ rule '"maxnreg": 64'
$ module '.maxnreg 128' | lint -p p.json
4:1: error: kernel 'k': found .maxnreg 128, but the policy wants .maxnreg 64 (from kernels[0]) [policy-drift]
  help: run 'ptxpost apply -i' with the same policy
[1]
$ module '.maxnreg 0x40' | quiet -p p.json

$ { header 7.1 sm_86; kernel k '.maxntid 256' '.minnctapersm 7'; } | lint
5:1: warning: kernel 'k': ptxas ignores .minnctapersm 7 on sm_86, where at most 6 blocks of 256 threads can fit [ignored-directive]
  help: use .minnctapersm 6 or less for this architecture
$ module '.maxnreg 23' | lint
4:1: warning: kernel 'k': ptxas takes .maxnreg 23 as 24 on sm_90 [ignored-directive]
  help: use a value from 24 to 255
$ module '.maxnreg 256' | lint
4:1: warning: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]
  help: use a value from 24 to 255
$ { header 7.0 sm_80; kernel k '.maxntid 256' '.minnctapersm 7'; } | lint --arch sm_80,sm_86
5:1: warning: kernel 'k': ptxas ignores .minnctapersm 7 on sm_86, where at most 6 blocks of 256 threads can fit [ignored-directive]
  help: use .minnctapersm 6 or less for this architecture
$ { header 7.1 sm_86; kernel k '.maxntid 256' '.minnctapersm 6' '.maxnreg 24'; } | quiet

$ module '.maxntid 1024' '.maxnreg 65' | lint
5:1: warning: kernel 'k': a block of 1024 threads cannot launch if the kernel uses the 65 registers that .maxnreg permits [unreachable-bound]
  help: use .maxnreg 64 or less, or a smaller thread bound
$ module '.maxntid 1025' | lint
4:1: warning: kernel 'k': .maxntid is for 1025 threads, but a block holds at most 1024 [unreachable-bound]
  help: give the size of the largest block that the kernel is launched with
$ module '.maxntid 1024' '.maxnreg 64' | quiet

$ module '.maxntid 256' '.minnctapersm 4' '.maxnreg 65' | lint
6:1: warning: kernel 'k': .maxnreg 65 has no effect: 256 threads with .minnctapersm 4 already cap the registers at 64 [ineffective-directive]
  help: use 64 or less; or, for more registers, lower .minnctapersm or the thread bound
$ module '.maxclusterrank 0' | lint
4:1: warning: kernel 'k': ptxas silently drops .maxclusterrank 0 [ineffective-directive]
  help: remove it, or give it a positive value
$ module '.maxntid 256' '.minnctapersm 4' '.maxnreg 56' | quiet

$ module '.maxnreg 32' '.maxnreg 64' | lint
4:1: warning: kernel 'k': .maxnreg is repeated, and only the last copy counts [duplicate-directive]
  help: keep one copy; a policy that sets the directive replaces them all
$ { module '.maxnreg 32'; kernel j '.maxnreg 64'; } | quiet

$ registers inc 232 | sed 's/maxnreg 128/maxntid 384/' | lint
4:1: warning: kernel 'k': ptxas will drop setmaxnreg, since the kernel has no register cap [setmaxnreg-dropped]
  help: give the kernel .maxnreg, or a thread bound and .minnctapersm
$ registers inc 232 | sed 's/maxnreg 128/maxntid 384 .minnctapersm 1/' | quiet

$ rule '"maxnreg": 32'
$ { header 8.0 sm_90 '.extern .func helper();'; code k 'call helper, ();'; } | applied
7:8: warning: kernel 'k': capped at 32 registers, but calls the .extern function 'helper', which may need more (from kernels[0]) [capped-extern-call]
  help: compile the function's module with a -maxrregcount no higher than the cap
[1]
$ { header 8.0 sm_90 '.extern .func helper();' '.func between() { call helper, (); ret; }'; code k 'call between, ();'; } | applied
8:8: warning: kernel 'k': capped at 32 registers, but calls the .extern function 'helper', which may need more (from kernels[0]) [capped-extern-call]
  help: compile the function's module with a -maxrregcount no higher than the cap
[1]
$ { header 8.0 sm_90 '.extern .func free(.param .b64 p);'; code k '.param .b64 a;' 'call free, (a);'; } | applied

$ rules '{"match": "sapxy", "maxnreg": 32}'
$ { header 8.0 sm_90; kernel saxpy; } | lint -p p.json
p.json:1:14: warning: kernels[0] ("sapxy") matched no kernel [unmatched-rule]
  help: the nearest name is 'saxpy'; if none has to match, add "optional": true
$ { header 8.0 sm_90; kernel sapxy '.maxnreg 32'; } | quiet -p p.json

$ policy '{"target": "sm_70"}'
$ { header 6.0 sm_60; code k 'st.volatile.shared.f32 [r], f;'; } | applied
6:3: error: kernel 'k': st.volatile.shared.f32: from sm_70 on, the threads of a warp no longer run in lock-step, which volatile shared accesses often rely on (from "target") [semantics-change]
  help: put __syncwarp() between such accesses; if they do not rely on lock-step, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ { header 6.0 sm_60; code k 'st.shared.f32 [r], f;'; } | applied

$ { header 6.0 sm_60; code k 'shfl.idx.b32 r, r, 0, 31;'; } | lint
6:3: warning: kernel 'k': shfl.idx.b32 is deprecated [deprecated-feature]
  help: use shfl.sync with a member mask; or leave the module at a .target below sm_70, from which ptxas -arch still assembles it for a new GPU
$ { header 5.0 sm_60; code k 'shfl.idx.b32 r, r, 0, 31;'; } | quiet

$ { header 8.0 sm_90; code k '.pragma "NoUnroll";'; } | lint
6:11: warning: kernel 'k': ptxas does not know the pragma "NoUnroll" [unknown-pragma]
  help: did you mean "nounroll"?
$ { header 8.0 sm_90; code k '.pragma "nounroll";'; } | quiet

$ header 8.0 'sm_90, debug' '.section .debug_info {}' | lint
2:16: warning: the debug option, but no .debug_abbrev section [incomplete-debug-info]
  help: compile the module again with full debug information, or with none
$ { header 8.0 sm_90; code k '.loc 1 10 3'; } | lint
6:3: warning: kernel 'k': .loc, but no .file [incomplete-debug-info]
  help: compile the module again with full debug information, or with none
$ { header 8.0 sm_90; code k '.loc 1 10 3'; echo '.file 1 "a.cu"'; } | quiet

$ header 7.0 sm_80 '.address_size 32' | lint
3:15: warning: 32-bit addresses, which ptxas refuses from CUDA 12.6 on [address-size-32]
  help: compile for 64 bits: llc -mtriple=nvptx64
$ header 7.0 sm_80 '.address_size 64' | quiet

$ header 9.9 sm_90 | lint
1:10: warning: PTX 9.9 is newer than 9.4, the last that ptxpost knows [newer-ptx]
  help: update ptxpost, or check the result with --verify
$ header 9.4 sm_90 | quiet

$ header 8.0 sm_90 "$(printf '// caf\303\251.cu')" | lint
3:7: warning: non-ASCII text in a comment, which ptxas 12.9 and 13.0 refuse [non-ascii]
  help: remove the characters; "repair": true in a policy does that
$ header 8.0 sm_90 '// cafe.cu ~' | quiet

$ policy '{"lint": {"missing-bounds": "error"}}'
$ module | lint -p p.json
3:17: error: kernel 'k': there is no .maxntid or .reqntid [missing-bounds]
  help: add __launch_bounds__ in the source, or "maxntid" in a policy rule
[1]
$ module | quiet
$ { module '.reqntid 32'; echo '.func f() { ret; }'; } | quiet -p p.json
