# Every kernel that clang compiles from C++20 matches by the name that llvm-cxxfilt gives it.
# needs: clang-22 llvm-cxxfilt-22 jq
$ clang-22 -x cuda -std=c++20 --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_80 -w -O2 \
>   -S "$DATA/names/modern.cu" -o in.ptx
$ ptxpost list --format json in.ptx | jq -r '.modules[0].kernels[].name' >symbols; wc -l <symbols
13
$ llvm-cxxfilt-22 <symbols | sed 's/[*?[]/\\&/g' | jq -R '{match: ., maxnreg: 32}' | jq -s '{kernels: .}' >p.json
$ ptxpost list --strict -p p.json --format json in.ptx |
>   jq -c '[.modules[0].kernels | to_entries[] | .value.rules == ["kernels[\(.key)]"]] | unique'
[true]
$ ptxpost apply --strict --kernel 'ns::*' --maxnreg 40 in.ptx | grep -c maxnreg
13
