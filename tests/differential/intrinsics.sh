#!/bin/sh
# intrinsics.sh FOLDER [RELEASE]
#
# Fills FOLDER with modules for `make mutants`: what llc of LLVM RELEASE (22) writes for each NVVM
# intrinsic, on the first of a few targets that has it. Needs jq, and LLVM's headers, which list
# the intrinsics (llvm-22-dev on Debian).
set -eu
out=${1:?usage: intrinsics.sh FOLDER [RELEASE]}
release=${2:-22}
headers=$("llvm-config-$release" --includedir)
mkdir -p "$out"

# llc aborts on an intrinsic that the target lacks; a stack trace with names would take seconds.
export LLVM_DISABLE_SYMBOLIZATION=1
compile() {
    for target in sm_100a:90 sm_120a:90 sm_103a:90 sm_90a:90 sm_60:62; do
        echo "$2" | "llc-$release" -mtriple=nvptx64-nvidia-cuda -mcpu="${target%:*}" \
            -mattr="+ptx${target#*:}" -o "$out/$1.ptx" && return
    done 2>/dev/null
    rm -f "$out/$1.ptx"
    echo "llc compiles no call of ${1%-*} with constants of ${1#*-}"
}

"llvm-tblgen-$release" --dump-json -I "$headers" "$headers/llvm/IR/Intrinsics.td" |
    jq -r -f "$(dirname "$0")/intrinsics.jq" |
    while read -r name module; do
        compile "$name" "$module"
    done
