# needs: patch
# Injected text gets the whole checker.
$ . "$ROOT/tests/cli/prelude.sh"; policy '{"inject": "i.ptx"}'
$ { header 8.0 sm_80 '.address_size 64' '.extern .func (.param .b32 y) fast_rcp(.param .b32 x);'
>   code k '.param .b32 x;' '.param .b32 y;' 'call (y), fast_rcp, (x);'; } >m.ptx
$ inject() { lines "$@" >i.ptx; brief apply -p p.json m.ptx -o out.ptx; }
$ body() { inject '.func (.param .b32 y) fast_rcp(.param .b32 x)' '{' '.reg .f32 %f<2>;' "$@" 'ret; }'; }
$ body 'ld.param.f32 %f0, [x];' 'rcp.approx.f32 %f1, %f0;' 'st.param.f32 [y], %f1;'
$ body 'rcpp.approx.f32 %f1, %f0;'
i.ptx:4:1: error: unknown opcode 'rcpp' [unknown-instruction]
[1]
$ body 'rcp.approx.f32 %f2, %f0;'
i.ptx:4:16: error: '%f2' is not declared [undeclared-name]
[1]
$ body 'rcp.rn.f64 %f1, %f0;'
i.ptx:4:12: error: operand 1 of 'rcp.rn.f64' must be a .f64 or .b64 register, but '%f1' is a .f32 register [invalid-operand]
  note: '%f1' is declared on line 3
[1]
$ body 'bra done;'
i.ptx:4:5: error: there is no label 'done' [undeclared-name]
[1]
$ body 'call fast_rcp;'
i.ptx:4:6: error: the callee has 1 result, but this call has 0 [invalid-operand]
  note: 'fast_rcp' is declared on line 1
[1]
$ body '.shared .b8 big[50000];' 'st.shared.f32 [big], %f0;'
i.ptx:4:13: error: kernel 'k': 50000 bytes of static shared memory, and sm_80 allows 49152 [memory-limit]
[1]
$ body 'rcpp.approx.f32 %f1, %f0;' >/dev/null; brief check -p p.json m.ptx | grep -v policy-drift
i.ptx:4:1: error: unknown opcode 'rcpp' [unknown-instruction]

# The module's calls are checked against the injected prototype, which has the same size.
$ inject '.func (.param .b32 y) fast_rcp(.param .align 4 .b8 x[4]) { ret; }'
m.ptx:10:24: error: kernel 'k': the callee's parameter is .param .align 4 .b8[4], but this is .param .b32 [invalid-operand]
  note: 'x' is declared on line 8
[1]
$ inject '.func (.param .f32 y) fast_rcp(.param .u32 x) { ret; }'

# A definition that matches nothing is compared with what the module leaves undefined.
$ echo '.func (.param .b32 y) fast_rpc(.param .b32 x) { ret; }' >i.ptx; ptxpost apply -p p.json m.ptx -o out.ptx
i.ptx:1:23: warning: no module has or uses 'fast_rpc', so it was not injected [unmatched-rule]
    .func (.param .b32 y) fast_rpc(.param .b32 x) { ret; }
                          ^~~~~~~~
  help: did you mean 'fast_rcp', which a module declares .extern?
$ ptxpost apply -p p.json m.ptx --split pieces 2>&1 | tail -n 1
  help: did you mean 'fast_rcp', which a module declares .extern?

# ptxas wants a function's definition after any prototype of it inside a body.
$ { header 8.0 sm_80; code k '.func fn();' 'call fn;'; } >inner.ptx
$ lines '.func fn() { .func g(); call g; ret; }' '.func g() { ret; }' >i.ptx; changes <inner.ptx
+ 
+ .func fn();
+ 
+ .func g();
+ 
+ .func fn() { .func g(); call g; ret; }
+ 
+ .func g() { ret; }

# Injected code waits for a variable that is anywhere in a list.
$ { header 8.0 sm_80 '.extern .func fn();' '.global .b32 u, v, w;'; code k 'call fn;'; } >list.ptx
$ echo '.func fn() { st.global.b32 [u], 1; ret; }' >i.ptx; changes <list.ptx
- .extern .func fn();
+ .func fn();
+ 
+ .func fn() { st.global.b32 [u], 1; ret; }

# check takes a fragment. What it does not declare may be the module's, but a register may not.
$ lines '.func fn()' '{' '.reg .b32 %r;' 'ld.global.b32 %r, [theirs];' 'call helper;' 'ret; }' >fragment.ptx
$ ptxpost check fragment.ptx
fragment.ptx:1:1: warning: there is no .version or .target, so this is checked as a fragment for injection [fragment]
    .func fn()
    ^~~~~
  help: if it is meant to be a module, start it with .version, .target and .address_size
ptxpost: checked 0 kernels in 1 file: 0 errors, 1 warning
$ sed 's/call helper/add.s32 %r, %r, %q/' fragment.ptx | brief check
<stdin>:1:1: warning: there is no .version or .target, so this is checked as a fragment for injection [fragment]
<stdin>:5:17: error: '%q' is not declared [undeclared-name]
[1]
$ sed 's/call helper/bra nowhere/' fragment.ptx | brief check
<stdin>:1:1: warning: there is no .version or .target, so this is checked as a fragment for injection [fragment]
<stdin>:5:5: error: there is no label 'nowhere' [undeclared-name]
[1]
$ sed 's/ld.global.b32/ld.globl.b32/' fragment.ptx | brief check
<stdin>:1:1: warning: there is no .version or .target, so this is checked as a fragment for injection [fragment]
<stdin>:4:4: error: 'ld' has no modifier '.globl' [invalid-modifier]
[1]
$ brief apply fragment.ptx -o out.ptx
fragment.ptx:1:1: error: the module does not start with .version [module-header]
fragment.ptx:4:20: error: 'theirs' is not declared [undeclared-name]
fragment.ptx:5:6: error: 'helper' is not declared [undeclared-name]
[1]

# A chain of calls deeper than any stack, injected and split.
$ { header 8.0 sm_80 '.extern .func f0();'; code a 'call f0;'; code b 'call f0;'; } >m.ptx
$ awk 'BEGIN { for (i = 0; i < 100000; i++) print ".func f" i "() { call f" i + 1 "; }"; print ".func f" i "() { ret; }" }' >i.ptx
$ ptxpost apply -p p.json --kernel b --target sm_86 m.ptx --split chain && grep -c '^.func' chain/*.ptx
chain/m.sm_80.ptx:100001
chain/m.sm_86.ptx:100001
