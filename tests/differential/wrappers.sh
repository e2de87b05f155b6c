#!/bin/sh
# wrappers.sh FOLDER [GROUP]
#
# Fills FOLDER with modules for `make differential`, compiled from the cuda::ptx wrappers of the
# toolkit whose nvcc is on PATH. A module holds at most GROUP (4) wrappers, all from one header and
# documented with the same requirements, so that one wrapper's needs do not hide another's.
set -eu
out=${1:?usage: wrappers.sh FOLDER [GROUP]}
here=$(dirname "$0")
headers=$(nvcc -M -x cu -include cuda/ptx /dev/null | grep -o '/.*/cuda/__ptx/instructions/generated' | head -n 1)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

awk -v work="$work" -v group="${2:-4}" -f "$here/wrappers.awk" "${headers:?no wrappers found}"/*.h

# nvcc is slow to start, so it runs once for each target, and its output is cut up by kernel name.
for source in "$work"/*.cu; do
    nvcc -std=c++17 -ptx -arch="$(basename "$source" .cu)" "$source" -o "$work/all.ptx"
    awk -v out="$out" '
        /^\.(version|target|address_size)/ { header = header $0 "\n" }
        /^\.visible \.entry/ {
            close(file)
            file = out "/" substr($3, 1, index($3, "_call") - 1) ".ptx"
            if (!(file in begun)) {
                begun[file]
                printf "%s", header >file
                close(file)
            }
        }
        file { print >>file }
    ' "$work/all.ptx"
done
