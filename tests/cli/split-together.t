# --split never separates what belongs together.
$ . "$ROOT/tests/cli/prelude.sh"; cp "$DATA/split/pointer.ptx" "$DATA/split/virtual.ptx" .
$ split() { rm -rf out; brief apply "$@" --split out; }
$ holds() { (cd out && grep -l "$1" ./*.ptx | sed 's/.*\.\(sm_.*\)\.ptx/\1/'); }

# One kernel stores the address of a virtual function, and another calls it.
$ ptxpost apply --kernel use --target sm_86 virtual.ptx --split out
virtual.ptx:7:23: error: the address of 'Square::draw' goes with 'make' (sm_80), and 'use' (sm_86) calls through a pointer, but an address holds only inside one module [split-function-address]
    .global .align 8 .u64 _ZTV6Square[3] = {0, 0, _ZN6Square4drawEv};
                          ^~~~~~~~~~~
  help: give these kernels the same target; if no address goes from one to the other, allow this rule for them
[1]
$ test ! -e out
$ split --kernel make --target sm_86 virtual.ptx
virtual.ptx:7:23: error: the address of 'Square::draw' goes with 'make' (sm_86), and 'use' (sm_80) calls through a pointer, but an address holds only inside one module [split-function-address]
[1]
$ split --kernel other --target sm_86 virtual.ptx && holds Square
sm_80

# The host may pass the address of an object whose virtual table no kernel names.
$ sed '/entry make/,/^}/d' virtual.ptx >object.ptx
$ split --kernel use --target sm_86 object.ptx && holds 'the_square =' && holds '^.func'
sm_86
sm_86

# The same for a pointer that the host reads. Other variables that no code names stay in one piece.
$ split --kernel other --target sm_86 pointer.ptx && holds 'p_twice =' && holds 'buffer\[' && holds 'p_count ='
sm_80
sm_80
sm_86

# Such a pointer holds for only one of two pieces that call through pointers.
$ sed 's/red.global.*/.reg .b64 %f; nullary: .callprototype _ (); call %f, nullary;/' pointer.ptx >both.ptx
$ split --kernel other --target sm_86 both.ptx
both.ptx:14:23: error: the address of 'twice' goes with 'map' (sm_80), and 'other' (sm_86) calls through a pointer, but an address holds only inside one module [split-function-address]
both.ptx:14:23: warning: the variable 'p_twice' is used by 'map' (sm_80) and by 'other' (sm_86), and each would get its own copy [split-duplicate]
[1]

# An address that code takes, with each way to call through a register. A direct call takes none.
$ calls() {
>   { header 8.0 sm_80 '.address_size 64' '.func fn() { ret; }' '.func g() { ret; }' "$3"
>     code a '.reg .b64 p64;' "$1"; code b '.reg .b64 p64;' "$2"; } >m.ptx
>   split -p '{"lint": {"split-duplicate": "off"}}' --kernel b --target sm_86 m.ptx | sed 's/.* \[/[/' | grep . || echo split
> }
$ calls 'mov.u64 p64, fn;' 'any: .callprototype _ (); call p64, any;'
[split-function-address]
$ calls 'mov.u64 p64, fn;' 'some: .calltargets g; call p64, some;'
[split-function-address]
$ calls 'mov.u64 p64, fn;' 'call p64, table;' '.global .u64 table[1] = {g};'
[split-function-address]
$ calls 'mov.u64 p64, fn;' 'call h;' '.func h() { .reg .b64 p; any: .callprototype _ (); call p, any; ret; }'
[split-function-address]
$ calls 'call fn;' 'any: .callprototype _ (); mov.u64 p64, fn; call p64, any;'
split
$ calls 'mov.u64 p64, fn;' 'mov.u64 p64, fn; call fn;'
split
$ rules '{"match": "use", "target": "sm_86", "allow": ["split-function-address", "split-duplicate"]}'
$ split -p p.json virtual.ptx && holds '^.func'
sm_80
sm_86

# A variable inside a function is state, unless it is a table that is only read.
$ inside() {
>   { header 8.0 sm_80 '.address_size 64' ".func fn() { .reg .b32 r; $1 ret; }"; code a 'call fn;'; code b 'call fn;'; } >m.ptx
>   split --kernel b --target sm_86 m.ptx
> }
$ inside '.global .b32 n; red.global.add.u32 [n], 1;'
m.ptx:4:40: error: the writable variable 'n' is used by 'a' (sm_80) and by 'b' (sm_86), and each would get its own copy [split-shared-state]
[1]
$ inside '.global .b32 n = 5; red.global.add.u32 [n], 1;'
m.ptx:4:40: error: the writable variable 'n' is used by 'a' (sm_80) and by 'b' (sm_86), and each would get its own copy [split-shared-state]
[1]
$ inside '.global .b32 t[2] = {1, 2}; ld.global.b32 r, [t]; { .const .b32 t = 1; }' && cat out/m.json
{"version": 1, "kernels": {
  "a": "m.sm_80.ptx",
  "b": "m.sm_86.ptx"
}, "variables": {
}}
$ inside '.shared .b32 s; st.shared.b32 [s], 1;'

# A rule is broken between any two kernels that do not allow it, whichever comes first.
$ { header 8.0 sm_80 '.const .b32 c;'; for k in a b c d; do code ${k}_k 'ld.const.b32 r, [c];'; done; } >const.ptx
$ allow='"allow": ["split-host-constant"]'
$ rules '{"match": "b_k", "target": "sm_86", '"$allow"'}'; split -p p.json const.ptx && tail -n 2 out/const.json
  "c": ["const.sm_80.ptx", "const.sm_86.ptx"]
}}
$ rules '{"match": ["b_k", "d_k"], "target": "sm_86"}, {"match": "b_k", '"$allow"'}'; split -p p.json const.ptx
const.ptx:3:13: error: the uninitialised constant 'c' is used by 'a_k' (sm_80) and by 'd_k' (sm_86), and each would get its own copy [split-host-constant]
[1]
$ rules '{"match": "b_k", "target": "sm_86", '"$allow"'}, {"match": "c_k", "target": "sm_89"}'; split -p p.json const.ptx
const.ptx:3:13: error: the uninitialised constant 'c' is used by 'a_k' (sm_80) and by 'c_k' (sm_89), and each would get its own copy [split-host-constant]
[1]
$ rules '{"match": "b_k", "target": "sm_86"}, {"match": ["a_k", "c_k", "d_k"], '"$allow"'}'; split -p p.json const.ptx

