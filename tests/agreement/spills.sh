#!/bin/sh
# spills.sh EXTRACT PTXAS...: compares every figure of ptxas -v with what is read from the cubin, for
# the kernels of spills.cu on each architecture in ARCHS that the ptxas has. Exits 1 if any differs.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
extract=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# module NAME OPTION...: with a version that CUDA 12.0 reads.
module() {
    name=$1
    shift
    nvcc -arch=compute_75 -ptx "$@" "$here/spills.cu" -o - | sed 's/^\.version.*/.version 8.0/' >"$work/$name.ptx"
}
module direct -DSMALL=8 -DLARGE=40
module indirect -DSMALL=12 -DLARGE=56 -DPOINTERS

# The figures in extract's order. A callee's lines follow its kernel's.
figures_in_log() {
    awk '
        function number(label) { return match($0, "[0-9]+ " label) ? substr($0, RSTART, RLENGTH) + 0 : 0 }
        function flush() { if (kernel) print "kernel", kernel, used, frame, total, stores, loads, callees }
        /Compiling entry function/ { flush(); split($0, part, "\047"); kernel = part[2]; callees = 0 }
        /Function properties for/ { own = $NF == kernel }
        /stack frame/ && own { frame = $1; stores = number("bytes spill stores"); loads = number("bytes spill loads") }
        /stack frame/ && !own { callees += number("bytes spill stores") }
        /Used .* registers/ {
            used = number("registers") " " number("barriers") " " number("bytes smem")
            total = number("bytes cumulative") ? number("bytes cumulative") : frame
            if (kernel ~ /recurses/) total = "?" # ptxas prints a total that leaves the recursion out
        }
        END { flush() }' "$1"
}

cap=24
printf '%-8s %8s %9s %7s\n' ptxas kernels spilling differ
for ptxas; do
    : >"$work/expected"
    : >"$work/found"
    for arch in ${ARCHS:-75 80 86 87 89 90 90a 100 100f 103 110 120 121}; do
        "$ptxas" --help | grep -q "'sm_$arch'" || continue
        for name in direct indirect; do
            cap=$((24 + (cap + 5) % 17))
            "$ptxas" -v -arch="sm_$arch" -maxrregcount $cap "$work/$name.ptx" -o "$work/cubin" 2>"$work/log"
            figures_in_log "$work/log" | sed "s/^kernel/sm_$arch $name/" >>"$work/expected"
            "$extract" "$work/cubin" | sed -n "s/^kernel/sm_$arch $name/p" >>"$work/found"
        done
    done
    sort -o "$work/expected" "$work/expected"
    sort -o "$work/found" "$work/found"
    diff "$work/expected" "$work/found" >"$work/diff" || { head "$work/diff" >&2; status=1; }
    printf '%-8s %8d %9d %7d\n' "$("$ptxas" --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')" \
        "$(wc -l <"$work/expected")" "$(awk '$9 + $11 > 0' "$work/expected" | wc -l)" \
        "$(grep -c '^<' "$work/diff")"
done
exit "${status:-0}"
