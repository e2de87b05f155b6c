# apply refuses what would change the meaning of a kernel, unless its rule allows that.
$ . "$ROOT/tests/cli/prelude.sh"
$ try() { filter '/^    /d; s/^<stdin>://' ptxpost apply --strict -o /dev/null "$@"; }
$ rules_of() { try "$@" | sed -n 's/.*\[\([a-z0-9-]*\)\]$/\1/p'; }

# A cluster bound may be tightened, but not loosened.
$ change() { rule "$2"; module "$1" | try -p p.json | sed -n 's/.*: \(.*\) forbade.*/\1/p'; }
$ rule '"maxclusterrank": 8'; module '.maxclusterrank 2' | try -p p.json
4:1: error: kernel 'k': .maxclusterrank 8 admits launches that .maxclusterrank 2 forbade, and the compiler may have relied on that bound (from kernels[0]) [loosened-bound]
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such clusters, add "allow": ["loosened-bound"]
[1]
$ change '.maxclusterrank 2' '"maxclusterrank": null'
removing the bound admits launches that .maxclusterrank 2
$ change '.maxclusterrank 2' '"maxclusterrank": null, "reqnctapercluster": [2, 2]'
.reqnctapercluster 2, 2 admits launches that .maxclusterrank 2
$ change '.reqnctapercluster 2' '"reqnctapercluster": [1, 2]'
.reqnctapercluster 1, 2 admits launches that .reqnctapercluster 2
$ change '.reqnctapercluster 2' '"reqnctapercluster": null, "maxclusterrank": 2'
.maxclusterrank 2 admits launches that .reqnctapercluster 2
$ change '.maxclusterrank 4' '"maxclusterrank": 2'
$ change '.maxclusterrank 4' '"maxclusterrank": null, "reqnctapercluster": [2, 2]'
$ change '.reqnctapercluster 2' '"reqnctapercluster": [2, 1, 1]'
$ change '.maxclusterrank 2' '"maxclusterrank": 8, "allow": "loosened-bound"'

# Below sm_70, a loop that waits for another thread may never let that thread run.
$ registers='.reg .b32 r; .reg .b64 a; .reg .pred p;' cas='atom.global.cas.b32 r, [a], 0, 1;'
$ body() { header 6.3 sm_75 '.address_size 64' ".entry k() { $registers" "$@" '}'; }
$ loop() { body 'L:' "$@" '@p bra L;'; }
$ loop "$cas" | try --target sm_62
6:1: error: kernel 'k': atom.global.cas.b32: below sm_70, a loop that waits on this can keep the rest of its warp from running, and wait for ever (from --target) [semantics-change]
  help: keep the target at sm_70 or above; if it never waits for a thread of its own warp, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ loop "$cas" | try --target sm_70
$ for poll in 'atom.exch.b32 r, [a], 1;' 'ld.volatile.u32 r, [a];' 'ld.global.cv.u32 r, [a];' \
>   'atom.add.u32 r, [a], 1; atom.add.u32 r, [a], 0;' 'atom.cas.b32 r, [a], r, r; membar.gl;'; do
>   loop "$poll" | rules_of --target sm_62
> done | uniq -c | xargs
5 semantics-change

# These wait for nobody: a counter, a retried update, and atomics before and after a loop.
$ loop 'atom.add.u32 r, [a], 1;' | try --target sm_62
$ loop 'atom.cas.b32 r, [a], r, r;' | try --target sm_62
$ body "$cas" 'L: @p bra L;' "$cas" | try --target sm_62

# Without optimisation the atomic is in a function of its own, which may come before or after.
$ lock=".func lock() { $registers $cas }" waits='.entry waits() { .reg .pred p; L: call lock; @p bra L; }'
$ once='.entry once() { .reg .pred p; L: @p bra L; call lock; }'
$ header 6.3 sm_75 "$lock" "$once" "$waits" | try --target sm_62
3:56: error: kernel 'waits': atom.global.cas.b32: below sm_70, a loop that waits on this can keep the rest of its warp from running, and wait for ever (from --target) [semantics-change]
  note: the loop is in 'waits'
  help: keep the target at sm_70 or above; if it never waits for a thread of its own warp, add "allow": ["semantics-change"] to the kernel's rule
[1]
$ header 6.3 sm_75 '.func lock();' "$waits" "$lock" | rules_of --target sm_62
semantics-change
$ header 6.3 sm_75 "$lock" "$once" | try --target sm_62

