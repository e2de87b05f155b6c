# wrap around a mock of nvcc.
$ . "$DATA/wrap/toolkit.sh"
$ cat >p.json <<'EOF'
> {"kernels": [{"match": "k", "maxnreg": 40}, {"match": "k", "files": "src/*", "maxntid": 64},
>              {"match": "elsewhere", "maxnreg": 32}]}
> EOF

# "files" goes by the source, and a rule for another file's kernel is no finding. What holds for
# both the machine code and the embedded PTX is said once.
$ wrap --strict -v -- nvcc -code=sm_80,compute_80 k.cu && images
ptxpost: k.cu (PTX): kernels[1] ("k") is left out: "files" is "src/*", and the path is k.cu
k.cu (PTX):4: k: added .maxnreg 40 (kernels[0])
code for sm_80
.maxnreg 40
embedded PTX
.maxnreg 40
$ mkdir src && cp k.cu 'src/a b.cu' && wrap nvcc 'src/a b.cu' && images
code for sm_80
.maxntid 64
.maxnreg 40
$ POLICY='{"kernels": [{"match": "k", "maxnreg": 48}]}' wrap nvcc k.cu && images
code for sm_80
.maxnreg 48

# "when" and the limits go by the real architecture for machine code, and by the virtual one for PTX.
$ cat >when.json <<'EOF'
> {"kernels": [{"match": "k", "when": "sm_80", "maxnreg": 32}, {"match": "k", "when": "sm_86", "maxnreg": 40},
>              {"match": "k", "when": "sm_89", "maxnreg": 48}]}
> EOF
$ POLICY=when.json wrap -v nvcc -code=sm_86,sm_89,compute_80 --keep k.cu && images && images kept.ptx
ptxpost: k.cu (PTX, sm_86): kernels[0] ("k") is left out: "when" is sm_80, and the target is sm_86
ptxpost: k.cu (PTX, sm_86): kernels[2] ("k") is left out: "when" is sm_89, and the target is sm_86
k.cu (PTX, sm_86):4: k: added .maxnreg 40 (kernels[1])
ptxpost: k.cu (PTX, sm_89): kernels[0] ("k") is left out: "when" is sm_80, and the target is sm_89
ptxpost: k.cu (PTX, sm_89): kernels[1] ("k") is left out: "when" is sm_86, and the target is sm_89
k.cu (PTX, sm_89):4: k: added .maxnreg 48 (kernels[2])
ptxpost: k.cu (PTX, sm_80): kernels[1] ("k") is left out: "when" is sm_86, and the target is sm_80
ptxpost: k.cu (PTX, sm_80): kernels[2] ("k") is left out: "when" is sm_89, and the target is sm_80
k.cu (PTX, sm_80):4: k: added .maxnreg 32 (kernels[0])
code for sm_86
.maxnreg 40
code for sm_89
.maxnreg 48
embedded PTX
.maxnreg 32
.maxnreg 32
$ POLICY=when.json wrap nvcc -code=sm_999 k.cu
ptxpost: when.json: "when" cannot be decided for 'sm_999', which is not an architecture that this ptxpost knows
[2]
$ POLICY='{"kernels": [{"match": "k", "maxntid": 32, "minnctapersm": 20}]}' wrap nvcc -code=sm_80,sm_86 k.cu 2>&1 | grep '^k.cu'
k.cu (PTX, sm_86):4:8: warning: kernel 'k': ptxas ignores .minnctapersm 20 on sm_86, where at most 16 blocks of 32 threads can fit (from kernels[0]) [ignored-directive]

# "max_version" concerns only PTX that ships.
$ echo '{"max_version": "7.0"}' >old.json
$ POLICY=old.json wrap nvcc -code=sm_80,compute_80 k.cu && grep -E '^(code|embedded|.version)' out.o
code for sm_80
.version 8.0
embedded PTX
.version 7.0
$ POLICY=old.json wrap nvcc -ptx k.cu && grep version out.o
.version 7.0
$ sed 's/ret;/.reg .b64 a; discard.global.L2 [a], 128; ret;/' k.cu >new.cu
$ POLICY=old.json wrap -v nvcc new.cu
ptxpost: "max_version" has no effect here, since this compile ships no PTX
$ POLICY=old.json wrap nvcc -code=sm_80,compute_80 new.cu 2>&1 | grep -o '\[.*\]$'
[needs-version]

