# list shows kernels, their directives and the register cap that these imply.
$ . "$ROOT/tests/cli/prelude.sh"
$ {
>   header 8.5 sm_90 '.extern .entry elsewhere();' '.func helper() { ret; }'
>   kernel plain
>   kernel _ZN2ns7stencilIfLi64EEEvPT_ '.maxntid 256' '.minnctapersm 4'
>   kernel cluster '.reqntid 16, 8' '.reqnctapercluster 2' .explicitcluster '.maxnreg 40'
> } >in.ptx
$ ptxpost list in.ptx
in.ptx: sm_90, PTX 8.5 (CUDA 12.5); needs PTX 7.8 (CUDA 11.8) for line 2; lowest target sm_90 for line 17
    line  cap  kernel
       5  255  plain
       9   64  ns::stencil<float, 64>                .maxntid 256  .minnctapersm 4
      15   40  cluster                               .reqntid 16, 8  .maxnreg 40  .reqnctapercluster 2  .explicitcluster
$ ptxpost list --format json <in.ptx
{"version": 1, "modules": [
  {"file": "<stdin>", "member": null, "image": null, "kind": "ptx", "arch": null, "toolkit": null, "ptx_version": "8.5", "target": "sm_90", "cuda": "12.5", "lowest_version": "7.8", "lowest_cuda": "11.8", "lowest_version_line": 2, "lowest_target": "sm_90", "lowest_target_line": 17, "externs": [], "left_out": [], "kernels": [
    {"name": "plain", "demangled": "plain", "line": 5, "target": "sm_90", "maxntid": null, "reqntid": null, "minnctapersm": null, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 255, "rules": []},
    {"name": "_ZN2ns7stencilIfLi64EEEvPT_", "demangled": "void ns::stencil<float, 64>(float*)", "line": 9, "target": "sm_90", "maxntid": [256, 1, 1], "reqntid": null, "minnctapersm": 4, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 64, "rules": []},
    {"name": "cluster", "demangled": "cluster", "line": 15, "target": "sm_90", "maxntid": null, "reqntid": [16, 8, 1], "minnctapersm": null, "maxnreg": 40, "maxclusterrank": null, "reqnctapercluster": [2, 1, 1], "explicitcluster": true, "blocksareclusters": false, "register_cap": 40, "rules": []}]}
], "binaries": []}

# With a policy: the result, and the rules that matched.
$ policy '{"version": "lowest", "kernels": [{"match": "*", "maxntid": 1024, "if_absent": true},
>   {"match": "plain", "pragma": ["nounroll"], "target": "sm_90a"}, {"match": "cluster", "maxnreg": null}]}'
$ ptxpost list -p p.json in.ptx
in.ptx: sm_90a, PTX 8.0 (CUDA 12.0); needs PTX 8.0 (CUDA 12.0) for line 2; lowest target sm_90 for line 17
    line  cap  kernel
       5   64  plain                                 .maxntid 1024  .pragma "nounroll"  .target sm_90a  <- kernels[0], kernels[1]
       9   64  ns::stencil<float, 64>                .maxntid 256  .minnctapersm 4  <- kernels[0]
      15  255  cluster                               .reqntid 16, 8  .reqnctapercluster 2  .explicitcluster  <- kernels[0], kernels[2]
