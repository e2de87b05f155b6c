# What check says of matrix, tensor and texture instructions, where C adds to the opcode table.
$ . "$ROOT/tests/cli/prelude.sh"
$ r() { echo "{$(yes r | head -n "$1" | paste -s -d , -)}"; }
$ says() {
>   header "${version:-9.4}" "$1" '.address_size 64' '.entry k()' \
>     '{ .reg .b16 h; .reg .b32 r; .reg .b64 d;' "$2;" '}' >m.ptx
>   ptxpost check m.ptx 2>&1 | sed -n "s/.*error: kernel 'k': //p"
> }

# The accumulator of wgmma follows its shape and type.
$ wgmma=wgmma.mma_async.sync.aligned.m64n16k16
$ says sm_90a "$wgmma.f32.f16.f16 $(r 8), d, d, 1, 1, 1, 0, 0"
$ says sm_90a "$wgmma.f16.f16.f16 $(r 8), d, d, 1, 1, 1, 0, 0"
with '.m64n16k16', the accumulator must have 4 elements, not 8 [invalid-operand]
$ says sm_90a "$wgmma.f32.f16.f16 $(r 8), d, d, 1, 1, 1, 0"
with A in shared memory, both trans_a and trans_b must be given [invalid-operand]
$ says sm_90a "$wgmma.f32.f16.f16 $(r 8), $(r 4), d, 1, 1, 1, 0, 0"
with A in registers, only B can be transposed [invalid-operand]

# A tensor's vectors follow its dimensions and its mode.
$ prefetch=cp.async.bulk.prefetch.tensor.L2.global
$ says sm_90 "$prefetch.3d [d, $(r 2)]"
with '.3d', the coordinates must have 3 elements, not 2 [invalid-operand]
$ says sm_100a "$prefetch.2d.tile::gather4 [d, $(r 2)]"
with '.tile::gather4', the coordinates must have 5 elements, not 2 [invalid-operand]
$ says sm_90 "$prefetch.4d.im2col [d, $(r 4)], {h}"
with '.4d', the im2col offsets must have 2 elements, not 1 [invalid-operand]
$ says sm_100a "$prefetch.3d.im2col::w [d, $(r 3)], {h}"
with '.im2col::w', the im2col offsets must have 2 elements, not 1 [invalid-operand]
$ override=$prefetch.override::global_address.override::global_dim
$ says sm_107f "$override.1d [d, d, {h, h}, {0}]"
with '.1d', the sizes must have 1 element, not 2 [invalid-operand]
$ says sm_107f "${override}_stride.2d [d, d, {h, h}, {r}, h, {0, 0}]"
$ says sm_107f "${override}_stride.2d [d, d, {h, h}, {r, r}, h, {0, 0}]"
with '.2d', the strides must have 1 element, not 2 [invalid-operand]
$ says sm_80 'cp.async.ca.shared.global [r], [d], 8, 16'
the source size must be from 0 to the 8 bytes copied, not 16 [invalid-operand]
$ says sm_80 'cp.async.ca.shared.global.L2::cache_hint [r], [d], 8, 16'

# Sparse vectors.
$ says sm_107a "spcompress.b8.b2.sp::2:4.x4 {r}, $(r 4), $(r 8), r"
$ says sm_107a "spcompress.b8.b4.sp::2:4.x4 {r}, $(r 4), $(r 8), r"
with '.x4', the metadata must have 2 elements, not 1 [invalid-operand]
$ says sm_107a "spdecompress.b8.b2.sp::2:4.x32 $(r 32), $(r 4), $(r 16)"
$ says sm_107a "spdecompress.b16.b2.sp::2:4.x32 $(r 64), $(r 4), $(r 16)"
with '.x32', the compressed data must have 32 elements, not 16 [invalid-operand]
$ says sm_107a "spdecompress.b8.b2.sp::2:4.x1 {r}, {r}, {r}"
$ says sm_107a "spdecompress.b8.b2.sp::1:2.x1 {r}, {r}, {r}"
the result must fill 1 to 128 registers, but with '.x1' it has 16 bits [invalid-modifier]
$ says sm_107a "tcgen05.ld.spcompress.sync.aligned.32x32b.x4.min.sp::2:4.f32.b2 {r}, $(r 4), [r]"
with '.x4', the data must have 2 elements, not 4 [invalid-operand]
$ says sm_100a 'tcgen05.ld.sync.aligned.32x32b.x1.b32 {r}, [16]'
an address in tensor memory needs a register [invalid-operand]

$ says 'sm_80, texmode_independent' "tex.2d.v4.f32.f32 $(r 4), [d, d, {r, r}]"
$ says 'sm_80, texmode_independent' "tex.2d.v4.f32.f32 $(r 4), [d, {r, r}]"
with texmode_independent, a texture needs a sampler [invalid-operand]

# Gates that hang on an operand.
$ version=3.0 says sm_30 'txq.width.b32 r, [d]'
txq.width.b32 needs PTX 3.1, but .version is 3.0 [needs-version]
$ version=8.6 says sm_100a 'tensormap.replace.tile.elemtype.b1024.b32 [d], 12'
$ version=8.6 says sm_100a 'tensormap.replace.tile.elemtype.b1024.b32 [d], 13'
tensormap.replace.tile.elemtype.b1024.b32 needs PTX 8.7, but .version is 8.6 [needs-version]
$ says sm_100a 'tensormap.replace.tile.swizzle_mode.b1024.b32 [d], 4'
tensormap.replace.tile.swizzle_mode.b1024.b32 is not available on sm_100a [needs-target]

# ptxas 13.4 takes these, though the manual does not.
$ says sm_90 'cp.async.bulk.weak.global.shared::cta.bulk_group [d], [r], r'
$ fabric=shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.relaxed.sys
$ version=9.3 says sm_100 "fabric.try_get.async.$fabric.L2::cache_hint.b128 [r], [r, d], r, [r], d"
$ says sm_120f "fabric.try_pullred.async.multimem.$fabric.min.e4m3.sync [r], [r, d], r, [r], 0xffffffff"