# PTX that is given is rewritten for each tool, and stays as it is.
$ cp k.cu given.ptx && wrap -v nvcc -code=sm_80,compute_80 given.ptx && images && cmp k.cu given.ptx
ptxpost: given.ptx: kernels[1] ("k") is left out: "files" is "src/*", and the path is given.ptx
given.ptx:4: k: added .maxnreg 40 (kernels[0])
code for sm_80
.maxnreg 40
embedded PTX
.maxnreg 40
$ wrap ptxas -arch=sm_80 given.ptx -o out.o && images && cmp k.cu given.ptx
code for sm_80
.maxnreg 40
$ POLICY=when.json wrap ptxas --gpu-name sm_89 - -o out.o <k.cu && images
code for sm_89
.maxnreg 48
$ POLICY=when.json wrap ptxas given.ptx
ptxpost: when.json: "when" goes by the architecture, so give ptxas its -arch
[2]
$ wrap ptxas -arch=sm_80 given.ptx kept.ptx
ptxpost: cannot wrap ptxas with 2 input files; name exactly one on its command line
[2]
$ wrap ptxas -arch=sm_80 -optf options given.ptx
ptxpost: cannot wrap ptxas with an options file or with PTX in an argument; name its input and its options on the command line
[2]

# PTX as the output, also on a stream.
$ wrap nvcc -ptx k.cu -o k.ptx && images k.ptx
.maxnreg 40
$ wrap nvcc -ptx k.cu -o /dev/stdout | images -
.maxnreg 40

# The compiler may come after env or a launcher, and ptxpost may be named by a relative path.
$ rm out.o && wrap -- env nvcc k.cu && images
code for sm_80
.maxnreg 40
$ rm out.o && wrap -- env "PATH=$PWD/tool kit:/usr/bin:/bin" LC_ALL=C nice nvcc k.cu && images
code for sm_80
.maxnreg 40
$ printf '#!/bin/sh\nexec "$@"\n' >launch && chmod +x launch
$ rm out.o && wrap -- ./launch nvcc k.cu && images
code for sm_80
.maxnreg 40
$ rm out.o && ln -s "$BUILD/ptxpost" link && ./link wrap -p p.json -- nvcc k.cu && images
code for sm_80
.maxnreg 40

# The compiler's output, status and signals are passed on, in both directions. Its own error
# leaves an older object alone.
$ MOCK=fails wrap -- nvcc k.cu >stdout 2>stderr
[7]
$ cat stdout stderr && ls out.o
output
errors
out.o
$ MOCK=ptxas-fails wrap -- nvcc k.cu
[5]
$ (MOCK=dies wrap -- nvcc k.cu; kill -l $?) 2>/dev/null
TERM
$ mkfifo ready && (
>   MOCK=waits ptxpost wrap -p p.json -- nvcc -ptx k.cu -o unedited.ptx &
>   read -r line <ready && kill $! && wait $!
>   kill -l $? && cat seen
> ) 2>/dev/null
TERM
terminated
$ test ! -e unedited.ptx

# It never succeeds without having applied the policy, and leaves no output that seems to have it.
$ MOCK=skips-hook wrap -- nvcc k.cu
ptxpost: 'nvcc' compiled device code, but did not start ptxas through ptxpost, so the policy was not applied; call the compiler directly or through ccache, not through another cache or a script that changes its options
[2]
$ test ! -e out.o
$ MOCK=dry-run-fails wrap -- nvcc k.cu -o out.o
ptxpost: 'nvcc' ran, but its dry run failed, so the policy was not applied
[2]
$ test ! -e out.o
$ MOCK=no-profile wrap -- nvcc k.cu
ptxpost: cannot wrap 'nvcc': its profile does not set NVVMIR_LIBRARY_DIR
[2]
$ echo '{}' | POLICY=/dev/stdin wrap -- nvcc k.cu
ptxpost: wrap reads the policy again for each module, so '/dev/stdin' must be a regular file
[2]

# Nor does it run what could start a compiler behind its back.
$ wrap -- sh -c 'nvcc k.cu'
ptxpost: cannot wrap 'sh': it is not nvcc, clang, llc, ptxas or a host compiler, so the policy might not be applied; put 'ptxpost wrap' right before the compiler, as in NVCC='ptxpost wrap -p POLICY -- nvcc'
[2]
$ for command in make 'make CC=nvcc' 'make strip' 'make llc' 'env -i nvcc k.cu' 'env A=b sh build.sh' 'nice make' \
>     'xargs -n 1 nvcc' 'cmake --build .' 'mpicxx -c k.cpp'; do
>   wrap -- $command 2>&1 | cut -d : -f 2
> done
 cannot wrap 'make'
 cannot wrap 'make'
 cannot wrap 'make'
 cannot wrap 'make'
 cannot wrap 'env'
 cannot wrap 'sh'
 cannot wrap 'nice'
 cannot wrap 'xargs'
 cannot wrap 'cmake'
 cannot wrap 'mpicxx'
$ printf '#!/bin/sh\n' >build-with-nvcc && chmod +x build-with-nvcc && wrap -- ./build-with-nvcc --all
ptxpost: cannot wrap './build-with-nvcc': it does not answer --dryrun as nvcc does; wrap the compiler itself
[2]
$ wrap -- g++ -c k.cu
ptxpost: cannot wrap 'g++' for device code: only nvcc, clang, llc and ptxas are known; call the compiler by one of those names
[2]
$ for command in 'cc -x cuda -c k.cpp' 'cc -x cu -c k.cpp' 'gcc -foffload=nvptx-none k.c' 'nvptx-none-gcc k.c'; do
>   wrap -- $command 2>&1 | cut -d : -f 2
> done
 cannot wrap 'cc' for device code
 cannot wrap 'cc' for device code
 cannot wrap 'gcc' for device code
 cannot wrap 'nvptx-none-gcc' for device code
