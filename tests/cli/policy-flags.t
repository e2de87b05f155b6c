# A policy without a file, the one-off flags, and ceilings as people know them.
$ . "$ROOT/tests/cli/prelude.sh"
$ { header 8.4 sm_80; kernel k; } >in.ptx
$ edited() { filter '/^\.\(version\|target\|maxn\|req\)\|^ptxpost\|: /!d; /^    /d' ptxpost apply "$@" in.ptx; }

# -p takes the JSON itself, unless a file has that name.
$ edited -p ' {"kernels": [{"match": "k", "maxnreg": 40}]}'
.version 8.4
.target sm_80
.maxnreg 40
$ edited -p '{kernels: []}'
ptxpost: <inline policy>:1:2: 'kernels' needs double quotes; only numbers, true, false and null go without
[2]
$ edited -p '{"kernels": [{"match": "x", "maxnreg": 40}]}'
<inline policy>:1:14: warning: kernels[0] ("x") matched no kernel [unmatched-rule]
  help: the nearest name is 'k'; if none has to match, add "optional": true
.version 8.4
.target sm_80
$ echo '{"target": "sm_86"}' >'{a}.json'; edited -p '{a}.json'
.version 8.4
.target sm_86

# Flags win over the policy.
$ edited --reqntid 16x8 --ptx-version lowest
.version 7.0
.target sm_80
.reqntid 16, 8
$ edited -p '{"version": "8.0", "max_version": "8.1"}' --ptx-version 8.2 --max-version 8.3
.version 8.2
.target sm_80
$ edited -p '{"version": "8.2"}' --max-version r525
ptxpost: "version" 8.2 is above --max-version 8.0; change or remove one
[2]

# A ceiling is a PTX version, a CUDA release or a driver, on Linux or Windows.
$ { header 9.4 sm_80; kernel k; } >in.ptx
$ for ceiling in 8.2 cuda-12.2 'CUDA 12.2.1' r535 R535 535 535.104 535.104.05 537.13 r450 470.57 560 r580 610; do
>   echo "$ceiling: $(ptxpost apply --max-version "$ceiling" in.ptx | head -n 1)"
> done
8.2: .version 8.2
cuda-12.2: .version 8.2
CUDA 12.2.1: .version 8.2
r535: .version 8.2
R535: .version 8.2
535: .version 8.2
535.104: .version 8.2
535.104.05: .version 8.2
537.13: .version 8.2
r450: .version 7.0
470.57: .version 7.4
560: .version 8.5
r580: .version 9.0
610: .version 9.3
$ edited -p '{"max_version": 535}'; edited -p '{"max_version": 550.54}'
.version 8.2
.target sm_80
.version 8.4
.target sm_80

# One that is newer than the table lowers nothing that ptxpost knows.
$ for ceiling in cuda-13.5 cuda-14.0 r620 r700 9.5 9.9; do ptxpost apply --max-version $ceiling in.ptx | head -n 1; done | uniq
.version 9.4
$ for ceiling in 12.4 r53 r150 535.x cuda- 8.9; do edited --max-version $ceiling; done
ptxpost: --max-version: 12.4 is a CUDA release, not a PTX version; write "8.4" or "cuda-12.4"
ptxpost: --max-version: unknown PTX version "r53"; write one such as "9.4", or a release or a driver such as "cuda-12.4" or "r550"
ptxpost: --max-version: driver 150 is older than any that ptxpost knows; write one such as "r535"
ptxpost: --max-version: unknown PTX version "535.x"; write one such as "9.4", or a release or a driver such as "cuda-12.4" or "r550"
ptxpost: --max-version: unknown CUDA release "cuda-"; write one such as "cuda-12.4"
ptxpost: --max-version: unknown PTX version "8.9"; write one such as "9.0", or a release or a driver such as "cuda-12.4" or "r550"
[2]

# Several targets need a module each; "lowest" is for a whole module.
$ edited --target sm_80,sm_90
ptxpost: --target: a module has one target; for one module each, use 'ptxpost apply --target sm_80,sm_90 --split DIR'
[2]
$ for list in sm_80,80 sm_80, sm_80,lowest sm_80,sm_83; do edited --target $list --split out; done
ptxpost: --target: sm_80 is repeated; keep one
ptxpost: --target: a target is missing after the comma
ptxpost: --target: unknown target "lowest"; write one architecture, such as "sm_86"
ptxpost: --target: unknown target "sm_83"; did you mean "sm_80"?
[2]
$ edited --target sm_80,sm_90 --kernel k --split out
ptxpost: --target: a list of targets is for the whole module; leave out --kernel
[2]
$ edited --target lowest --kernel k
ptxpost: --target: "lowest" is found for a whole module; leave out --kernel
[2]
$ edited -p '{"kernels": [{"match": "k", "target": "lowest"}]}'
ptxpost: <inline policy>: kernels[0].target: "lowest" is found for a whole module; use it as the top-level "target"
[2]

# Only targets that a toolkit compiles for are suggested.
$ edited --target sm_81; edited --target sm_22
ptxpost: --target: unknown target "sm_81"; did you mean "sm_80"?
ptxpost: --target: unknown target "sm_22"; did you mean "sm_20"?
[2]

# "launch" changes no code.
$ launch() { edited -p "{\"kernels\": [{\"match\": \"k\", \"launch\": $1}]}"; }
$ launch '{"threads": [16, 8], "shared": 16384}'
.version 9.4
.target sm_80
$ launch 128; launch '{"thread": 128}'; launch '{"threads": 2048}'; launch '{"threads": null}'; launch '{"shared": -1}'
ptxpost: <inline policy>: kernels[0].launch: expected an object, found 128
ptxpost: <inline policy>: kernels[0].launch.thread: unknown key "thread"; did you mean "threads"?
ptxpost: <inline policy>: kernels[0].launch.threads: 2048 is out of range; use a whole number from 1 to 1024
ptxpost: <inline policy>: kernels[0].launch.threads: expected a whole number, found null
ptxpost: <inline policy>: kernels[0].launch.shared: -1 is out of range; use a whole number from 0 to 1048576
[2]

# A pipe has no name for "files", unless it is given one.
$ rule '"files": "jit/*", "maxnreg": 40'
$ cat in.ptx | brief apply -p p.json -o out.ptx
p.json:1:14: warning: kernels[0] ("*") was left out: it has "files", and a pipe has no name [unnamed-input]
$ cat in.ptx | brief apply --strict -p p.json /dev/stdin -o out.ptx
p.json:1:14: warning: kernels[0] ("*") was left out: it has "files", and a pipe has no name [unnamed-input]
[1]
$ cat in.ptx | ptxpost apply --strict -p p.json --stdin-name jit/a.ptx | grep maxnreg
.maxnreg 40
$ rule '"files": "jit/*", "when": "sm_90+", "maxnreg": 40'; cat in.ptx | brief apply --strict -p p.json -o out.ptx

# An sm_107 multiprocessor holds 1024 threads and 16 blocks.
$ { header 9.4 sm_107; kernel fits '.maxntid 256' '.minnctapersm 4'; kernel threads '.maxntid 256' '.minnctapersm 5'
>   kernel blocks '.maxntid 32' '.minnctapersm 17'; } | brief check
<stdin>:11:1: warning: kernel 'threads': ptxas ignores .minnctapersm 5 on sm_107, where at most 4 blocks of 256 threads can fit [ignored-directive]
<stdin>:17:1: warning: kernel 'blocks': ptxas ignores .minnctapersm 17 on sm_107, where at most 16 blocks of 32 threads can fit [ignored-directive]
