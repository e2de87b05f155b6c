# One mistake gives one error, at the word that is wrong, with what was expected and what to do.
$ . "$ROOT/tests/cli/prelude.sh"
$ body() {
>   header 8.0 sm_90 '.address_size 64' "$1" '.entry k() {' \
>     '.reg .pred %p<2>; .reg .b32 %r<8>; .reg .b64 %rd<4>; .reg .f32 %f<4>;' "$2" 'ret; }' "${3:-}" | lint
> }

# Instructions.
$ body '' 'addd.s32 %r1, %r2, %r3;'
7:1: error: kernel 'k': unknown opcode 'addd' [unknown-instruction]
  help: did you mean 'add'?
[1]
$ body '' 'add.s32.sta %r1, %r2, %r3;'
7:9: error: kernel 'k': 'add' has no modifier '.sta' [invalid-modifier]
  help: did you mean '.sat'?
[1]
$ body '' 'add.s32 %r1, %r2, %rd3;'
7:19: error: kernel 'k': operand 3 of 'add.s32' must be a 32-bit integer register or an integer, but '%rd3' is a .b64 register [invalid-operand]
  note: '%rd3' is declared on line 6
  help: correct the operand
[1]
$ body '' 'add.s32 %r1, %r2;'
7:1: error: kernel 'k': 'add.s32' takes 3 operands, but has 2 [invalid-operand]
  help: expected: d, a, b
[1]
$ body '' 'cvt.f32.s32 %f1, %r1;'
7:1: error: kernel 'k': 'cvt.f32.s32' needs a rounding modifier [invalid-modifier]
  help: add .rn to round to nearest; it takes .rn, .rz, .rm or .rp
[1]
$ body '' '@%r1 add.s32 %r1, %r2, %r3;'
7:2: error: kernel 'k': a guard must be a .pred register [invalid-operand]
  note: '%r1' is declared on line 6
  help: make one with setp, as in setp.ne.b32 %p1, %r1, 0;
[1]

# A statement like one that passed is still checked.
$ body '' "$(yes 'add.s32 %r1, %r2, %r3;' | head -n 5; echo 'add.s32 %r1, %r2, %r8;')"
12:19: error: kernel 'k': '%r8' is not declared [undeclared-name]
  help: %r<8> on line 6 stops before it; declare %r<9>
[1]

# Names.
$ body '.global .u32 counter;' 'ld.global.u32 %r1, [countre];'
7:21: error: kernel 'k': 'countre' is not declared [undeclared-name]
  help: did you mean counter?
[1]
$ body '' 'mov.u32 %r1, %tidd.x;'
7:14: error: kernel 'k': '%tidd' is not declared [undeclared-name]
  help: did you mean %tid?
[1]
$ body '' 'bra DONE; { DONE: }'
7:5: error: kernel 'k': there is no label 'DONE' [undeclared-name]
  help: define it in this block or one around it
[1]
$ body '' 'call later;' '.func later() { ret; }'
7:6: error: kernel 'k': 'later' is not declared [undeclared-name]
  help: it is declared only later, on line 9; declare it before this use
[1]
$ body '' '.reg .b32 %r3;'
7:11: error: kernel 'k': '%r3' is already defined on line 6 [redefinition]
  help: rename one, or put one in a block of its own: { ... }
[1]

# Calls.
$ body '.func f(.reg .b32 a) { ret; }' 'call f, (%r1, %r2);'
7:9: error: kernel 'k': the callee has 1 parameter, but this call has 2 [invalid-operand]
  help: give one for each in its prototype
[1]
$ body '.func f(.reg .b32 a) { ret; }' 'call f, (%rd1);'
7:10: error: kernel 'k': the callee's parameter is .reg .b32, but this is .reg .b64 [invalid-operand]
  note: '%rd1' is declared on line 6
  help: make them agree in size, in alignment and in being an array
[1]
$ body '' 'call %rd1, (%r1);'
7:6: error: kernel 'k': a call through a register needs a prototype as its last operand [invalid-operand]
  note: '%rd1' is declared on line 6
  help: name the label of a .callprototype or .calltargets above
[1]

# Initialisers and constants.
$ body '.global .u32 table[2] = {1, 2, 3};' ''
4:32: error: more than the 2 elements that the array has [invalid-initialiser]
  help: remove those that are too many, or declare more
[1]
$ body '.global .f32 one = 1;' ''
4:20: error: an integer cannot initialise a .f32 variable [invalid-initialiser]
  help: write a decimal point, as in 1.0
[1]
$ body '.global .u32 x = 1 / 0;' ''
4:20: error: division by zero [invalid-value]
  help: correct the divisor
[1]

# A missing semicolon, and a missing brace.
$ body '' "$(printf 'add.s32 %%r1, %%r2, %%r3\nadd.s32 %%r1, %%r2, %%r3;')"
7:22: error: kernel 'k': expected ';' at the end of this statement [syntax]
  help: add the ';'
[1]
$ body '.visible .entry first() { ret;' ''
5:1: error: kernel 'first': .entry is not allowed inside a function [syntax]
  help: move or remove it, or look for a missing brace or ';' before it
[1]

# Line information gives the place in the source.
$ body '.file 1 "blur.cu"' '.loc 1 42 7 add.s32 %r1, %r2, %f3;'
7:31: error: kernel 'k': operand 3 of 'add.s32' must be a 32-bit integer register or an integer, but '%f3' is a .f32 register [invalid-operand]
  note: '%f3' is declared on line 6; the source is blur.cu:42
  help: correct the operand
[1]
