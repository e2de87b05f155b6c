# needs: ptxas
# A small share of `make differential` and `make generated`.
$ retarget() { "$BUILD/tests/differential/retarget" PTX=modules "$@"; }
$ generate() {
>   "$BUILD/tests/differential/generate" GRAMMAR="$ROOT/tests/differential" SAVE=failed "$@"
> }
$ mkdir modules && for name in llc14_default llc14_legacy_warp_sm30 llc22_cluster_sm90 \
>     llc22_conflict_sm80 llc22_debug_sm75 nvcc_printf_sm75 nvcc_tcgen05_sm100f \
>     nvcc_texture_sm120 nvcc_wgmma_sm90a nvcc_wmma_sm80; do
>   cp "$DATA/generated/$name.ptx" modules
> done
$ retarget SAMPLE=7
10 modules: 2 skipped, as ptxas rejects them unchanged
90 changes that ptxpost accepts: 0 rejected by ptxas
90 changes that ptxas accepts: 0 refused by ptxpost
45 lowest versions: 0 not the one found with ptxas
5 lowerings compiled: 0 with other machine code
$ generate CASES=1000 SEED=1
1000 cases: ptxas accepts [4-6]??, rejects [4-6]?? and crashes on ? (glob)
apply succeeds on [3-5]??, and changes [2-4]?? (glob)
0 failed

# Both notice a ptxpost that is wrong: this one finds nothing, and only copies.
$ cat >careless <<'END' && chmod +x careless
> #!/bin/sh
> [ "$1" = check ] || cp "$4" "$6"
> END
$ rm modules/* && cp "$DATA/generated/nvcc_wgmma_sm90a.ptx" modules
$ retarget PTXPOST=./careless >log; echo $?; tail -n 5 log
1
1 modules: 0 skipped, as ptxas rejects them unchanged
18 changes that ptxpost accepts: 16 rejected by ptxas; the limit is 0%
2 changes that ptxas accepts: 0 refused by ptxpost
9 lowest versions: 9 not the one found with ptxas; the limit is 1%
0 lowerings compiled: 0 with other machine code
$ generate PTXPOST=./careless CASES=10 >log; echo $?; tail -n 1 log
1
[1-9]* failed; to run case SEED-N again: SEED=SEED FIRST=N CASES=1 (glob)
$ saved=$(ls failed | tail -n 1) && ls "failed/$saved"
injected.ptx
module.ptx
policy.json
result.ptx
$ generate PTXPOST=./careless SAVE=again FIRST="${saved#1-}" CASES=1 >log; diff -r "failed/$saved" "again/$saved"

# And one that refuses everything.
$ printf '#!/bin/sh\necho "m.ptx:1:1: error: no [syntax]"; exit 1\n' >fussy && chmod +x fussy
$ retarget PTXPOST=./fussy
modules/nvcc_wgmma_sm90a.ptx {"target": "sm_90a", "lint": {"semantics-change": "off"}}: refused: error: no [syntax]
modules/nvcc_wgmma_sm90a.ptx {"target": "sm_90a", "version": "lowest", "lint": {"semantics-change": "off"}}: refused: error: no [syntax]
1 modules: 0 skipped, as ptxas rejects them unchanged
0 changes that ptxpost accepts: 0 rejected by ptxas
2 changes that ptxas accepts: 2 refused by ptxpost; the limit is 1%
0 lowest versions: 0 not the one found with ptxas
0 lowerings compiled: 0 with other machine code
[1]
$ generate PTXPOST=./fussy CASES=10 >log; echo $?; head -n 1 log
1
failed/1-? (sm_*): check rejects what ptxas accepts: error: no [[]syntax] (glob)
