# Colour and progress, which only a terminal gets. Only util-linux has this "script", and setsid.
# needs: script setsid
$ . "$ROOT/tests/cli/prelude.sh"
$ terminal() { SHELL=/bin/sh TERM=xterm script -qec "$1" /dev/null </dev/null | cat -v | sed 's/\^M$//'; }
$ module '.maxnreg 256' '.reqntid 2048' >in.ptx

$ terminal 'ptxpost check in.ptx'
^[[1min.ptx:4:1: ^[[35mwarning: ^[[39mkernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90^[[0m [ignored-directive]
    .maxnreg 256
    ^[[1;32m^~~~~~~~^[[0m
^[[1;36m  help: ^[[0muse a value from 24 to 255
^[[1min.ptx:5:1: ^[[31merror: ^[[39mkernel 'k': .reqntid is for 2048 threads, but a block holds at most 1024^[[0m [unlaunchable]
    .reqntid 2048
    ^[[1;32m^~~~~~~~^[[0m
^[[1;36m  help: ^[[0mgive the size of the largest block that the kernel is launched with
ptxpost: checked 1 kernel in 1 file: 1 error, 1 warning
$ terminal 'ptxpost apply in.ptx >/dev/null' | grep -c '\^\['
6
$ terminal 'NO_COLOR= ptxpost check in.ptx' | grep -c '\^\['
6

$ ptxpost check in.ptx >plain 2>&1
[1]
$ terminal 'NO_COLOR=1 ptxpost check in.ptx' | cmp - plain
$ terminal 'TERM=dumb ptxpost check in.ptx' | cmp - plain
$ terminal 'ptxpost check in.ptx 2>&1 | cat' | cmp - plain
$ terminal 'ptxpost check --format json in.ptx; ptxpost check --format github in.ptx' | grep -c '\^\['
0
[1]

# A long run shows progress, and erases it. The FIFO makes this run long.
$ module >good.ptx; mkfifo slow.ptx; { module; sleep 1; } >slow.ptx &
$ terminal 'ptxpost check -j 1 slow.ptx good.ptx'; wait
checking 2/2^M^[[Kptxpost: checked 2 kernels in 2 files: 0 errors, 0 warnings