$ ptxpost list -p p.json --format json in.ptx
{"version": 1, "modules": [
  {"file": "in.ptx", "member": null, "image": null, "kind": "ptx", "arch": null, "toolkit": null, "ptx_version": "8.0", "target": "sm_90a", "cuda": "12.0", "lowest_version": "8.0", "lowest_cuda": "12.0", "lowest_version_line": 2, "lowest_target": "sm_90", "lowest_target_line": 17, "externs": [], "left_out": [], "kernels": [
    {"name": "plain", "demangled": "plain", "line": 5, "target": "sm_90a", "maxntid": [1024, 1, 1], "reqntid": null, "minnctapersm": null, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 64, "rules": ["kernels[0]", "kernels[1]"]},
    {"name": "_ZN2ns7stencilIfLi64EEEvPT_", "demangled": "void ns::stencil<float, 64>(float*)", "line": 9, "target": "sm_90a", "maxntid": [256, 1, 1], "reqntid": null, "minnctapersm": 4, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 64, "rules": ["kernels[0]"]},
    {"name": "cluster", "demangled": "cluster", "line": 15, "target": "sm_90a", "maxntid": null, "reqntid": [16, 8, 1], "minnctapersm": null, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": [2, 1, 1], "explicitcluster": true, "blocksareclusters": false, "register_cap": 255, "rules": ["kernels[0]", "kernels[2]"]}]}
], "binaries": []}

# What would make apply fail is a finding here too.
$ rules '{"match": "plain", "target": "sm_90a"}, {"match": "cluster", "target": "sm_100"}'
$ ptxpost list -p p.json in.ptx 2>err >/dev/null; echo "status $?"; grep -o '\[[a-z-]*\]$' err
status 1
[mixed-targets]

# The cap is the one that ptxas works out.
$ {
>   header 8.0 sm_90
>   kernel a '.maxntid 1024'; kernel b '.maxntid 384' '.minnctapersm 1'; kernel c '.maxntid 96' '.minnctapersm 5'
>   kernel d '.maxnreg 16'; kernel e '.reqntid 1024' '.maxnreg 128'; kernel f '.reqntid 1024' '.maxnreg 128' '.minnctapersm 1'
> } | ptxpost list 2>/dev/null | awk 'NR > 2 { print $3, $2 }'
a 64
b 168
c 128
d 24
e 128
f 64

# How far back a module reaches, and what it leaves to a linker.
$ { header 8.0 'sm_80, debug' '.extern .func _Z1fv();' '.extern .func unused();'
>   code k 'call _Z1fv, ();' 'tanh.approx.f32 f, f;'; echo '.section .debug_info { .b8 0 }'; } >far.ptx
$ ptxpost list far.ptx 2>/dev/null
far.ptx: sm_80, PTX 8.0 (CUDA 12.0); needs PTX 7.0 (CUDA 11.0) for line 2; lowest target sm_75 for line 9
  its .target has the option debug, which switches off ptxas's optimiser
  externs: f
    line  cap  kernel
       5  255  k
$ ptxpost list --format json far.ptx 2>/dev/null | jq -c '.modules[] | [.lowest_target, .lowest_target_line, .lowest_version, .lowest_version_line, .externs]'
["sm_75",9,"7.0",2,["_Z1fv"]]

# Folders; modules without kernels, with an unknown form, or newer than the tables; files that are no use.
$ mkdir d; header 7.0 sm_80 >d/a.ptx; { header 7.0 sm_80; code k 'frobnicate;'; } >d/b.ptx
$ { header 9.9 sm_200; kernel k; } >d/c.ptx; echo hello >d/d.ptx
$ ptxpost list d missing.ptx 2>err
d/a.ptx: sm_80, PTX 7.0 (CUDA 11.0); needs PTX 7.0 (CUDA 11.0) for line 2; lowest target sm_10
  no kernels

d/b.ptx: sm_80, PTX 7.0 (CUDA 11.0); an unknown form hides what it needs
    line  cap  kernel
       3  255  k

d/c.ptx: unknown target sm_200, PTX 9.9; an unknown form hides what it needs
    line  cap  kernel
       3  255  k
[2]
$ grep -v '^ ' err
d/b.ptx:6:3: error: kernel 'k': unknown opcode 'frobnicate' [unknown-instruction]
d/c.ptx:1:10: warning: PTX 9.9 is newer than 9.4, the last that ptxpost knows [newer-ptx]
d/c.ptx:2:9: warning: unknown target 'sm_200' is passed through [newer-ptx]
d/d.ptx:1:1: error: the input is not PTX: it does not start with .version [not-ptx]
ptxpost: cannot read 'missing.ptx': No such file or directory
$ ptxpost list --format json d 2>/dev/null
{"version": 1, "modules": [
  {"file": "d/a.ptx", "member": null, "image": null, "kind": "ptx", "arch": null, "toolkit": null, "ptx_version": "7.0", "target": "sm_80", "cuda": "11.0", "lowest_version": "7.0", "lowest_cuda": "11.0", "lowest_version_line": 2, "lowest_target": "sm_10", "lowest_target_line": null, "externs": [], "left_out": [], "kernels": []},
  {"file": "d/b.ptx", "member": null, "image": null, "kind": "ptx", "arch": null, "toolkit": null, "ptx_version": "7.0", "target": "sm_80", "cuda": "11.0", "lowest_version": null, "lowest_cuda": null, "lowest_version_line": null, "lowest_target": null, "lowest_target_line": null, "externs": [], "left_out": [], "kernels": [
    {"name": "k", "demangled": "k", "line": 3, "target": "sm_80", "maxntid": null, "reqntid": null, "minnctapersm": null, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": 255, "rules": []}]},
  {"file": "d/c.ptx", "member": null, "image": null, "kind": "ptx", "arch": null, "toolkit": null, "ptx_version": "9.9", "target": null, "cuda": null, "lowest_version": null, "lowest_cuda": null, "lowest_version_line": null, "lowest_target": null, "lowest_target_line": null, "externs": [], "left_out": [], "kernels": [
    {"name": "k", "demangled": "k", "line": 3, "target": null, "maxntid": null, "reqntid": null, "minnctapersm": null, "maxnreg": null, "maxclusterrank": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": false, "register_cap": null, "rules": []}]}
], "binaries": []}
[1]
