# CUDA, OpenCL and OpenMP through clang, llc, apply and ptxas, at each level of debug information.
# needs: clang-14 llc-14 clang-22 llc-22 ptxas
$ cp "$DATA"/frontends/* .
$ echo '{"target": "sm_80", "repair": true, "kernels": [{"match": "*", "maxnreg": 64}]}' >p.json

# Each takes a clang command, and writes the device's LLVM IR. clang 14 bundles it with the host's.
$ cuda() { "$@" -nocudainc -nocudalib --cuda-device-only --cuda-gpu-arch=sm_70 reduce.cu; }
$ opencl() { "$@" --target=nvptx64-nvidia-cuda -march=sm_70 -cl-no-stdinc smooth.cl; }
$ openmp() {
>   [ "$1" = clang-14 ] || set -- "$@" --offload-device-only
>   "$@" -fopenmp -fopenmp-targets=nvptx64 -Xopenmp-target -march=sm_70 -nogpulib -nogpuinc axpy.c | sed '/BUNDLE____END/,$d'
> }

# A line is printed only for a combination that fails. The runtimes are not linked, hence -c.
$ through() {
>   "$1" "clang-$2" -w -S -emit-llvm -o - "$3" "$4" | "llc-$2" -mcpu=sm_70 "$3" >k.ptx &&
>     ptxpost apply -p p.json k.ptx -o out.ptx && grep -q 'maxnreg 64' out.ptx && ptxas -arch=sm_80 -c out.ptx -o out.o
> }
$ for language in cuda opencl openmp; do
>   for release in 14 22; do
>     for level in -O0 -O2; do
>       for debug in -g0 -gline-directives-only -gline-tables-only -g; do
>         through $language $release $level $debug >log 2>&1 || echo "$language $release $level $debug: $(grep -m 1 -e error -e fatal log)"
>       done
>     done
>   done
> done
