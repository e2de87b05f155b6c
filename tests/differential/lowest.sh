#!/bin/sh
# lowest.sh FILE...: compares "target": "lowest" with a search by ptxas, from the oldest target up.
# ptxas cannot see a change of meaning, so the search passes over a target that apply refuses for one.
# PTXAS and PTXPOST name the programs.
set -u
: "${PTXAS:=ptxas}" "${PTXPOST:=ptxpost}"
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
targets='10 11 12 13 20 30 32 35 37 50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 90a 100 100f 100a
    101 101f 101a 103 103f 103a 110 110f 110a 120 120f 120a 121 121f 121a'

target_of() { sed -n 's/^[[:space:]]*\.target[[:space:]]*sm_\([0-9]*[af]*\).*/\1/p' "$1" | head -n 1; }

# assembles ARCH FILE
assembles() { "$PTXAS" -c -O0 -arch="$1" "$2" -o "$work/out" >"$work/log" 2>&1; }

changes_meaning() {
    "$PTXPOST" apply --target "sm_$1" "$file" -o "$work/out" 2>&1 | grep -q '\[semantics-change\]$'
}

# The virtual architecture is quicker to ask, but ptxas 12.6 has no compute_90a.
search() {
    quick=compute_$arch
    assembles "$quick" "$file" || quick=sm_$arch
    for target in $targets; do
        [ "$target" != "$own" ] || break
        sed "s/^\([[:space:]]*\.target[[:space:]]*\)sm_[0-9]*[af]*/\1sm_$target/" "$file" >"$work/edit.ptx"
        if assembles "$quick" "$work/edit.ptx" && ! changes_meaning "$target"; then
            assembles "sm_$arch" "$work/edit.ptx" && break
        fi
    done
    echo "$target"
}

judged=0 lowered=0 wrong=0
for file; do
    own=$(target_of "$file") arch=75
    [ -n "$own" ] || continue
    [ "${own%[af]}" -lt 75 ] || arch=$own
    assembles "sm_$arch" "$file" || continue
    judged=$((judged + 1))
    "$PTXPOST" apply -p '{"target": "lowest"}' "$file" >"$work/lowest.ptx" 2>/dev/null
    chosen=$(target_of "$work/lowest.ptx") found=$(search)
    [ "$chosen" = "$own" ] || lowered=$((lowered + 1))
    if [ "$chosen" != "$found" ]; then
        wrong=$((wrong + 1))
        echo "$file: sm_$chosen, and by ptxas sm_$found"
    fi
done
echo "$judged of $# modules judged, $lowered lowered: $wrong not to the target found with ptxas"
[ "$judged" -gt 0 ] && [ "$wrong" -eq 0 ]
