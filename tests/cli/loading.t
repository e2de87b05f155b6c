# Where a binary loads, and whether it obeys the policy.
$ . "$ROOT/tests/cli/prelude.sh"; . "$ROOT/tests/cli/forge.sh"
$ runs() { ptxpost list --format json "$@" | jq -r '.binaries[] | .needs_driver + (.runs_on | with_entries(select(.value != "no")) | to_entries | map(" " + .key + "=" + .value) | add)'; }

# Machine code runs on its major version from its minor version up, but never crosses to Tegra.
$ cubin 80 118 k | fatbin >f; runs f
450 sm_80=machine sm_86=machine sm_88=machine sm_89=machine
$ cubin 87 124 k | fatbin >f; runs f
525 sm_87=machine
$ cubin 100a 128 k | fatbin >f; runs f
525 sm_100=machine

# PTX is compiled for its target and later ones, within its family, or for one GPU.
$ ptx 8.8 103 k | fatbin >f; runs f
575 sm_103=jit sm_107=jit sm_110=jit sm_120=jit sm_121=jit
$ ptx 8.8 120f k | fatbin >f; runs f
575 sm_120=jit sm_121=jit
$ ptx 8.0 90a k | fatbin >f; runs f; brief check --arch sm_90 f
525 sm_90=jit

# Overloads are listed with their parameters.
$ ptx 8.0 80 _Z1aPf _Z1aPd _Z1bPf | fatbin >f; ptxpost list f | tail -n 3
    a(float*)
    a(double*)
    b

# Every fatbin that has kernels must load. One without any, like a link stub, does not count.
$ { cubin 80 128 a; cubin 90 128 a; ptx 8.7 90 a; } | fatbin >a; cubin 86 124 _Z1bIiEvv | fatbin >b; ptx 9.0 75 | fatbin >stub
$ cat a b stub >all; object all >libx.so; ptxpost list libx.so
libx.so: found 2 kernels, 3 cubins, 2 PTX modules
  built by                  CUDA 12.4 to 12.8
  needs driver              525, for machine code from CUDA 12.8; 570 where it compiles PTX 8.7
  runs machine code on      sm_86 sm_88 sm_89
  lacks some kernels on     sm_80 sm_90 sm_100 sm_103 sm_107 sm_110 sm_120 sm_121
  has no kernel image for   sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_87
  kernels for sm_80 sm_90 compute_90
    a
  kernels for sm_86
    b<int>
$ ptxpost check --arch sm_86,sm_89 libx.so
ptxpost: checked 4 kernels in 2 PTX modules and 3 cubins of 1 file: 0 errors, 0 warnings
$ ptxpost check --arch sm_75,sm_120 libx.so
libx.so: error: kernel 'a': sm_75 has no image to load for it and 1 more kernel [no-image]
  note: its fatbin has sm_80 sm_90 compute_90
  help: add -gencode arch=compute_75,code=sm_75; in CMake, add 75 to CMAKE_CUDA_ARCHITECTURES
libx.so: error: kernel 'b<int>': sm_120 has no image to load for it [no-image]
  note: its fatbin has sm_86
  help: add -gencode arch=compute_120,code=sm_120; in CMake, add 120 to CMAKE_CUDA_ARCHITECTURES
ptxpost: checked 4 kernels in 2 PTX modules and 3 cubins of 1 file: 2 errors, 0 warnings
[1]
$ rules '{"match": "b*", "allow": ["no-image"]}'; brief check -p p.json --arch sm_80,sm_120 libx.so
$ ptxpost check --arch sm_80 --format json libx.so 2>/dev/null | jq -c '.findings[] | [.rule, .file]'
["no-image","libx.so"]

# An archive gets a finding for each member.
$ object a >a.o; object b >b.o; { echo '!<arch>'; member a.o/ a.o; member b.o/ b.o; } >libx.a; brief check --arch sm_75 libx.a
libx.a(a.o): error: kernel 'a': sm_75 has no image to load for it [no-image]
  note: its fatbin has sm_80 sm_90 compute_90
