# A register cap against what the kernel's code, and that of its callees, asks for.
$ . "$ROOT/tests/cli/prelude.sh"
$ counts() { for step; do echo "setmaxnreg.${step%=*}.sync.aligned.u32 ${step#*=};"; done; }
$ shifts() { directives=$1; shift; header 8.0 sm_90a ".entry k() $directives {" "$(counts "$@")" '}'; }
$ try() { filter '/^    /d; s/^<stdin>://' ptxpost apply --strict -o /dev/null "$@"; }
$ least() { try "$@" | sed -n 's/.*a cap of at least \([0-9]*\).*/\1/p'; }

# Three warpgroups start with 168 each; one goes down to 40, and two up to 232.
$ shifts '.maxntid 384 .minnctapersm 1' dec=40 inc=232 >ws.ptx
$ try --maxnreg 160 <ws.ptx
5:1: error: kernel 'k': setmaxnreg.inc to 232 registers would wait for ever: under a cap of 160, the block has too few to share out (from the command line) [setmaxnreg-starved]
  help: give the kernel a cap of at least 168, or leave its cap as it was compiled
[1]
$ try --maxnreg 168 <ws.ptx
$ least --minnctapersm 2 <ws.ptx
168
$ least -p '{"kernels": [{"match": "k", "maxntid": 512, "allow": "loosened-bound"}]}' <ws.ptx
136
$ shifts '.maxnreg 168' dec=40 inc=232 | least --maxnreg 160
168
$ shifts '.maxntid 384' dec=40 inc=232 | least --maxnreg 160
168
$ try -p '{"kernels": [{"match": "k", "maxnreg": 160, "allow": "setmaxnreg-starved"}]}' <ws.ptx

# With several counts, any mixture that the kernel had registers for may be the real one.
$ shifts '.maxntid 384 .minnctapersm 1' dec=40 inc=208 inc=240 | least --maxnreg 160
168
$ shifts '.maxntid 512 .minnctapersm 1' dec=32 dec=96 inc=192 | least --maxnreg 120
128
$ shifts '.maxntid 256 .minnctapersm 1' dec=24 dec=40 inc=232 | try --maxnreg 136

# The cap stays, but the block has no other warpgroup to take from.
$ shifts '.maxntid 384 .maxnreg 168' dec=40 inc=232 | try --maxntid 128 | head -n 1
5:1: error: kernel 'k': setmaxnreg.inc to 232 registers would wait for ever: under a cap of 168, the block has too few to share out (from the command line) [setmaxnreg-starved]

# check knows only that at least one warpgroup raises its count: 232 + 40 + 40 is 3 * 104.
$ shifts '.maxntid 384 .maxnreg 96' dec=40 inc=232 | brief check
<stdin>:5:1: error: kernel 'k': setmaxnreg.inc to 232 registers would wait for ever: under a cap of 96, the block has too few to share out [setmaxnreg-starved]
[1]
$ shifts '.maxntid 384 .maxnreg 104' dec=40 inc=232 | lint --strict
$ header 8.0 sm_90a '.func f();' '.entry k() .maxntid 128 .maxnreg 64 { call f; }' ".func f() { $(counts inc=232) }" | brief check
<stdin>:5:13: error: kernel 'k': setmaxnreg.inc to 232 registers would wait for ever: under a cap of 64, the block has too few to share out [setmaxnreg-starved]
[1]

# The message names the rule whose value makes the cap.
$ cause() { rules "$1"; try -p p.json <ws.ptx | grep -o '(from [^)]*) \[setmaxnreg.*'; }
$ cause '{"match": "*", "maxnreg": 168}, {"match": "k", "maxnreg": 64}'
(from kernels[1]) [setmaxnreg-starved]
$ cause '{"match": "*", "minnctapersm": 2}, {"match": "k", "maxnreg": 200}'
(from kernels[0]) [setmaxnreg-starved]
$ cause '{"match": "*", "minnctapersm": 2}, {"match": "k", "maxnreg": 64}'
(from kernels[1]) [setmaxnreg-starved]
$ cause '{"match": "*", "pragma": ["nounroll"]}, {"match": "k", "minnctapersm": null}'
(from kernels[1]) [setmaxnreg-dropped]

# Under the debug option the instruction is gone, and nothing waits.
$ { shifts '.maxntid 128 .maxnreg 64' inc=232; lines '.section .debug_info {}' '.section .debug_abbrev {}'; } | sed '2s/$/, debug/' >debug.ptx
$ lint <debug.ptx
4:1: warning: kernel 'k': ptxas will drop setmaxnreg, since the module has the debug option [setmaxnreg-dropped]
  help: to keep it, put "debug": false in the policy
$ try -p '{"debug": false}' <debug.ptx | grep -o '\[set.*'
[setmaxnreg-starved]

# One instruction needs 154 registers, whatever sets the cap and wherever the instruction is.
$ wgmma="{ .reg .b32 %r<129>; .reg .b64 d; wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {$(seq -s , -f '%%r%g' 128)}, d, d, 1, 1, 1, 0, 0; }"
$ header 8.0 sm_90a '.func f();' '.entry a() { call f; }' '.entry b() { ret; }' ".func f() $wgmma" >gemm.ptx
$ try --maxnreg 153 <gemm.ptx
6:45: error: kernel 'a': wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 needs 154 registers, but the kernel is capped at 153 (from the command line) [cap-too-low]
  help: raise the cap to at least 154; ptxas cannot spill the operands of one instruction
[1]
$ try --maxnreg 154 <gemm.ptx
$ try --maxntid 512 <gemm.ptx | grep -o 'needs.*'
needs 154 registers, but the kernel is capped at 128 (from the command line) [cap-too-low]
$ try --maxntid 256 --minnctapersm 2 <gemm.ptx | grep -o 'needs.*'
needs 154 registers, but the kernel is capped at 128 (from the command line) [cap-too-low]
$ try --maxntid 384 <gemm.ptx