$ test ! -e out.o

# Host tools, and a dry run of the user's own, pass through.
$ printf '#!/bin/sh\necho "$@"\n' >'tool kit/x86_64-linux-gnu-g++-12' && chmod +x 'tool kit'/*
$ wrap -- nice x86_64-linux-gnu-g++-12 nvcc_test.o cuda -o program
nvcc_test.o cuda -o program
$ wrap -- nvcc --dryrun -ptx k.cu 2>&1 | tail -n 1
#$ "cicc" "--orig_src_file_name" "k.cu" "-arch" "compute_80" "-o" "out.o"

# A finding fails the compile, names the source, and leaves no object, not even an older one.
$ echo '{"kernels": [{"match": "k", "maxclusterrank": 2}]}' >cluster.json
$ touch out.o && POLICY=cluster.json wrap -- nvcc k.cu
k.cu (PTX):4:8: error: kernel 'k': .maxclusterrank is not available on sm_80 (from kernels[0]) [needs-target]
    .entry k()
           ^
  help: the nearest target that has it is sm_90, from PTX 7.8; "when" limits a rule to such targets
[1]
$ POLICY=cluster.json wrap -- nvcc -ptx k.cu -o k.ptx 2>/dev/null
[1]
$ echo '{"kernels": [{"match": "k", "minnctapersm": 2}]}' >warns.json
$ POLICY=warns.json wrap --strict -- nvcc k.cu 2>/dev/null
[1]
$ test ! -e out.o && test ! -e k.ptx
$ POLICY=warns.json wrap -- nvcc -code=sm_80,compute_80 k.cu 2>&1 | grep '^k.cu' && grep -c minn out.o
k.cu (PTX):4:8: warning: kernel 'k': ptxas ignores .minnctapersm without .maxntid or .reqntid (from kernels[0]) [ignored-directive]
2

# Not even then is a source lost.
$ POLICY=cluster.json wrap -- ptxas -arch=sm_80 given.ptx -o ./given.ptx 2>/dev/null
[1]
$ cmp k.cu given.ptx

# Settings that have no effect say so.
$ POLICY='{"lint": {"unmatched-rule": "error"}}' wrap nvcc k.cu
<inline policy>: warning: "lint" asks for unmatched-rule, which wrap never reports [no-effect]
  help: run 'ptxpost check' or 'ptxpost report' with the policy on what was built
$ POLICY='{"lint": {"unmatched-rule": "error"}}' wrap --strict nvcc k.cu 2>/dev/null
[1]
$ POLICY='{"lint": {"unmatched-rule": "error", "no-effect": "off"}}' wrap --strict nvcc k.cu
$ POLICY='{"kernels": [{"match": "k", "budget": {"registers": 32}}]}' wrap nvcc -code=compute_80 k.cu
k.cu (PTX):4:8: warning: kernel 'k': its budget is not checked, since this compile makes no machine code of the module (from kernels[0]) [no-effect]
    .entry k()
           ^
  help: run 'ptxpost report' with the policy on the PTX
$ POLICY='{"kernels": [{"match": "k", "launch": {"threads": 128}}]}' wrap -v nvcc k.cu
ptxpost: "launch" changes no code, and no occupancy budget goes by it

# Refusals.
$ POLICY='{"target": "sm_90"}' wrap -- nvcc k.cu
ptxpost: <inline policy>: wrap cannot change the target, since the compiler would still label and assemble the code for its own; choose targets with -gencode, and use "when" in the rules
[2]
$ POLICY='{"target": "lowest"}' wrap -- nvcc k.cu 2>/dev/null
[2]
$ POLICY='{"kernels": [{"match": "k", "target": "sm_90"}]}' wrap -- nvcc k.cu 2>/dev/null
[2]
$ echo '.func f( { ret; }' >f.ptx && POLICY='{"inject": ["f.ptx"]}' wrap -- nvcc k.cu 2>&1 | head -n 1
f.ptx:1:10: error: expected a parameter, starting with .param, found '{' [syntax]
$ ptxpost wrap -- nvcc k.cu
ptxpost: wrap needs -p POLICY, and a compiler command after --; see 'ptxpost wrap --help'
[2]
$ wrap
ptxpost: wrap needs -p POLICY, and a compiler command after --; see 'ptxpost wrap --help'
[2]
$ wrap -- ./missing/nvcc k.cu
ptxpost: cannot run './missing/nvcc': No such file or directory; name the compiler after --
[2]
$ mkdir a:b && TMPDIR=a:b wrap -- nvcc k.cu 2>&1 | sed "s/'.*'/'...'/"
ptxpost: PATH cannot hold '...', since it has a colon; set TMPDIR to another folder

$ ls -A "$TMPDIR"
