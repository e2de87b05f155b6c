# apply --split, without a toolkit.
$ cp "$DATA/split/mixed.ptx" .
$ gemm='{"match": "gemm", "target": "sm_90a", "allow": ["split-duplicate"]}'
$ echo '{"target": "sm_75", "version": "lowest", "kernels": ['"$gemm"']}' >p.json
$ outline() { grep -E '^(// [A-Z]|\.[a-z])' "$1" | grep -v address_size; }
$ brief() { "$@" 2>&1 | grep -v '^  '; }

# Each piece has its kernels, exactly what they reach, and its own version.
$ ptxpost apply -p p.json mixed.ptx --split out && ls -A out && cat out/mixed.json
mixed.json
mixed.sm_75.ptx
mixed.sm_90a.ptx
{"version": 1, "kernels": {
  "gemm": "mixed.sm_90a.ptx",
  "scale": "mixed.sm_75.ptx",
  "sample": "mixed.sm_75.ptx"
}, "variables": {
  "weights": ["mixed.sm_90a.ptx", "mixed.sm_75.ptx"],
  "table": ["mixed.sm_90a.ptx", "mixed.sm_75.ptx"],
  "$str": ["mixed.sm_90a.ptx", "mixed.sm_75.ptx"]
}}
$ outline out/mixed.sm_90a.ptx
// Kernels that share some things and not others.
.version 8.0
.target sm_90a
.extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 values);
.func (.reg .b32 y) twice(.reg .b32 x);
.const .align 4 .b32 weights[2] = {3, 4};
.global .align 4 .b32 table[2] = {1, 2};
.global .align 1 .b8 $str[3] = {104, 105, 0};
.global .align 4 .b32 gemm_count;
.global .align 4 .b32 unused;
.shared .align 4 .b32 scratch[8];
.func (.reg .b32 y) twice(.reg .b32 x)
.func (.reg .b32 y) double(.reg .b32 x);
.alias double, twice;
.func greet()
// The one that needs sm_90a.
.visible .entry gemm()
$ outline out/mixed.sm_75.ptx
// Kernels that share some things and not others.
.version 6.3
.target sm_75
.extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 values);
.const .align 4 .b32 weights[2] = {3, 4};
.global .align 4 .b32 table[2] = {1, 2};
.global .align 1 .b8 $str[3] = {104, 105, 0};
.global .texref image;
.shared .align 4 .b32 scratch[8];
.func (.reg .b32 y) square(.reg .b32 x)
.global .align 8 .u64 operations[1] = {square};
.func greet()
.visible .entry scale(.param .u64 out)
.visible .entry sample(.param .u64 out)
$ ptxpost check --strict out
ptxpost: checked 3 kernels in 2 files: 0 errors, 0 warnings

