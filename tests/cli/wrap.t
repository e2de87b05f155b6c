# wrap around a mock of nvcc, whose sources are PTX already.
$ mkdir 'tool kit' && cp "$DATA/wrap/nvcc" "$DATA/wrap/cicc" 'tool kit' && chmod +x 'tool kit'/*
$ PATH=$PWD/tool\ kit:$PATH
$ printf '.version 8.0\n.target sm_80\n.entry k()\n{ ret; }\n' >k.cu
$ cat >p.json <<'EOF'
> {"kernels": [{"match": "k", "maxnreg": 40}, {"match": "k", "files": "src/*", "maxntid": 64},
>              {"match": "elsewhere", "maxnreg": 32}]}
> EOF
$ wrap() { ptxpost wrap -p "${POLICY:-p.json}" "$@"; }

# "files" goes by the source, and a rule for another file's kernel is no finding.
$ wrap --strict -v -- nvcc -c k.cu && grep max out.ptx
k.cu (PTX):3: k: added .maxnreg 40 (kernels[0])
.maxnreg 40
$ mkdir src && cp k.cu 'src/a b.cu' && wrap nvcc -c 'src/a b.cu' && grep max out.ptx
.maxntid 64
.maxnreg 40

# The compiler may come after a launcher, and ptxpost may be named by a relative path.
$ rm out.ptx && wrap -- env nvcc -c k.cu && grep max out.ptx
.maxnreg 40
$ rm out.ptx && ln -s "$BUILD/ptxpost" link && ./link wrap -p p.json -- nvcc -c k.cu && grep max out.ptx
.maxnreg 40

# The compiler's output, status and signals are passed on, in both directions.
$ MOCK=fails wrap -- nvcc -c k.cu >stdout 2>stderr
[7]
$ cat stdout stderr
output
errors
$ MOCK=cicc-fails wrap -- nvcc -c k.cu
[5]
$ (MOCK=dies wrap -- nvcc -c k.cu; kill -l $?) 2>/dev/null
TERM
$ mkfifo ready && (
>   MOCK=waits ptxpost wrap -p p.json -- nvcc -c k.cu &
>   read -r line <ready && kill $! && wait $!
>   kill -l $? && cat seen
> ) 2>/dev/null
TERM
terminated

# It never succeeds without having applied the policy, and leaves no output that seems to have it.
$ MOCK=skips-hook wrap -- nvcc -c k.cu
ptxpost: 'nvcc' compiled device code, but the policy was applied to only 0 of its 1 module; call the compiler directly, not through a cache or a script that changes its options
[2]
$ test ! -e out.ptx
$ MOCK=dry-run-fails wrap -- nvcc -c k.cu -o out.ptx
ptxpost: 'nvcc' ran, but its dry run failed, so the policy was not applied
[2]
$ test ! -e out.ptx
$ MOCK=no-profile wrap -- nvcc -c k.cu
ptxpost: cannot wrap 'nvcc': its profile does not say where cicc and libdevice are
[2]
$ wrap -- g++ -c k.cu
ptxpost: cannot wrap 'g++': only nvcc and clang are known; call the compiler by one of those names
[2]
$ wrap -- mycc -x cuda -c k.cpp
ptxpost: cannot wrap 'mycc': only nvcc and clang are known; call the compiler by one of those names
[2]
$ wrap -- mycc -x cu -c k.cpp
ptxpost: cannot wrap 'mycc': only nvcc and clang are known; call the compiler by one of those names
[2]
$ echo '{}' | POLICY=/dev/stdin wrap -- nvcc -c k.cu
ptxpost: wrap reads the policy again for each module, so '/dev/stdin' must be a regular file
[2]

# A finding fails the compile, and names the source.
$ echo '{"kernels": [{"match": "k", "maxclusterrank": 2}]}' >cluster.json
$ POLICY=cluster.json wrap -- nvcc -c k.cu
k.cu (PTX):3:8: error: kernel 'k': .maxclusterrank is not available on sm_80 (from kernels[0]) [needs-target]
    .entry k()
           ^
  help: the nearest target that has it is sm_90, from PTX 7.8; "when" limits a rule to such targets
[1]
$ echo '{"kernels": [{"match": "k", "minnctapersm": 2}]}' >warns.json
$ POLICY=warns.json wrap --strict -- nvcc -c k.cu 2>/dev/null
[1]
$ test ! -e out.ptx
$ POLICY=warns.json wrap -- nvcc -c k.cu 2>&1 | head -n 1 && grep minn out.ptx
k.cu (PTX):3:8: warning: kernel 'k': ptxas ignores .minnctapersm without .maxntid or .reqntid (from kernels[0]) [ignored-directive]
.minnctapersm 2

# Other programs, and a dry run of the user's own, pass through.
$ wrap -- echo nvcc_test.o cuda -o program
nvcc_test.o cuda -o program
$ wrap -- nvcc --dryrun -c k.cu -o out.ptx 2>&1 | tail -n 1 && ls out.ptx
#$ "$CICC_PATH/cicc" "k.cu" -o "out.ptx"
out.ptx

# The dependency file gains the policy and the injected files.
$ mkdir 'odd #$ name' && echo '.func f() { ret; }' >'odd #$ name/f.ptx'
$ echo '{"inject": ["odd #$ name/f.ptx"]}' >inject.json
$ depends() { printf "$1" >depfile && POLICY=inject.json wrap -- nvcc -MD -c k.cu && sed 's|/.*/work/||' out.d; }
$ depends 'k.o : k.cu \\\n    k.h\n'
k.o : k.cu \
    k.h \
    inject.json \
    odd\ \#$$\ name/f.ptx
$ depends 'k.o: k.cu k.h\n\nk.h:\n'
k.o: k.cu k.h \
    inject.json \
    odd\ \#$$\ name/f.ptx

k.h:

inject.json:

odd\ \#$$\ name/f.ptx:
$ cp p.json 'two
> lines' && POLICY='two
> lines' wrap -- nvcc -MD -c k.cu 2>&1 | sed "s|'/.*/|'|"
ptxpost: a dependency file cannot name 'two\x0alines', since it has a line end; rename it

# Refusals.
$ echo '{"target": "sm_90"}' >target.json && POLICY=target.json wrap -- nvcc -c k.cu
ptxpost: target.json: wrap cannot change the target, since the compiler would still label and assemble the code for its own; choose targets with -gencode, and use "when" in the rules
[2]
$ echo '{"kernels": [{"match": "k", "target": "sm_90"}]}' >target.json && POLICY=target.json wrap -- nvcc -c k.cu 2>/dev/null
[2]
$ echo '.func f( { ret; }' >'odd #$ name/f.ptx' && POLICY=inject.json wrap -- nvcc -c k.cu 2>&1 | head -n 1
odd #$ name/f.ptx:1:10: error: expected a parameter, starting with .param, found '{' [syntax]
$ ptxpost wrap -- nvcc -c k.cu
ptxpost: wrap needs -p POLICY, and a compiler command after --; see 'ptxpost wrap --help'
[2]
$ wrap
ptxpost: wrap needs -p POLICY, and a compiler command after --; see 'ptxpost wrap --help'
[2]
$ wrap -- ./missing/nvcc -c k.cu
ptxpost: cannot run './missing/nvcc': No such file or directory; name the compiler after --
[2]

$ ls -A "$TMPDIR"
