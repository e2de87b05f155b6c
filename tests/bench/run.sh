#!/bin/sh
# run.sh BUILD [FOLDER]. Times are medians, with output to a file. With BRIEF set, only the tables
# for apply and check.
# shellcheck disable=SC2016 # the dollars in single quotes are perl's and awk's
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=$here/../data/generated
real=${2:+$(cd "$2" && pwd)}
export LC_ALL=C
PATH=$(cd "$1" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"
sh "$here/shapes.sh" .

# measure RUNS ARGUMENT...: sets t1, t2 and so on to the commands' median times in ms. The commands
# take turns run by run, so that a busy second on the machine counts against none of them.
measure() {
    runs=$1
    shift
    : >runs.txt
    for _ in $(seq "$runs"); do
        hyperfine -N --runs 1 --output ./out --export-csv round "$@" >log 2>&1 || { cat log >&2; exit 1; }
        awk -F, 'NR > 1 { print NR - 1, $(NF - 4) * 1000 }' round >>runs.txt
    done
    eval "$(sort -k 1,1n -k 2,2n runs.txt |
        awk -v runs="$runs" '(NR - 1) % runs == int(runs / 2) { printf "t%d=%f ", $1, $2 }')"
}
t1=0 t2=0 t3=0 t4=0 t5=0
calc() { awk "BEGIN { printf \"%.2f\", $1 }"; }
row() { printf '%-38s %9s %9s %9s %9s %9s %8s %8s\n' "$@"; }
pair() { printf '%-38s %9s  %-36s %9s %8s\n' "$1" "$(calc "$t1")" "$2" "$(calc "$t2")" "$(calc "$t2 / $t1")x"; }
heading() { printf '\n%-38s %9s  %-36s %9s %8s\n' "$1" ms against ms faster; }

# The one-liners add .maxnreg to every kernel; so does this policy, which also has it all validated.
quiet='"lint": {"ineffective-directive": "off", "ignored-directive": "off", "unreachable-bound": "off",
       "non-ascii": "off", "unknown-pragma": "off", "capped-extern-call": "off",
       "cap-too-low": "off", "setmaxnreg-starved": "off", "debug-target": "off", "memory-limit": "off",
       "split-duplicate": "off"}'
policy() { printf '{%s, %s}' "$quiet" "$2" >"$1.json"; }
every='"kernels": [{"match": "*", "maxnreg": 64}]'
policy cap "$every"
printf '%s\n' 's/(\.entry [^{;]*)\{/$1.maxnreg 64\n{/g' >edit.pl
printf '%s\n' '/\.entry /{e=1} e&&/^\{/{print ".maxnreg 64";e=0} 1' >edit.awk
printf '%s\n' '/\.entry /,/^{/ s/^{/.maxnreg 64\n{/' >edit.sed

shape() {
    measure "$3" "ptxpost apply -p cap.json $2" "cat $2" "sed -f edit.sed $2" "mawk -f edit.awk $2" "perl -0777 -p edit.pl $2"
    row "$1" "$(calc "$t1")" "$(calc "$t2")" "$(calc "$t3")" "$(calc "$t4")" "$(calc "$t5")" "$(calc "$t1 / $t2")x" \
        "$(calc "($t3 < $t4 ? ($t3 < $t5 ? $t3 : $t5) : ($t4 < $t5 ? $t4 : $t5)) / $t1")x"
}

count=0
if [ -n "$real" ]; then
    find "$real" -name '*.ptx' -size +9765k | sort >real.list
    while read -r file; do ln -s "$file" "real$((count += 1)).ptx"; done <real.list
fi
label() { if [ -L "$1" ]; then basename "$(readlink "$1")" .ptx | tail -c 31; else echo "${1%.ptx}"; fi; }

row 'apply, ms' ptxpost cat sed mawk perl 'of cat' faster
for i in $(seq $count); do shape "$(label "real$i.ptx")" "real$i.ptx" 21; done
shape small small.ptx 300
for name in code crlf debug lineinfo comments initialisers llc tiny-kernels long-names; do
    shape $name $name.ptx 11
done

has_toolkit() { command -v ptxas >/dev/null && command -v nvcc >/dev/null; }
arch() { awk '$1 == ".target" { sub(/,/, "", $2); sub(/sm_/, "", $2); print $2; exit }' "$1"; }
if has_toolkit; then
    heading 'check -j 1'
    for file in $(seq $count | sed 's/.*/real&.ptx/') code.ptx; do
        measure 5 "ptxpost check -j 1 $file" "ptxas -arch=compute_$(arch "$file") $file"
        pair "$(label "$file")" 'ptxas -arch=compute_XX'
    done
fi
[ -z "${BRIEF:-}" ] || exit 0

