# The lowest target: the oldest on which the module is valid and means the same.
# needs: jq
$ . "$ROOT/tests/cli/prelude.sh"
$ policy '{"target": "lowest"}'
$ lowest() {
>   cat >m.ptx; rewrite m.ptx || return
>   listed=$(ptxpost list --format json m.ptx | jq -r '.modules[0].lowest_target')
>   grep -q "^.target $listed\$" out.ptx || echo "list says $listed"
>   ptxpost list m.ptx | grep -o 'lowest target.*'
> }
$ with() { { header "$1" "$2"; shift 2; code k '.reg .b64 a;' "$@"; } | lowest; }
$ with 8.0 sm_90 'mov.b32 r, 1;'
lowest target sm_10
$ with 8.0 sm_90 'shfl.sync.up.b32 r, r, 1, 0, -1;' 'redux.sync.add.u32 r, r, -1;'
lowest target sm_80 for line 8
$ with 8.0 sm_90a 'wgmma.fence.sync.aligned;'
lowest target sm_90a for line 7

# The version is not raised for it: sm_89 got this conversion with PTX 8.1, and families came with 8.8.
$ with 7.8 sm_90 '.reg .b16 h; cvt.rn.f16x2.e4m3x2 r, h;'
lowest target sm_90 for line 7
$ with 8.1 sm_90 '.reg .b16 h; cvt.rn.f16x2.e4m3x2 r, h;'
lowest target sm_89 for line 7
$ with 8.8 sm_103a 'tcgen05.fence::before_thread_sync;'
lowest target sm_100f for line 7
$ with 8.7 sm_100a 'tcgen05.fence::before_thread_sync;'
lowest target sm_100a for line 7

# It stops above a change of meaning, even one that is allowed.
$ with 8.0 sm_90 'add.f32 f, f, f;'
lowest target sm_20 for line 7
$ with 8.0 sm_90 'add.ftz.f32 f, f, f;'
lowest target sm_10
$ with 8.0 sm_90 'L: atom.global.cas.b32 r, [a], 0, 1; @p bra L;'
lowest target sm_70 for line 7
$ ptxpost apply -p '{"target": "lowest", "lint": {"semantics-change": "off"}}' m.ptx | grep '^.target'
.target sm_70
$ with 8.0 sm_90 'atom.global.cas.b32 r, [a], 0, 1;'
lowest target sm_11 for line 7

# More than 48 KiB of static shared memory needs a target that ends in a.
$ with 8.0 sm_90a '.shared .b8 tile[50000];'
lowest target sm_90a for line 7

# What the policy adds counts too.
$ module | ptxpost apply -p '{"target": "lowest", "kernels": [{"match": "k", "maxclusterrank": 2}]}' | grep '^.target'
.target sm_90