libx.a(b.o): error: kernel 'b<int>': sm_75 has no image to load for it [no-image]
  note: its fatbin has sm_86
[1]

# A driver takes machine code of its major version, but PTX only up to its own release.
$ brief check --driver 535 --arch sm_80,sm_90 a; brief check --driver r535 a
$ ptxpost check --driver 535.104.05 --arch sm_100 a
a[3 sm_90]: error: on sm_100, PTX 8.7 needs driver 570, and --driver is 535.104 [needs-driver]
  help: add machine code for sm_100 that this driver loads, build with CUDA 12.2 or earlier, or lower the module to PTX 8.2 with "max_version": "r535"
ptxpost: checked 3 kernels in 1 PTX module and 2 cubins of 1 file: 1 error, 0 warnings
[1]
$ brief check --driver cuda-12.8 --arch sm_100 a
$ ptxpost check --driver 470 a
a[1 sm_80]: error: machine code from CUDA 12.8 needs driver 525, and --driver is 470 [needs-driver]
  help: build with CUDA 11.x or earlier; this driver came with 11.4
ptxpost: checked 3 kernels in 1 PTX module and 2 cubins of 1 file: 1 error, 0 warnings
[1]
$ module >k.ptx; brief check --driver 525 k.ptx; brief check --driver 520 k.ptx
k.ptx: error: PTX 8.0 needs driver 525, and --driver is 520 [needs-driver]
[1]
$ ptxpost check --driver new a
ptxpost: --driver takes a version such as 535, r535, 535.104.05 or cuda-12.2, not 'new'; see 'ptxpost check --help'
[2]

# zstd, and a libcudart of a newer major version, also stop an old driver.
$ zstd_frame k.ptx >z; entry 1 90 z 0x8000 $(size_of k.ptx) | fatbin >f; ptxpost check --driver 550.40 f
f[1 sm_90]: error: a fatbin compressed with zstd needs driver 550.54, and --driver is 550.40 [needs-driver]
  help: build with --compress-mode=speed or none, which older drivers read
ptxpost: checked 1 kernel in 1 PTX module and 0 cubins of 1 file: 1 error, 0 warnings
[1]
$ printf '\0libcudart.so.13\0' >strings; { le 8 1; le 8 1; } >dynamic
$ elf 62 1 0 .nv_fatbin,1,0,0,a .dynstr,3,0,0,strings .dynamic,6,2,0,dynamic >app; brief check --driver 570 app
app: error: libcudart.so.13 needs driver 580, and --driver is 570 [needs-driver]
[1]

# After a device link, the inputs' cubins are not loaded. Their PTX is, on GPUs that the link lacks.
$ { cubin 80 128 k; cubin 86 128 k; ptx 8.7 100 k dropped; } | fatbin >input; cubin 86 128 k | fatbin >result
$ elf 62 1 0 __nv_relfatbin,1,0,0,input .nv_fatbin,1,0,0,result >linked.so; ptxpost list linked.so
linked.so: found 1 kernel, 1 cubin, 1 PTX module
  built by                  CUDA 12.8
  needs driver              570, for PTX 8.7
  runs machine code on      sm_86 sm_88 sm_89
  compiles at load time on  sm_100 sm_103 sm_107 sm_110 sm_120 sm_121
  has no kernel image for   sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_87 sm_90
  kernels for sm_86 compute_100
    k
$ elf 62 1 0 __nv_relfatbin,1,0,0,input >rdc.o; ptxpost list rdc.o | head -n 1
rdc.o: found 2 kernels, 2 cubins, 1 PTX module; not device-linked

