# After a fault there is the old file or the whole new one, an honest status, and no litter.
$ . "$ROOT/tests/cli/prelude.sh"
# big.ptx is larger than a pipe can hold, so whoever has written it knows that reading has begun.
$ module >small.ptx; many 80000 >big.ptx; ptxpost apply --maxnreg 32 big.ptx -o want.ptx
$ mkdir d; left() { ls -A d "$TMPDIR" | grep -v -e : -e '^$'; }

# A full disk, for each kind of output.
$ ptxpost apply small.ptx >/dev/full
ptxpost: cannot write '<stdout>': No space left on device
[2]
$ ptxpost apply big.ptx -o /dev/full
ptxpost: cannot write '/dev/full': No space left on device
[2]
$ ptxpost apply --maxnreg 32 --diff big.ptx >/dev/full
ptxpost: cannot write '<stdout>': No space left on device
[2]
$ ptxpost check --format json small.ptx >/dev/full
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
ptxpost: cannot write '<stdout>': No space left on device
[2]
$ ptxpost list big.ptx >/dev/full
ptxpost: cannot write '<stdout>': No space left on device
[2]
$ ptxpost --help >/dev/full
ptxpost: cannot write '<stdout>': No space left on device
[2]

# A quota.
$ quota() { (ulimit -f 100; exec ptxpost "$@"); }
$ echo old >d/out.ptx; quota apply big.ptx -o d/out.ptx
ptxpost: cannot write 'd/out.ptx': File too large
[2]
$ cat d/out.ptx; cp big.ptx d/out.ptx; quota apply --maxnreg 32 -i d/out.ptx
old
ptxpost: cannot write 'd/out.ptx': File too large
[2]
$ cmp d/out.ptx big.ptx; quota apply --target sm_90 --split d/new big.ptx
ptxpost: cannot write 'd/new/big.sm_90.ptx': File too large
[2]
$ left
out.ptx

# On standard output there is no room for the #error line, so the module is taken back.
$ quota apply big.ptx >cut.ptx
ptxpost: cannot write '<stdout>': File too large
[2]
$ wc -c <cut.ptx
0
$ echo '// log' >cut.ptx; quota apply big.ptx >>cut.ptx
ptxpost: cannot write '<stdout>': File too large
[2]
$ head -n 2 cut.ptx
// log

# A reader that leaves early is not worth a message, but it is no success.
$ early() { { ptxpost "$@"; echo "status $?" >status; } | head -c 1 >/dev/null; cat status; }
$ early apply big.ptx
status 2
$ early apply --maxnreg 32 --diff big.ptx
status 2
$ early list big.ptx
status 2

# Closed descriptors. No file may take their place.
$ ptxpost apply small.ptx >&-
ptxpost: cannot write '<stdout>': Bad file descriptor
[2]
$ ptxpost apply <&- -o d/out.ptx
ptxpost: cannot read '<stdin>': Bad file descriptor
[2]
$ { cat big.ptx; kernel last '.maxnreg 256'; } >warn.ptx
$ ptxpost apply -o d/out.ptx <warn.ptx 2>&-; cmp d/out.ptx warn.ptx

# TMPDIR is needed only to read a long pipe twice.
$ cat big.ptx | TMPDIR=missing ptxpost apply --target sm_90 -o d/out.ptx
ptxpost: cannot create a temporary file in 'missing': No such file or directory; set TMPDIR to a writable folder
[2]
$ cmp d/out.ptx warn.ptx
$ cat small.ptx | TMPDIR=missing ptxpost apply --target sm_90 | cmp - small.ptx
$ cat big.ptx | TMPDIR=missing ptxpost apply --maxnreg 32 | cmp - want.ptx
$ TMPDIR=missing ptxpost apply --target sm_80 big.ptx | cmp - big.ptx

# Signals. Once cat has put the module into the FIFO, ptxpost has read and written most of it, and
# waits for more. A background job starts with SIGINT ignored, hence env.
$ mkfifo fifo
$ interrupt() {
>   signal=$1; shift
>   env --default-signal ptxpost apply "$@" <fifo & pid=$!
>   { cat big.ptx; kill -s $signal $pid; wait $pid; } >fifo 2>/dev/null
>   echo "$signal: status $?" >&2
> }
$ echo old >d/out.ptx
$ for signal in INT TERM HUP; do interrupt $signal -o d/out.ptx; interrupt $signal --target sm_90 --split d/new/deep; done
INT: status 130
INT: status 130
TERM: status 143
TERM: status 143
HUP: status 129
HUP: status 129
$ cat d/out.ptx; left
old
out.ptx
$ interrupt TERM >cut.ptx; tail -n 1 cut.ptx
TERM: status 143
#error ptxpost failed, so this module is incomplete
$ for _ in $(seq 20); do # that line is the last even while output is still flowing
>   ptxpost apply <fifo >cut.ptx & pid=$!
>   { cat big.ptx; kill $pid & yes '// more'; wait; } >fifo 2>/dev/null
>   tail -n 1 cut.ptx
> done | uniq
#error ptxpost failed, so this module is incomplete
$ interrupt KILL -o d/out.ptx; cat d/out.ptx; rm d/.ptxpost-*.tmp
KILL: status 137
old

# A signal that the parent ignores, as nohup does, stays ignored.
$ (trap '' HUP; exec ptxpost apply --maxnreg 32 -o d/out.ptx) <fifo & pid=$!
$ { cat big.ptx; kill -s HUP $pid; } >fifo; wait $pid && cmp d/out.ptx want.ptx

# Two runs write one output: each puts a whole file there.
$ ptxpost apply --maxnreg 32 -o d/out.ptx <fifo & pid=$!
$ { cat big.ptx; ptxpost apply small.ptx -o d/out.ptx; cmp d/out.ptx small.ptx >&2; } >fifo
$ wait $pid && cmp d/out.ptx want.ptx; left
out.ptx

# The output's folder goes away meanwhile.
$ mkdir d/gone; ptxpost apply -o d/gone/out.ptx <fifo 2>err & pid=$!
$ { cat big.ptx; rm -r d/gone; } >fifo; wait $pid
[2]
$ cat err
ptxpost: cannot replace 'd/gone/out.ptx': No such file or directory

# A reader that has stopped reading does not keep a signal from ending the run.
$ env --default-signal ptxpost apply big.ptx >fifo & pid=$!
$ { head -c 1 >/dev/null; kill -s TERM $pid; wait $pid; } <fifo 2>/dev/null
[143]
