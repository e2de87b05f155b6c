# Sums of static shared memory for each kernel, and of the constant bank.
$ . "$ROOT/tests/cli/prelude.sh"
$ uses() { echo "{ .reg .b64 a; mov.u64 a, $1; }"; }

# Two arrays fit alone. The kernel that has both is at fault, though its callee comes later.
$ header 8.0 sm_90 '.shared .b8 tile[40000];' '.func f();' '.entry a() { call f; }' \
>   '.entry b() { .shared .b8 own[10000]; call f; }' ".func f() $(uses tile)" >m.ptx
$ lint <m.ptx
3:13: error: kernel 'b': 50000 bytes of static shared memory, and sm_90 allows 49152 [memory-limit]
  help: make this array smaller, or dynamic: .extern .shared, with its size given at launch
[1]

# The limit is that of each architecture asked for, or else of the target.
$ lint --arch sm_90a <m.ptx
$ brief check --arch sm_90a,sm_100 m.ptx
m.ptx:3:13: error: kernel 'b': 50000 bytes of static shared memory, and sm_100 allows 49152 [memory-limit]
[1]
$ sed s/sm_90/sm_90a/ m.ptx >a.ptx; lint <a.ptx
$ brief apply --target sm_90 a.ptx -o out.ptx
a.ptx:3:13: error: kernel 'b': 50000 bytes of static shared memory, and sm_90 allows 49152 (from --target) [memory-limit]
[1]
$ brief apply --target sm_90a m.ptx -o out.ptx

$ header 8.0 sm_90 '.const .b8 small[1000];' '.const .b8 table[64537];' | lint
4:12: error: the module's .const variables take 65537 bytes, and the constant bank has 65536 [memory-limit]
  help: move this one, the largest, to .global; ld.global.nc reads it through a cache too
[1]
$ header 8.0 sm_90 '.const .b8 small[1000];' '.const .b8 table[64536];' | lint

# A function that is only declared is left to a linker. That is no finding unless asked for.
$ header 8.0 sm_90 '.extern .func f();' '.extern .func unused();' '.extern .shared .b8 dynamic[];' \
>   '.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);' \
>   ".entry k() { call f; $(uses dynamic) $(uses vprintf) }" >extern.ptx
$ lint --strict <extern.ptx
$ lint -p '{"lint": {"unresolved-extern": "error"}}' <extern.ptx
3:15: error: 'f' is used, but the module does not define it [unresolved-extern]
  help: link in or inject the definition; if the module is meant for the linker, turn this rule off in "lint"
[1]
