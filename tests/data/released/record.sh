#!/bin/sh
# For each stored policy and module: the exit status of apply, and the checksum of what it wrote.
# apply.txt is this script's output with ptxpost 0.1.0 on PATH.
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../generated" || exit
for policy in "$here"/policies/*.json; do
    for module in clang22_cuda_sm70 clang22_opencl_sm60 gcc12_openmp halide_blur_sm61 llc14_default \
        llc22_debug_sm75 numba_saxpy_sm80 nvcc_bounds_sm90 nvcc_cub_lineinfo_sm90 nvcc_debug_sm80 \
        nvcc_names_sm80 nvcc_tcgen05_sm100a rustc_default triton_softmax_sm80 zig_sm75; do
        rm -f "$TMPDIR/result"
        ptxpost apply -p "$policy" $module.ptx -o "$TMPDIR/result" 2>/dev/null
        echo "${policy##*/} $module $? $([ ! -e "$TMPDIR/result" ] || cksum <"$TMPDIR/result")"
    done
done