big=code.ptx
[ $count = 0 ] || big=real1.ptx
target=$(awk '$1 == ".target" { sub(/,/, "", $2); print $2; exit }' $big)
perl="perl -0777 -p edit.pl"
policy retarget "\"target\": \"$target\", $every"
policy lowest "\"version\": \"lowest\", $every"
policy glob '"kernels": [{"match": "*<float, *>", "maxnreg": 64, "optional": true}]'
policy split '"kernels": [{"regex": "[0-4][^0-9]*$", "target": "sm_121f"}], "target": "sm_121"'
printf '.func unused() { ret; }\n' >unused.ptx
policy inject "\"inject\": \"unused.ptx\", $every"

heading "each path, on $(label $big)"
for name in retarget lowest glob inject; do
    measure 10 "ptxpost apply -p $name.json $big" "$perl $big"
    pair "apply, $name" perl
done
measure 10 "ptxpost apply -p cap.json $big -o new.ptx" "sh -c '$perl $big >new.tmp && mv new.tmp new.ptx'"
pair 'apply -o' 'perl, mv'
measure 10 --prepare "cp $big copy.ptx" "ptxpost apply -p cap.json -i copy.ptx" "perl -i -0777 -p edit.pl copy.ptx"
pair 'apply -i' 'perl -i'
for name in cap retarget; do
    measure 10 "sh -c 'cat $big | ptxpost apply -p $name.json | cat'" "sh -c 'cat $big | $perl | cat'"
    pair "apply in a pipe, $name" perl
done
measure 10 "ptxpost apply -p cap.json --diff $big" "sh -c '$perl $big | diff -u $big - || :'"
pair 'apply --diff' 'perl, diff'
measure 10 --prepare 'rm -rf pieces' "ptxpost apply -p split.json --split pieces $big" "$perl $big"
pair 'apply --split' perl
for format in text json; do
    measure 10 "ptxpost list --format $format $big" "sh -c 'grep -F .entry $big | c++filt'"
    pair "list, $format" 'grep, c++filt'
done

heading 'many files and rules'
sed="sh -c 'sed -n -f edit.sed folder/*'"
for format in text json sarif github; do
    measure 10 "ptxpost check --format $format folder" "$sed"
    pair "check, 3,000 files, $format" sed
done
measure 10 -i "ptxpost check -p cap.json folder" "$sed"
pair 'check -p, every kernel drifts' sed
measure 3 --prepare "sh -c 'rm -rf copies && cp -R folder copies'" "sh -c 'ptxpost apply -p cap.json -i copies/*'" \
    "sh -c 'sed -i -f edit.sed copies/*'"
pair 'apply -i, 3,000 files' 'sed -i'
ln -s "${real:-folder}" whole
measure 10 "ptxpost check -j 2 whole/" "ptxpost check -j 1 whole/"
pair 'check -j 2, the whole folder' 'check -j 1'
policy many "\"kernels\": [$(seq 0 9999 | sed 's/.*/{"match": "ns::kernel<&, 1000>", "maxnreg": 64, "optional": true}/' | paste -s -d , -)]"
policy one '"kernels": [{"match": "ns::kernel<*>", "maxnreg": 64}]'
head -n 3 instances.ptx >empty.ptx
measure 20 "ptxpost apply -p many.json instances.ptx" "ptxpost apply -p one.json instances.ptx" \
    "ptxpost apply -p many.json empty.ptx" "ptxpost apply empty.ptx"
t1=$(calc "$t1 - ($t3 - $t4)")
pair '10,000 rules, less their loading' 'one rule'

if ! has_toolkit; then
    printf '\nThe rest is skipped: it needs ptxas and nvcc.\n'
    exit
fi
heading 'with the toolkit'
cp "$data/nvcc_pressure_sm80.ptx" "$data/src/basic.cu" .
measure 10 "ptxpost report nvcc_pressure_sm80.ptx" "ptxas -v -arch=sm_80 nvcc_pressure_sm80.ptx -o x.cubin"
pair report 'ptxas -v'
kernel=$(sed -n 's/.*\.entry \([^( ]*\).*/\1/p' $big | head -n 1)
caps=$(ptxpost tune --all $big --kernel "$kernel" 2>/dev/null | awk '$1 ~ /^[0-9]+$/ && $2 ~ /^[0-9]+$/ { printf "%s ", $1 }')
printf 'for cap in 255 %s; do ptxas -v -arch=%s -e %s -maxrregcount $cap %s -o x.cubin; done\n' "$caps" "$target" "$kernel" $big >loop.sh
measure 3 "ptxpost tune $big --kernel $kernel" "sh loop.sh"
pair 'tune, one kernel' 'a loop over ptxas -e'
measure 5 "ptxpost wrap -p cap.json -- nvcc -c basic.cu" "nvcc -c basic.cu"
pair wrap nvcc
