# --verify lets ptxas see the result before anything is written.
# needs: ptxas
$ . "$ROOT/tests/cli/prelude.sh"
$ module >good.ptx; { header 8.0 sm_90; code k 'add.s32 r, r;'; } >operands.ptx

$ ptxpost apply --verify --maxnreg 32 <good.ptx | sed -n 4p
.maxnreg 32

# ptxpost does not check operands; ptxas does.
$ ptxpost check operands.ptx
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
$ echo old >out.ptx; brief apply --verify operands.ptx -o out.ptx
operands.ptx:6:1: error: ptxas: Arguments mismatch for instruction 'add' [ptxas-error]
[1]
$ cat out.ptx
old
$ ptxpost apply --verify operands.ptx 2>/dev/null | grep .
#error ptxpost failed, so this module is incomplete
$ cp good.ptx a.ptx; cp operands.ptx b.ptx; brief apply --verify --maxnreg 32 -i a.ptx b.ptx
b.ptx (rewritten):7:1: error: ptxas: Arguments mismatch for instruction 'add' [ptxas-error]
[1]
$ grep -c maxnreg a.ptx; cmp b.ptx operands.ptx
1
$ ptxpost apply --verify --maxnreg 32 --diff operands.ptx 2>/dev/null
[1]

# A file that does not change is verified, but not replaced.
$ before=$(stat -c %i a.ptx); ptxpost apply --verify -i a.ptx; test "$before" = "$(stat -c %i a.ptx)"

# The architecture comes from .target, suffix and all, or is the nearest that ptxas has.
$ { header 8.0 sm_90a; code k 'wgmma.fence.sync.aligned;'; } | ptxpost apply --verify -o /dev/null
$ { header 3.2 sm_20; kernel k; } | ptxpost apply --verify -o /dev/null
ptxpost: <stdin>: ptxas does not support sm_20; verifying for sm_* (glob)
$ { header 7.0 sm_80; kernel k; } | ptxpost apply --verify --arch sm_86,sm_90 --ptxas "$(command -v ptxas)" -o /dev/null

# A module that is meant for linking passes.
$ { header 8.0 sm_90 '.extern .func f();'; code k 'call f, ();'; } | ptxpost apply --verify -o /dev/null
<stdin>:7:1: error: ptxas: Arguments mismatch for instruction 'call' [ptxas-error]
  help: correct what ptxas names
[1]

# ptxas decides about a form that ptxpost does not know.
$ policy '{"version": "7.8"}'
$ { header 8.0 sm_90; code k 'frobnicate.b32 r, r;'; } | ptxpost apply -p p.json --verify -o /dev/null 2>&1 | grep -o '\[[a-z-]*\]$' | uniq
[ptxas-error]

# ptxas accepts pragmas where ptxpost puts them, and refuses the output of a failed run.
$ rule '"pragma": ["nounroll"], "maxnreg": 32'
$ header 8.0 sm_90 '.entry k().maxnreg 0x40.maxntid 64{ret;}' | ptxpost apply -p p.json | ptxas -Werror -arch=sm_90 - -o /dev/null
$ { many 8000; kernel last '.maxntid 0'; } | ptxpost apply 2>/dev/null >failed.ptx
[1]
$ ptxas -arch=sm_80 failed.ptx -o /dev/null 2>/dev/null || echo refused
refused

$ ls -A "$TMPDIR"
