#!/bin/sh
# binaries.sh BUILD [LIBRARY...]: report and check against cuobjdump, by default on cuSPARSE and
# cuBLASLt in CUDA_HOME. Times are medians, with output to a file.
set -eu
ptxpost=$(cd "$1" && pwd)/ptxpost
shift
command -v cuobjdump >/dev/null || { echo 'binaries: skipped, since cuobjdump is not on PATH'; exit; }
if [ $# = 0 ]; then
    toolkit=${CUDA_HOME:-/usr/local/cuda}
    for name in libcusparse.so libcublasLt.so; do
        found=$(find -L "$toolkit/lib" "$toolkit/lib64" -maxdepth 1 -name $name 2>/dev/null | head -n 1)
        if [ -n "$found" ]; then set -- "$@" "$found"; else echo "binaries: there is no $name in $toolkit"; fi
    done
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

peak_mb() {
    /usr/bin/time -f %M -o "$work/peak" "$@" >"$work/out" 2>&1 || true
    echo $(($(tail -n 1 "$work/peak") / 1024))
}

# compare LIBRARY COMMAND OPTION. Findings may make ptxpost exit 1; a failure to read stops the run.
compare() {
    "$ptxpost" "$2" "$1" >"$work/out" 2>"$work/log" || [ $? = 1 ] || { cat "$work/log" >&2; exit 1; }
    hyperfine -N -i --runs 3 --output "$work/out" --export-csv "$work/times" \
        "'$ptxpost' $2 '$1'" "cuobjdump $3 '$1'" >"$work/log" 2>&1
    awk -F, -v name="$2 ${1##*/}" -v option="$3" -v ours="$(peak_mb "$ptxpost" "$2" "$1")" \
        -v theirs="$(peak_mb cuobjdump "$3" "$1")" '
        NR > 1 { ms[NR - 1] = $(NF - 4) * 1000 }
        END { printf "%-26s %7d %5d  %-22s %7d %5d %7.2fx\n", name, ms[1], ours, "cuobjdump " option,
                     ms[2], theirs, ms[2] / ms[1] }' "$work/times"
}

printf '\n%-26s %7s %5s  %-22s %7s %5s %8s\n' binaries ms MB against ms MB faster
for library; do
    compare "$library" report -res-usage
    compare "$library" check -ptx
done