# A rule allows it for a kernel with all that the kernel calls, and for no other kernel.
$ reduce='.func reduce() { .reg .b32 r; ld.volatile.shared.u32 r, [r]; }'
$ header 6.0 sm_60 '.func reduce();' '.func step() { call reduce; }' '.entry a() { call step; }' \
>   '.entry b() { call reduce; }' '.entry c() { ret; }' "$reduce" >m.ptx
$ allowing() { rules "{\"match\": $1, \"allow\": \"semantics-change\"}"; try -p p.json --target sm_70 <m.ptx | head -n 1 | cut -d : -f 1-4; }
$ allowing '"a"'
8:31: error: kernel 'b'
$ allowing '"b"'
8:31: error: kernel 'a'
$ allowing '["a", "b"]'

# A kernel that another launches goes by its own rule.
$ header 6.0 sm_60 '.entry b();' '.entry a() { .reg .b64 r; mov.u64 r, b; }' "$reduce" '.entry b() { call reduce; }' >m.ptx
$ allowing '"a"'
5:31: error: kernel 'b'
$ allowing '"b"'

# No kernel's rule covers a function that only another module calls.
$ header 6.0 sm_60 ".visible $reduce" | try --target sm_70
3:40: error: ld.volatile.shared.u32: from sm_70 on, the threads of a warp no longer run in lock-step, which volatile shared accesses often rely on (from --target) [semantics-change]
  help: put __syncwarp() between such accesses; if they do not rely on lock-step, set "semantics-change" to "off" under "lint"
[1]
$ header 6.0 sm_60 ".visible $reduce" | try -p '{"target": "sm_70", "lint": {"semantics-change": "off"}}'

# The message names the rule that gave this kernel its target.
$ rules '{"match": "a", "target": "sm_70"}, {"match": "b", "target": "sm_70"}'
$ try -p p.json <m.ptx | grep -o '(from [^)]*)'
(from kernels[1])

# Code that is not affected goes up without a word.
$ try --target sm_90 <"$DATA/generated/llc14_default.ptx"

# shfl and vote without .sync get one message, however many there are.
$ { header 5.0 sm_60; code a 'shfl.up.b32 r, r, 1, 0;' 'vote.all.pred p, p;'; code b 'vote.ballot.b32 r, p;'; } >old.ptx
$ for target in sm_62 sm_70 sm_75 sm_90; do echo $target $(rules_of --target $target <old.ptx); done
sm_62
sm_70 semantics-change
sm_75 semantics-change
sm_90 removed-feature

# A module may have 32-bit addresses without saying so. No ptxas takes them from sm_90 on.
$ { header 7.8 sm_80; code k 'st.global.u32 [r], r;' 'st.global.u32 [r+4], r;'; } >narrow.ptx
$ rules_of <narrow.ptx
address-size-32
$ try --target sm_90 <narrow.ptx | head -n 2
2:9: error: 32-bit addresses are not available on sm_90 (from --target) [needs-target]
  help: compile for 64 bits: llc -mtriple=nvptx64
$ { header 7.8 sm_80; code k 'st.shared.u32 [r], r;' '.reg .b64 a; st.global.u32 [a], r;'; } | try --target sm_90

# The debug option is reported where it is likely to be unwanted: from llc, or with a tuned kernel.
$ { header 8.0 'sm_90, debug'; kernel k; lines '.section .debug_info {}' '.section .debug_abbrev {}'; } >debug.ptx
$ try <debug.ptx
$ try --maxnreg 32 <debug.ptx
2:16: warning: the debug option switches off ptxas's optimiser [debug-target]
  help: for fast code, put "debug": false in the policy, which keeps the line information
[1]
$ { lines // '// Generated by LLVM NVPTX Back-End' //; cat debug.ptx; } | rules_of
debug-target
$ try -p '{"debug": false}' --maxnreg 32 <debug.ptx

# A target that is suggested has the name that it has in the module's version.
$ suggested() { { header "$1" "$2"; code k "$3"; } | lint | grep -o 'nearest[^;]*'; }
$ suggested 8.7 sm_120a 'tcgen05.fence::before_thread_sync;'
nearest target that has it is sm_101a, from PTX 8.6
$ suggested 9.0 sm_120a 'tcgen05.fence::before_thread_sync;'
nearest target that has it is sm_110a, from PTX 9.0
$ suggested 8.0 sm_80 'elect.sync r|p, -1;'
nearest target that has it is sm_90, from PTX 8.0
$ suggested 7.0 sm_20 'shfl.sync.up.b32 r, r, 1, 0, -1;'
nearest target that has it is sm_30, from PTX 6.0
