# Mistakes that some release of ptxas overlooks are warnings.
$ . "$ROOT/tests/cli/prelude.sh"
$ try() { filter '/^    /d; s/^<stdin>://' ptxpost apply -p p.json -o /dev/null; }

$ { header 8.0 sm_90; code k 'neg.u16x2 r, r;'; } | lint
6:7: warning: kernel 'k': 'neg' has no type '.u16x2' [dubious-code]
  note: some releases of ptxas let this through
  help: here it takes .s32, .s64, .s16, .f64, .bf16, .bf16x2, .f32, .f16, .f16x2 or .s8x4
$ { header 8.0 sm_90; code k '@r neg.u16x2 r, r;' 'neg.u16x2 r, p;'; } | brief check
<stdin>:6:4: error: kernel 'k': a guard must be a .pred register [invalid-operand]
  note: 'r' is declared on line 5
<stdin>:7:7: error: kernel 'k': 'neg' has no type '.u16x2' [invalid-modifier]
[1]

# Only an opcode with a dot in its name can be a label.
$ { header 8.0 sm_90; code k 'barrier.cluster.arrive:'; } | lint
6:25: warning: kernel 'k': this ':' makes 'barrier.cluster.arrive' a label [dubious-code]
  help: end an instruction with ';'
$ { header 8.0 sm_90; code k 'membar.gl:'; } | brief check
<stdin>:6:12: error: kernel 'k': expected an operand, found ':' [syntax]
[1]

# A gate that only newer releases have. A policy may not take a module through it.
$ { header 8.0 sm_80; code k 'fence.acquire.gpu;'; } | lint
6:3: warning: kernel 'k': only older releases of ptxas take this fence.acquire.gpu here [dubious-code]
  help: newer ones refuse it on sm_80
$ { header 8.6 sm_100; code k 'st.bulk [r], r, 0;'; } | lint
6:3: warning: kernel 'k': only older releases of ptxas take this st.bulk here [dubious-code]
  help: newer ones need PTX 9.0
$ rule '"target": "sm_80"' && { header 8.6 sm_90; code k 'fence.acquire.gpu;'; } | try
6:3: error: kernel 'k': fence.acquire.gpu is not available on sm_80 (from kernels[0]) [needs-target]
  help: the nearest target that has it is sm_90, from PTX 8.6; --split can give it to one kernel alone
[1]

# Shared memory whose sum overflows, or that two functions declare under one name.
$ header 8.0 sm_80 '.entry k() { .shared .b8 a[0x100000000]; }' | lint
3:26: warning: kernel 'k': 4294967296 bytes of static shared memory, and sm_80 allows 49152 [dubious-code]
  note: ptxas may miscount this, and let the variables overlap
  help: make this array smaller, or dynamic: .extern .shared, with its size given at launch
$ header 8.0 sm_80 '.entry k() { .shared .b8 a[0x100010000]; }' | brief check
<stdin>:3:26: error: kernel 'k': 4295032832 bytes of static shared memory, and sm_80 allows 49152 [memory-limit]
[1]
$ body() { echo ".func $1() { .reg .b32 r; .shared .b8 $2[40000]; mov.u32 r, $2; }"; }
$ header 8.0 sm_80 "$(body f a)" "$(body g a)" '.entry k() { call f; call g; }' | brief check
<stdin>:3:38: warning: kernel 'k': 80000 bytes of static shared memory, and sm_80 allows 49152 [dubious-code]
  note: ptxas may miscount this, and let the variables overlap
$ header 8.0 sm_80 "$(body f a)" "$(body g b)" '.entry k() { call f; call g; }' | brief check
<stdin>:3:38: error: kernel 'k': 80000 bytes of static shared memory, and sm_80 allows 49152 [memory-limit]
[1]

# A shared array of a packed type, as long as nothing uses it.
$ { header 8.0 sm_90 '.shared .e4m3 a[4];'; code k; } | brief check
<stdin>:3:15: warning: only an instruction can have this type; declare a .b type of its size [dubious-code]
$ { header 8.0 sm_90 '.shared .e4m3 a[4];'; code k 'mov.u32 r, a;'; } | brief check
<stdin>:3:15: error: only an instruction can have this type; declare a .b type of its size [invalid-declaration]
[1]

# A setmaxnreg.dec above the cap, where no branch leads.
$ skips() { header 8.0 sm_90a ".entry k() $1 { .reg .pred p; $2 bra end;" 'dead: setmaxnreg.dec.sync.aligned.u32 128; end: }'; }
$ skips '.maxnreg 64' '' | brief check
<stdin>:4:7: warning: kernel 'k': setmaxnreg.dec to 128 registers, but the kernel is capped at 64 [dubious-code]
$ skips '.maxnreg 64' '@p bra dead;' | brief check
<stdin>:4:7: error: kernel 'k': setmaxnreg.dec to 128 registers, but the kernel is capped at 64 [invalid-value]
[1]
$ as_blocks() { sed 's/dead/$L__BB0_1/g; s/end/$L__BB0_2/g'; }
$ skips '.maxnreg 64' '' | as_blocks | lint | grep -o '\[.*'
[dubious-code]
$ skips '.maxnreg 64' '@p bra dead;' | as_blocks | lint | grep -o '\[.*'
[invalid-value]
$ rule '"maxnreg": 64' && skips '' '' | try
4:7: error: kernel 'k': setmaxnreg.dec to 128 registers, but the kernel is capped at 64 (from kernels[0]) [invalid-value]
  help: raise the cap to at least 128
[1]
