# Faults at every call in turn, through tests/faults/shim.c, and a cap on memory. Neither works
# under a sanitizer. Systems that have LD_PRELOAD also have ldd.
# needs: ldd
$ . "$ROOT/tests/cli/prelude.sh"
$ shimmed() { LD_PRELOAD=./shim.so ptxpost "$@"; }
$ cp "$BUILD/tests/faults/shim.so" .
$ mkdir old; cp "$DATA/generated/nvcc_names_sm80.ptx" old/a.ptx; many 4000 >old/b.ptx
$ policy '{"target": "sm_86", "version": "lowest", "kernels": [{"regex": "fill<|^k1$", "maxnreg": 32}, {"match": "overload", "maxntid": 64, "optional": true}]}'
$ echo '{"kernels": [{"match": "k2", "target": "sm_90"}]}' >split.json

# sweep ARG... runs ptxpost once for each call that can go wrong, on a fresh copy, d, of the folder
# old. It lists the different endings: the status, and whether d is as before, as after a good run,
# or has some whole files of each.
$ state() {
>   [ "$FAULT_SIGNAL" != 9 ] || { find d -name '.ptxpost-*' -delete; find d -type d -empty -delete; rm -f "$TMPDIR"/*; }
>   rmdir "$TMPDIR" && mkdir "$TMPDIR"
>   if diff -r d new >/dev/null && cmp -s out out.new; then echo new
>   elif diff -r d old >/dev/null; then echo old
>   elif find d -type f | while read -r f; do cmp -s $f old/${f#d/} || cmp -s $f new/${f#d/} || exit; done; then echo mixed
>   else echo "damaged at call $n"; fi
> }
$ sweep() {
>   rm -rf d new; cp -R old d; ptxpost "$@" >out.new 2>/dev/null; mv d new
>   n=0; : >fired
>   while rm fired 2>/dev/null; do
>     n=$((n + 1)); rm -rf d; cp -R old d
>     { FAULT_AT=$n FAULT_MARK=fired shimmed "$@" >out; status=$?; } 2>err
>     [ $status != 2 ] || grep -q '^ptxpost: ' err || echo "no message at call $n"
>     ending="status $status, $(state)"
>     case $ending in 'status 130, new' | 'status 143, new') ;; *) echo "$ending" ;; esac
>   done | sort -u
> }

# Short and interrupted reads and writes change nothing.
$ ptxpost apply -p p.json old/a.ptx -o want.ptx
$ for size in 1 7 4097; do
>   FAULT_SHORT=$size shimmed apply -p p.json old/a.ptx | cmp - want.ptx
>   cat old/a.ptx | FAULT_SHORT=$size shimmed apply -p p.json -o out.ptx; cmp out.ptx want.ptx
> done
$ many 20000 >big.ptx; ptxpost apply -p p.json big.ptx -o want.ptx
$ cat big.ptx | FAULT_SHORT=1000 shimmed apply -p p.json | cmp - want.ptx

# Failing input and output. With -i, one file does not hold back another.
$ export FAULT=io
$ sweep apply -p p.json d/b.ptx -o d/a.ptx
status 0, new
status 2, old
$ sweep apply -p p.json -j 1 -i d/a.ptx d/b.ptx
status 0, new
status 2, mixed
status 2, old
$ sweep apply -p split.json d/a.ptx --split d/new/deep
status 0, new
status 2, old

# Signals wait while files are being put in place, so the new state may come with either status.
# SIGKILL cannot wait.
$ export FAULT_SIGNAL=2
$ sweep apply -p p.json -j 1 -i d/a.ptx d/b.ptx
status 0, new
status 130, old
$ export FAULT_SIGNAL=15
$ sweep apply -p p.json d/b.ptx -o d/a.ptx
status 0, new
status 143, old
$ sweep apply -p split.json d/a.ptx --split d/new/deep
status 0, new
status 143, old
$ export FAULT_SIGNAL=9
$ sweep apply -p p.json d/b.ptx -o d/a.ptx
status 0, new
status 137, old
$ sweep apply -p p.json -j 1 -i d/a.ptx d/b.ptx
status 0, new
status 137, mixed
status 137, old
$ sweep apply -p split.json d/a.ptx --split d/new/deep
status 0, new
status 137, mixed
status 137, old

# Failing allocations. The commands that only print must fail, or print everything.
$ export FAULT=alloc FAULT_SIGNAL=
$ { header 7.0 sm_80; kernel _Z4fillIfEvv '.maxnreg 256'; kernel _Z8overloadPi; kernel k2 '.maxnreg 256'; } >old/a.ptx; rm old/b.ptx
$ sweep apply -p p.json -v -i d/a.ptx
status 0, new
status 2, old
$ sweep apply -p split.json d/a.ptx --split d/new
status 0, new
status 2, old
$ sweep apply -p p.json --diff d/a.ptx | grep -v -x 'status 2, new'
status 0, new
status 2, old
$ sweep check -p p.json --format json d | grep -v -x 'status 2, new'
status 1, new
status 2, old
$ sweep list -p p.json d | grep -v -x 'status 2, new'
status 0, new
status 2, old
$ unset FAULT

# Memory does not grow with the input: 48 MB go through a pipe in 16 MB of data segment. Thread
# stacks count against that, so they are kept small.
$ huge() { header 9.0 sm_80 '.entry k() { .reg .b32 %r<4>;'; yes '	add.s32 %r1, %r2, %r3; // a line of the kind that fills a module' | head -n 700000; echo '}'; }
$ capped() { huge 2>/dev/null | (ulimit -s 1024; ulimit -d 16000; exec ptxpost "$@"); }
$ policy '{"version": "lowest", "kernels": [{"match": "k", "maxnreg": 32, "target": "sm_90"}]}'
$ capped apply -p p.json | wc -l
700006
$ capped apply -p p.json --diff | grep -c '^[-+]\.'
7
$ capped apply -p p.json --split pieces; cat pieces/*.sm_90.ptx | wc -l
700006
$ capped check
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