# Machine code is compared with the policy, and a rule must match somewhere in the whole build.
$ { cubin 80 128 a 64; cubin 90 128 a 128; } | fatbin >a; cubin 80 128 b | fatbin >b
$ rules '{"match": "a", "maxnreg": 64}, {"match": "b", "maxntid": 128}, {"match": "c", "maxnreg": 32}'; ptxpost check -p p.json a b
a[2 sm_90]: error: kernel 'a': it was built with a cap of 128 registers, but the policy's .maxnreg 64 gives 64 (from kernels[0]) [policy-drift]
  help: rebuild it through 'ptxpost wrap'; if that was done, the object is stale or came from a compiler cache
b[1 sm_80]: error: kernel 'b': it was built with no .maxntid, but the policy wants .maxntid 128 (from kernels[1]) [policy-drift]
  help: rebuild it through 'ptxpost wrap'; if that was done, the object is stale or came from a compiler cache
p.json:1:77: warning: kernels[2] ("c") matched no kernel [unmatched-rule]
    ...atch": "a", "maxnreg": 64}, {"match": "b", "maxntid": 128}, {"match": "c", "maxnreg": 32}]}
                                                                   ^
  help: the nearest name is 'a'; if none has to match, add "optional": true
ptxpost: checked 3 kernels in 0 PTX modules and 3 cubins of 2 files: 2 errors, 1 warning
[1]
$ rules '{"match": "a", "maxnreg": 64}, {"match": "a", "when": "sm_90", "maxnreg": 128}'; brief check -p p.json a; ptxpost list -p p.json a | tail -n 1
  kernels[1] ("a") is left out: "when" is sm_90, and the target is sm_80
$ rule '"maxnreg": 32, "if_absent": true'; brief check -p p.json a b
b[1 sm_80]: error: kernel 'b': it was built with a cap of 255 registers, but the policy's .maxnreg 32 gives 32 (from kernels[0]) [policy-drift]
[1]
$ ptx 8.0 90 k | fatbin >f; rule '"maxnreg": 32'; lint -p p.json f
f[1 sm_90]:3:17: error: kernel 'k': the policy wants .maxnreg 32, which is missing (from kernels[0]) [policy-drift]
  help: rebuild it through 'ptxpost wrap'; if that was done, the object is stale or came from a compiler cache
[1]

# With nothing to hold machine code against, nothing was checked.
$ ptxpost check a
ptxpost: 'a' has no PTX to lint; to check its machine code, give --arch, --driver or -p
ptxpost: checked 0 kernels in 0 files: 0 errors, 0 warnings; 1 file not checked
[2]

# Nor does a binary without kernels pass for one that loads.
$ brief check --arch sm_80 stub
ptxpost: no kernel was found in 'stub'
[2]
$ brief check --arch sm_80 stub a
ptxpost: no kernel was found in 'stub'

# A rule that "files" or "when" leaves out is not skipped in silence.
$ rules '{"match": "a", "files": "*.cu", "maxnreg": 32}, {"match": "a", "when": "sm_90", "maxnreg": 128}'
$ brief check -p p.json a; ptxpost list -p p.json a | tail -n 3
ptxpost: kernels[0] was not checked: in a binary, "files" sees the binary's own path, not that of a source
    a  <- kernels[1]
  kernels[0] ("a") is left out: "files" is "*.cu", and the path is a
  kernels[1] ("a") is left out: "when" is sm_90, and the target is sm_80
$ ptxpost list -p p.json k.ptx 2>/dev/null; ptxpost list -p p.json --format json a | jq -c '.modules[].left_out | length'
k.ptx: sm_90, PTX 8.0 (CUDA 12.0); needs PTX 7.8 (CUDA 11.8) for line 2; lowest target sm_10
    line  cap  kernel
       3  255  k
  kernels[0] ("a") is left out: "files" is "*.cu", and the path is k.ptx
2
1
$ code k 'mov.b32 r, 1;' >new.ptx; policy '{"inject": "new.ptx"}'; brief check --strict -p p.json f
ptxpost: "inject" was not checked: a binary does not show it