# Warnings never crowd out an error, and a write is found after any number of functions.
$ { header 8.0 sm_80; seq 25 | sed 's/.*/.const .b32 c& = 1;/'; echo '.global .b32 t = 1;'
>   echo '.func f0() { st.global.b32 [t], 2; ret; }'
>   for k in a b; do code $k "$(seq 25 | sed 's/.*/ld.const.b32 r, [c&];/')" 'call f0;'; done; } >many.ptx
$ split --kernel b --target sm_86 many.ptx | sed 's/.* \[/[/' | uniq -c | sed 's/^ *//'
20 [split-duplicate]
1 [split-shared-state]
$ { header 8.0 sm_80 '.global .b32 t = 1;' '.func fn() { ret; }'
>   seq 6000 | sed 's/.*/.entry a&() { .reg .b32 r; ld.global.b32 r, [t]; call fn; ret; }/'
>   code b 'st.global.b32 [t], 2;'; } >late.ptx
$ split --kernel b --target sm_86 late.ptx
late.ptx:3:14: error: the writable variable 't' is used by 'a1' (sm_80) and by 'b' (sm_86), and each would get its own copy [split-shared-state]
[1]

# A texture is bound by name. libdevice's tables are the compiler's own.
$ { header 8.0 sm_80 '.address_size 64' '.global .texref image;' '.global .b8 __cudart_i2opi_f[1] = {1};'
>   for k in a b; do code $k '.reg .b64 h;' 'mov.u64 h, image;' 'mov.u64 h, __cudart_i2opi_f;'; done; } >m.ptx
$ split --kernel b --target sm_86 m.ptx
m.ptx:4:17: warning: the variable 'image' is used by 'a' (sm_80) and by 'b' (sm_86), and each would get its own copy [split-duplicate]

# An injected variable is reported in its own file.
$ printf '%s\n' '.global .b32 calls;' '.func fn() { red.global.add.u32 [calls], 1; ret; }' >count.ptx
$ { header 8.0 sm_80 '.extern .func fn();'; code a 'call fn;'; code b 'call fn;'; } >m.ptx
$ split -p '{"inject": "count.ptx"}' --kernel b --target sm_86 m.ptx
count.ptx:1:14: error: the writable variable 'calls' is used by 'a' (sm_80) and by 'b' (sm_86), and each would get its own copy [split-shared-state]
[1]
