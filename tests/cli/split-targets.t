# --target A,B --split, and the checks that each piece gets.
$ . "$ROOT/tests/cli/prelude.sh"
$ { header 7.0 sm_75 '.global .b32 count;' '.visible .func spare() { ret; }'; code a 'st.global.b32 [count], 1;'; kernel b; } >m.ptx

# Each piece is the whole module, with its own version and under its own "when".
$ rules '{"match": "a", "when": "sm_90+", "maxnreg": 64}, {"match": "b", "when": "sm_80", "maxnreg": 32}'
$ ptxpost apply --strict -p p.json --target sm_80,sm_90a m.ptx --split out && cat out/m.json
{"version": 1, "kernels": {
  "a": ["m.sm_80.ptx", "m.sm_90a.ptx"],
  "b": ["m.sm_80.ptx", "m.sm_90a.ptx"]
}, "variables": {
}}
$ for target in sm_80 sm_90a; do
>   diff m.ptx out/m.$target.ptx | sed -n 's/^> //p'
>   ptxpost apply -p p.json --target $target m.ptx | cmp - out/m.$target.ptx
> done
.target sm_80
.maxnreg 32
.version 8.0
.target sm_90a
.maxnreg 64
$ ptxpost apply -j 1 -p p.json --target sm_80,sm_90a m.ptx --split serial && diff -r out serial
$ cat m.ptx | ptxpost apply --stdin-name m.ptx -p p.json --target sm_80,sm_90a --split piped && diff -r out piped

# Its own map is replaced. A module without kernels has pieces too.
$ ptxpost apply --target sm_80,sm_86 m.ptx --split out && ls out
m.json
m.sm_80.ptx
m.sm_86.ptx
m.sm_90a.ptx
$ head -n 4 m.ptx | ptxpost apply --target sm_80,sm_86 --split library && ls library
stdin.json
stdin.sm_80.ptx
stdin.sm_86.ptx

# Each gets the injected code.
$ echo '.func spare() { trap; }' >trap.ptx
$ ptxpost apply --strict -p '{"inject": "trap.ptx"}' --target sm_80,sm_86 m.ptx --split injected && grep -c trap injected/*.ptx
injected/m.sm_80.ptx:1
injected/m.sm_86.ptx:1

# One target that the code cannot have holds back all. A mistake is reported once.
$ sed 's/st.global.b32 .*/redux.sync.add.s32 r, r, -1;/' m.ptx >redux.ptx
$ brief apply --target sm_75,sm_80 redux.ptx --split none
redux.ptx:8:3: error: kernel 'a': redux.sync.add.s32 is not available on sm_75 [needs-target]
[1]
$ sed 's/st.global.b32 .*/addd.s32 r, r, 1;/' m.ptx >typo.ptx
$ brief apply --target sm_80,sm_86,sm_89 typo.ptx --split none
typo.ptx:8:3: error: kernel 'a': unknown opcode 'addd' [unknown-instruction]
[1]

# The first reading passes over plain instructions and labels; the check of the piece does not.
$ faulty() { sed "s/st.global.b32 .*/$1/" m.ptx >f.ptx; brief apply --kernel b --target sm_80 f.ptx --split none; }
$ faulty 'add.s32 r, r, %r9;'
f.ptx:8:17: error: kernel 'a': '%r9' is not declared [undeclared-name]
[1]
$ faulty 'bra nowhere;'
f.ptx:8:7: error: kernel 'a': there is no label 'nowhere' [undeclared-name]
[1]
$ faulty 'add.s32 r, r, 1'
f.ptx:8:18: error: kernel 'a': expected ';' at the end of this statement [syntax]
[1]
$ faulty '{ ret;'
f.ptx:11:10: error: kernel 'a': .entry is not allowed inside a function [syntax]
[1]
$ header 7.0 sm_75 '.func f() { addd.s32; }' | brief apply --split none
ptxpost: <stdin> has no kernels, so it gives no pieces
<stdin>:3:13: error: unknown opcode 'addd' [unknown-instruction]
[1]

# What a list of targets does not go with.
$ ptxpost apply --target sm_80,sm_86 m.ptx -o none
ptxpost: --target: a module has one target; for one module each, use 'ptxpost apply --target sm_80,sm_86 --split DIR'
[2]
$ ptxpost apply --kernel a --target sm_80,sm_86 m.ptx --split none
ptxpost: --target: a list of targets is for the whole module; leave out --kernel
[2]
$ test ! -e none

# Like a single --target, a list overrides the policy's targets.
$ rules '{"match": "a", "target": "sm_90"}'; brief apply -p p.json --target sm_80,sm_86 m.ptx --split flags && ls flags
m.json
m.sm_80.ptx
m.sm_86.ptx
