# needs: ptxas
# The least cap that check allows an instruction is the least under which ptxas compiles it.
$ . "$ROOT/tests/cli/prelude.sh"
$ r() { echo "{$(seq -s , -f '%%r%g' "$1")}"; }
$ d() { echo "{$(seq -s , -f '%%d%g' "$1")}"; }
$ capped() {
>   header 8.8 "$2" '.address_size 64' '.entry k()' ".maxnreg $1" \
>     '{ .reg .b32 %r<129>; .reg .b64 %d<9>;' "$3;" '}' >m.ptx
> }
$ need() {
>   capped 24 "$@"
>   cap=$(ptxpost check m.ptx 2>&1 | sed -n 's/.*needs \([0-9]*\) registers.*cap-too-low.*/\1/p')
>   echo "${cap:=24}"
>   capped "$cap" "$@" && ptxpost check m.ptx >log 2>&1 &&
>     ptxas -arch="$1" m.ptx -o m.cubin >log 2>&1 || echo too low
>   capped $((cap - 1)) "$@"
>   if [ "$cap" -gt 24 ] && ptxas -arch="$1" m.ptx -o m.cubin >log 2>&1; then echo too high; fi
> }

$ wgmma=wgmma.mma_async.sync.aligned
$ need sm_90a "$wgmma.m64n256k16.f32.f16.f16 $(r 128), %d0, %d0, 1, 1, 1, 0, 0"
154
$ need sm_90a "$wgmma.m64n256k16.f16.f16.f16 $(r 64), $(r 4), %d0, 1, 1, 1, 0"
94
$ need sm_90a "$wgmma.sp.m64n64k64.s32.s8.s8 $(r 32), %d0, %d0, %r0, 0, 1"
59
$ need sm_100a "tcgen05.ld.sync.aligned.32x32b.x128.b32 $(r 128), [%r0]"
146
$ need sm_100a "tcgen05.st.sync.aligned.16x256b.x2.b32 [%r0], $(r 8)"
26
$ need sm_103a "tcgen05.ld.red.sync.aligned.32x32b.x32.min.f32 $(r 32), %r40, [%r0]"
51

$ mma=mma.sync.aligned.row.col
$ need sm_80 "$mma.m16n8k16.f32.f16.f16.f32 $(r 4), $(r 4), $(r 2), $(r 4)"
28
$ need sm_80 "$mma.sp.m16n8k64.s32.s8.s8.s32 $(r 4), $(r 4), $(r 4), $(r 4), %r0, 0"
30
$ need sm_80 "$mma.m8n8k4.f32.f16.f16.f32 $(r 8), $(r 2), $(r 2), $(r 8)"
24
$ need sm_80 "$mma.m8n8k4.f64.f64.f64.f64 $(d 2), $(d 1), $(d 1), $(d 2)"
26
$ need sm_90 "$mma.m16n8k4.f64.f64.f64.f64 $(d 4), $(d 2), $(d 1), $(d 4)"
64

$ wmma=wmma.mma.sync.aligned.row.col
$ need sm_75 "$wmma.m16n16k16.f32.f32 $(r 8), $(r 8), $(r 8), $(r 8)"
25
$ need sm_80 "$wmma.m16n16k16.f32.f32 $(r 8), $(r 8), $(r 8), $(r 8)"
28
$ need sm_75 "$wmma.m16n16k16.f16.f16 $(r 4), $(r 8), $(r 8), $(r 4)"
24
$ need sm_80 "$wmma.m32n8k16.f16.f16 $(r 4), $(r 8), $(r 8), $(r 4)"
26
$ need sm_80 "$wmma.m32n8k16.f32.bf16.bf16.f32 $(r 8), $(r 8), $(r 2), $(r 8)"
28
$ need sm_80 "$wmma.m16n16k8.f32.tf32.tf32.f32 $(r 8), $(r 4), $(r 4), $(r 8)"
25
$ need sm_80 "$wmma.m16n16k16.s32.s8.s8.s32 $(r 8), $(r 2), $(r 2), $(r 8)"
25
$ need sm_80 "$wmma.m8n8k4.f64.f64.f64.f64 $(d 2), $(d 1), $(d 1), $(d 2)"
26
