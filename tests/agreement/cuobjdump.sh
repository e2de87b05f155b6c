#!/bin/sh
# cuobjdump.sh EXTRACT BINARY...: compares images, kernels, registers, stack, shared memory and the
# text of the PTX. Exits 1 if any differs.
set -eu
extract=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# Both give "cubin N ARCH" and "kernel N SYMBOL REGISTERS STACK SHARED", where N counts the cubins.
# Only a kernel has constant bank 0.
theirs() {
    cuobjdump -res-usage "$1" 2>/dev/null | awk '
        /^Fatbin / { elf = $2 == "elf" }
        elf && $1 == "arch" { print "cubin", ++n, $3 }
        $1 == "Function" { name = substr($2, 1, length($2) - 1) }
        /^ *REG:.* CONSTANT\[0\]/ {
            split($1 ":" $2 ":" $3, f, ":")
            print "kernel", n, name, f[2], f[4] == "UNKNOWN" ? "?" : f[4], f[6]
        }'
}

# From sm_90 on, cuobjdump counts 1,024 reserved bytes with a linked kernel's shared memory; for a kernel
# that has none it prints 0 or 1024.
ours() {
    "$extract" "$1" "$work/ours" | awk '
        $1 == "cubin" { print "cubin", ++n, $2; reserves = substr($2, 4) + 0 >= 90 && $3 == "linked" }
        $1 == "kernel" { print "kernel", n, $2, $3, $7, (reserves && $5 > 0 ? $5 + 1024 : $5) (reserves && $5 == 0 ? "|1024" : "") }'
}

checksums() { find "$1" -name '*.ptx' -exec cksum {} + | cut -d ' ' -f 1,2 | sort; }

row() { printf '%-40s %7s %8s %8s %7s %7s\n' "$@"; }

row file cubins kernels unknown PTX differ
status=0
for file; do
    case $file in /*) ;; *) file=$PWD/$file ;; esac
    rm -rf "$work/ours" "$work/theirs"
    mkdir "$work/ours" "$work/theirs"
    (cd "$work/theirs" && cuobjdump -all -xptx all "$file" >/dev/null 2>&1) || true
    { theirs "$file"; checksums "$work/theirs" | sed 's/^/ptx /'; } >"$work/expected"
    { ours "$file"; checksums "$work/ours" | sed 's/^/ptx /'; } >"$work/found"
    # A figure that ptxpost calls unknown, such as one before a device link, is counted apart.
    # shellcheck disable=SC2046 # five numbers
    row "${file##*/}" $(awk '
        function key() { return $1 == "ptx" ? $0 " " ++copies[FILENAME, $0] : $1 " " $2 " " $3 }
        FILENAME ~ /expected$/ { expected[key()] = $0; next }
        {
            k = key(); count[$1]++; unknown += /\?/
            same = split(expected[k], e, " ") == NF
            for (i = 1; i <= NF; i++) same = same && ($i == "?" || index("|" $i "|", "|" e[i] "|"))
            if (!same && differ++ < 5) print "found " $0 "\n  for " expected[k] >"/dev/stderr"
            delete expected[k]
        }
        END {
            for (k in expected) if (differ++ < 5) print "missing " expected[k] >"/dev/stderr"
            print count["cubin"] + 0, count["kernel"] + 0, unknown + 0, count["ptx"] + 0, differ + 0
        }' "$work/expected" "$work/found" | tee "$work/counts")
    [ "$(cut -d ' ' -f 5 "$work/counts")" = 0 ] || status=1
done
exit $status