# A kernel that is given no target keeps the input's; "when" goes by each kernel's own.
$ cat >when.json <<'EOF'
> {"kernels": [{"match": "s*", "target": "sm_80"}, {"match": "sample", "target": "sm_86"},
>              {"match": "*", "when": "sm_90+", "maxnreg": 168},
>              {"match": "*", "when": "sm_80", "maxnreg": 64}],
>  "lint": {"split-duplicate": "off"}}
> EOF
$ ptxpost apply -v -p when.json mixed.ptx --split a/b/
mixed.ptx:45: gemm: added .maxnreg 168 (kernels[2])
mixed.ptx:3: .target sm_90a -> .target sm_80 (kernels[0])
mixed.ptx:58: scale: added .maxnreg 64 (kernels[3])
mixed.ptx:3: .target sm_90a -> .target sm_86 (kernels[1])
mixed.ptx: kernels[3] ("*") is left out: "when" is sm_80, and the target is sm_90a
mixed.ptx: kernels[2] ("*") is left out: "when" is sm_90+, and the target is sm_80
mixed.ptx: kernels[2] ("*") is left out: "when" is sm_90+, and the target is sm_86
mixed.ptx: kernels[3] ("*") is left out: "when" is sm_80, and the target is sm_86
$ grep -E '^.(target|maxnreg|visible)' a/b/*.ptx
a/b/mixed.sm_80.ptx:.target sm_80
a/b/mixed.sm_80.ptx:.visible .entry scale(.param .u64 out)
a/b/mixed.sm_80.ptx:.maxnreg 64
a/b/mixed.sm_86.ptx:.target sm_86
a/b/mixed.sm_86.ptx:.visible .entry sample(.param .u64 out)
a/b/mixed.sm_90a.ptx:.target sm_90a
a/b/mixed.sm_90a.ptx:.visible .entry gemm()
a/b/mixed.sm_90a.ptx:.maxnreg 168

# From a pipe, with CRLF, and on one line.
$ cat mixed.ptx | ptxpost apply -p p.json --split piped && ls piped
stdin.json
stdin.sm_75.ptx
stdin.sm_90a.ptx
$ cmp piped/stdin.sm_75.ptx out/mixed.sm_75.ptx
$ sed 's/$/\r/' mixed.ptx | ptxpost apply -p p.json --split crlf
$ sed 's/$/\r/' out/mixed.sm_75.ptx | cmp - crlf/stdin.sm_75.ptx
$ grep -v '^//' mixed.ptx | tr -d '\t' | tr '\n' ' ' | sed 's/\([;}]\) *\./\1./g' | ptxpost apply -p p.json --split line
$ ptxpost check --strict line && grep -o '\.entry [a-z]*' line/*.ptx
ptxpost: checked 3 kernels in 2 files: 0 errors, 0 warnings
line/stdin.sm_75.ptx:.entry scale
line/stdin.sm_75.ptx:.entry sample
line/stdin.sm_90a.ptx:.entry gemm

# Splitting a piece again changes nothing.
$ ptxpost apply -p p.json out/mixed.sm_90a.ptx --split again
$ cmp again/mixed.sm_90a.sm_90a.ptx out/mixed.sm_90a.ptx

# Several inputs, one of them without kernels.
$ cp "$DATA/generated/nvcc_no_entry_rdc_sm80.ptx" .
$ ptxpost apply -p p.json mixed.ptx "$DATA/generated/nvcc_basic_sm75.ptx" nvcc_no_entry_rdc_sm80.ptx --split many
ptxpost: nvcc_no_entry_rdc_sm80.ptx has no kernels, so it gives no pieces
$ ls many && cat many/nvcc_no_entry_rdc_sm80.json
mixed.json
mixed.sm_75.ptx
mixed.sm_90a.ptx
nvcc_basic_sm75.json
nvcc_basic_sm75.sm_75.ptx
nvcc_no_entry_rdc_sm80.json
{"version": 1, "kernels": {
}, "variables": {
}}
$ mkdir other && cp mixed.ptx other && ptxpost apply -p p.json mixed.ptx other/mixed.ptx --split many
ptxpost: the pieces of 'mixed.ptx' and 'other/mixed.ptx' would have the same names; split them into different folders
[2]

# A failure leaves the folder as it was, or not there.
$ echo old >out/mixed.sm_75.ptx && cksum out/* >before
$ sed 's/^\tmov.b32 gemm_count, 0;/\twgmma.fence.sync.aligned;/' mixed.ptx >other/mixed.ptx
$ ptxpost apply -p p.json "$DATA/generated/nvcc_basic_sm75.ptx" other/mixed.ptx --split out
other/mixed.ptx:78:2: error: kernel 'sample': wgmma.fence.sync.aligned is not available on sm_75 (from "target") [needs-target]
     wgmma.fence.sync.aligned;
     ^~~~~~~~~~~~~~~~~~~~~~~~
  help: the nearest target that has it is sm_90a, from PTX 8.0; --split can give it to one kernel alone
[1]
$ ptxpost apply -p p.json other/mixed.ptx --split new/er 2>/dev/null
[1]
$ head -n 60 mixed.ptx | brief ptxpost apply -p p.json --split out
<stdin>:61:1: error: kernel 'scale': expected '}' to close * \[syntax] (glob)
$ ptxpost apply -p p.json mixed.ptx missing.ptx --split out
ptxpost: cannot read 'missing.ptx': No such file or directory
[2]
$ echo '{"kernels": [{"match": "gemn", "target": "sm_90a"}]}' >typo.json
$ brief ptxpost apply --strict -p typo.json mixed.ptx --split out
typo.json:1:14: warning: kernels[0] ("gemn") matched no kernel [unmatched-rule]
$ cksum out/* | cmp - before && ls -A out && ls -A "$TMPDIR" && test ! -e new
mixed.json
mixed.sm_75.ptx
mixed.sm_90a.ptx
$ touch file && ptxpost apply -p p.json mixed.ptx --split file
ptxpost: cannot write 'file/mixed.sm_90a.ptx': Not a directory
[2]
$ printf '.version 9.9\n.target sm_200\n.entry k() { ret; }\n' | ptxpost apply --split out
ptxpost: cannot split '<stdin>': its target is unknown; set "target" in the policy
[2]

# A kernel that is launched from the device is in its launcher's piece too. The map names its own.
$ echo '{"kernels": [{"match": "parent", "target": "sm_90"}]}' >parent.json
$ ptxpost apply -p parent.json "$DATA/generated/nvcc_cdp_rdc_sm80.ptx" --split cdp && cat cdp/*.json
{"version": 1, "kernels": {
  "_Z5childPi": "nvcc_cdp_rdc_sm80.sm_80.ptx",
  "_Z10weak_childILi32EEvPi": "nvcc_cdp_rdc_sm80.sm_80.ptx",
  "_Z6parentPii": "nvcc_cdp_rdc_sm80.sm_90.ptx"
}, "variables": {
}}
$ (cd cdp && grep '\.entry' *.ptx)
nvcc_cdp_rdc_sm80.sm_80.ptx:.visible .entry _Z5childPi
nvcc_cdp_rdc_sm80.sm_80.ptx:.weak .entry _Z10weak_childILi32EEvPi
nvcc_cdp_rdc_sm80.sm_80.ptx:.visible .entry _Z5childPi(
nvcc_cdp_rdc_sm80.sm_80.ptx:.weak .entry _Z10weak_childILi32EEvPi(
nvcc_cdp_rdc_sm80.sm_90.ptx:.visible .entry _Z5childPi
nvcc_cdp_rdc_sm80.sm_90.ptx:.weak .entry _Z10weak_childILi32EEvPi
nvcc_cdp_rdc_sm80.sm_90.ptx:.extern .entry _Z9elsewherePi
nvcc_cdp_rdc_sm80.sm_90.ptx:.visible .entry _Z5childPi(
nvcc_cdp_rdc_sm80.sm_90.ptx:.weak .entry _Z10weak_childILi32EEvPi(
nvcc_cdp_rdc_sm80.sm_90.ptx:.visible .entry _Z6parentPii(

# Shared state: `uses DECLARATIONS CODE` has a kernel that runs CODE, and another that loads v.
$ echo '{"kernels": [{"match": "b", "target": "sm_90"}]}' >b.json
$ uses() {
>   printf '%s\n' '.version 8.0' '.target sm_80' '.address_size 64' "$1" \
>     '.func store(.reg .b64 p) { st.b32 [p], 1; ret; }' \
>     ".entry a(.param .u64 out) { .reg .b32 %r<3>; .reg .b64 %rd<4>; .reg .pred %p; $2 ret; }" \
>     '.entry b() { .reg .b64 %a; .reg .b32 %r; mov.u64 %a, v; ld.b32 %r, [%a]; ret; }' >uses.ptx
>   ptxpost apply -p b.json uses.ptx --split uses
> }
$ uses '.global .b32 v;' 'st.global.b32 [v], 1;'
uses.ptx:4:14: error: the writable variable 'v' is used by 'a' (sm_80) and by 'b' (sm_90), and each would get its own copy [split-shared-state]
    .global .b32 v;
                 ^
  help: give these kernels the same target, or pass the variable's address as a parameter
[1]
$ verdict() { uses "$@" 2>&1 | sed -n 's/^uses.ptx:.* error: .* \[/[/p' | grep . || echo copied; }
$ set_up='.global .b32 v[2] = {1, 2};'
$ verdict "$set_up" 'ld.global.b32 %r1, [v];'
copied
$ verdict "$set_up" 'mov.u64 %rd1, v; cvta.global.u64 %rd2, %rd1; add.s64 %rd3, %rd2, 4; ld.b32 %r1, [%rd3]; ld.param.u64 %rd0, [out]; st.b32 [%rd0], %r1;'
copied
$ verdict '.const .b32 v = 1;' 'ld.const.b32 %r1, [v];'
copied
$ verdict '.shared .b32 v;' 'st.shared.b32 [v], 1;'
copied
$ verdict '.extern .global .b32 v;' 'st.global.b32 [v], 1;'
copied
$ verdict '.global .b32 v;' '{ .local .b32 v; st.local.b32 [v], 1; }'
copied
$ verdict "$set_up" 'st.global.b32 [v+4], 1;'
[split-shared-state]
$ verdict "$set_up" 'atom.global.add.u32 %r1, [v], 1;'
[split-shared-state]
$ verdict "$set_up" 'mov.u64 %rd1, v; add.s64 %rd2, %rd1, 4; @%p st.global.b32 [%rd2], 1;'
[split-shared-state]
$ verdict "$set_up" 'loop: st.global.b32 [%rd2], 1; mov.u64 %rd2, %rd1; mov.u64 %rd1, v; bra loop;'
[split-shared-state]
$ verdict "$set_up" 'mov.u64 %rd1, v; mov.b64 {%r1, %r2}, %rd1; mov.b64 %rd2, {%r1, %r2}; st.global.b32 [%rd2], 1;'
[split-shared-state]
$ verdict "$set_up" 'cvta.global.u64 %rd1, v; call store, (%rd1);'
[split-shared-state]
$ verdict "$set_up" 'mov.u64 %rd1, v; ld.param.u64 %rd0, [out]; st.b64 [%rd0], %rd1;'
[split-shared-state]
$ verdict "$set_up .global .u64 p = v;" 'ld.global.u64 %rd1, [p]; st.global.b32 [%rd1], 1;'
[split-shared-state]
$ verdict "$set_up .func (.reg .b64 p) at() { mov.u64 p, v; ret; }" 'call (%rd1), at; st.global.b32 [%rd1], 1;'
[split-shared-state]
$ verdict '.global .attribute(.managed) .b32 v = 1;' 'ld.global.b32 %r1, [v];'
[split-shared-state]

# The variables of one declaration stay together. A numbered variable is followed by any of its names.
$ uses '.global .b32 v, w;' 'st.global.b32 [w], 1;' 2>&1 | grep -v '^    ' | head -n 2
uses.ptx:4:14: error: the writable variable 'v' is used by 'a' (sm_80) and by 'b' (sm_90), and each would get its own copy [split-shared-state]
  note: the variables of one declaration stay together, so a use of one counts for all
$ verdict '.global .b32 v; .global .b32 x<2>;' 'st.global.b32 [x1], 1;' && grep -c 'x<2>' uses/*.ptx
copied
uses/uses.sm_80.ptx:1
uses/uses.sm_90.ptx:0

# A constant without a value gets it from the host, which would fill only one piece's.
$ uses '.const .b32 v;' 'ld.const.b32 %r1, [v];'
uses.ptx:4:13: error: the uninitialised constant 'v' is used by 'a' (sm_80) and by 'b' (sm_90), and each would get its own copy [split-host-constant]
    .const .b32 v;
                ^
  help: give these kernels the same target; or have the host fill it in each piece that the map lists, and allow this rule for them
[1]
$ uses '.const .b32 v = 1;' 'ld.const.b32 %r1, [v];'
uses.ptx:4:13: warning: the constant 'v' is used by 'a' (sm_80) and by 'b' (sm_90), and each would get its own copy [split-duplicate]
    .const .b32 v = 1;
                ^
  help: if the host sets it, have it do so in each piece; if not, allow this rule for these kernels

# A prototype inside a body keeps the function that is defined after it.
$ printf '%s\n' '.version 8.0' '.target sm_80' '.entry b() { .func f(); call f; ret; }' \
>   '.entry a() { ret; }' '.func f() { ret; }' >later.ptx
$ ptxpost apply -p b.json later.ptx --split later && grep -c '^.func f' later/*.ptx
later/later.sm_80.ptx:0
later/later.sm_90.ptx:1

# The map never replaces the policy, and a module without kernels is mentioned.
$ cp b.json later.json && ptxpost apply -p later.json later.ptx --split .
ptxpost: the output would replace the policy 'later.json'; write it somewhere else
[2]
$ cmp b.json later.json && ls later.*
later.json
later.ptx
$ printf '.version 8.0\n.target sm_80\n' | ptxpost apply --split empty
ptxpost: <stdin> has no kernels, so it gives no pieces

# A literal's address goes to printf or assert, which only read it.
$ for name in '$str$1' '_$_str' '__PRETTY_FUNCTION___$_a' _ZTV1B text; do
>   verdict ".global .b8 ${name}[1] = {0}; .const .u64 v = $name;" "ld.const.u64 %rd1, [v];"
> done
copied
copied
copied
copied
[split-shared-state]

# One that has no initial value is there to be written, if only by the host.
$ verdict '.global .b32 v;' 'ld.global.b32 %r1, [v];'
[split-shared-state]
$ echo '{"lint": {"split-shared-state": "off"}, "kernels": [{"match": "b", "target": "sm_90"}]}' >b.json
$ verdict '.global .b32 v;' 'st.global.b32 [v], 1;'
copied

# Line information stays. Debug sections go only if the code that they describe does.
$ echo '{"kernels": [{"match": "saxpy", "target": "sm_90"}]}' >saxpy.json
$ cp "$DATA/generated/nvcc_debug_sm80.ptx" debug.ptx && cp "$DATA/generated/nvcc_lineinfo_sm86.ptx" lines.ptx
$ ptxpost apply -p saxpy.json debug.ptx lines.ptx --split g
debug.ptx:295:2: warning: debug sections are dropped, since they describe code that the split leaves out [debug-info-dropped]
     .section .debug_loc
     ^~~~~~~~
  help: debug the original module, or compile with -lineinfo instead of -G
$ grep -E '^.target|\.section|\.file' g/*.ptx | cut -c1-60
g/debug.sm_80.ptx:.target sm_80
g/debug.sm_80.ptx:	.file	1 "src/basic.cu"
g/debug.sm_90.ptx:.target sm_90
g/debug.sm_90.ptx:	.file	1 "src/basic.cu"
g/lines.sm_86.ptx:.target sm_86
g/lines.sm_86.ptx:	.file	1 "src/basic.cu"
g/lines.sm_90.ptx:.target sm_90
g/lines.sm_90.ptx:	.file	1 "src/basic.cu"
$ test "$(cat g/lines.*.ptx | grep -c '\.loc')" = "$(grep -c '\.loc' lines.ptx)"
$ ptxpost apply --strict debug.ptx --split whole && cmp debug.ptx whole/debug.sm_80.ptx

# An injected function goes where it is used.
$ cat >add.ptx <<'EOF'
> .func (.reg .b32 y) cube(.reg .b32 x) { mul.lo.s32 y, x, x; mul.lo.s32 y, y, x; ret; }
> .func (.reg .b32 y) square(.reg .b32 x) { call (y), cube, (x); ret; }
> .func greet() { ret; }
> EOF
$ echo '{"inject": ["add.ptx"], "target": "sm_75", "kernels": ['"$gemm"']}' >inject.json
$ ptxpost apply -p inject.json mixed.ptx --split injected && grep -E 'cube|greet\(|vprintf|str' injected/*.ptx
injected/mixed.sm_75.ptx:.func (.reg .b32 y) cube(.reg .b32 x) { mul.lo.s32 y, x, x; mul.lo.s32 y, y, x; ret; }
injected/mixed.sm_75.ptx:.func (.reg .b32 y) square(.reg .b32 x) { call (y), cube, (x); ret; }
injected/mixed.sm_75.ptx:.func greet() { ret; }
injected/mixed.sm_90a.ptx:.func greet() { ret; }
