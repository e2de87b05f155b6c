#!/bin/sh
# scale.sh BUILD: time and peak memory at two sizes, from a file and from a pipe, and at two counts
# of functions, names and images; then places past 4 GB.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$(cd "$1" && pwd):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
cd "$work"
for size in 40 400; do SIZE=${size}000000 sh "$here/shapes.sh" $size code; done

rule='"kernels": [{"match": "pressure_[0-9]*", "maxnreg": 64}]'
echo "{$rule}" >cap.json
echo "{\"version\": \"lowest\", $rule}" >lowest.json
echo '{"kernels": [{"match": "pressure_[0-9]*", "target": "sm_90"}]}' >split.json
echo '.entry pressure_0(.param .u64 a, .param .u64 b, .param .u32 c) { ret; }' >new.ptx
echo '{"inject": "new.ptx"}' >inject.json

printf '%-36s %-5s %14s %14s\n' '' from '40 MB' '400 MB'
while read -r command; do
    for from in file pipe; do
        printf '%-36s %-5s' "$command" $from
        for size in 40 400; do
            # The best of three: a virtual machine is slow to give the page cache new memory.
            rm -f used
            for _ in 1 2 3; do
                rm -rf out pieces
                # shellcheck disable=SC2086,SC2002 # several words; and a pipe is the point
                if [ $from = file ]; then
                    /usr/bin/time -a -o used -f '%e %M' ptxpost $command $size/code.ptx >out 2>log
                else
                    cat $size/code.ptx | /usr/bin/time -a -o used -f '%e %M' ptxpost $command >out 2>log
                fi
            done
            awk 'NR == 1 || $1 < time { time = $1 } $2 > peak { peak = $2 }
                 END { printf " %5.2f s %3.0f MB", time, peak / 1024 }' used
        done
        echo
    done
done <<END
apply -p cap.json
apply -p lowest.json
apply -p inject.json
apply -p cap.json --diff
apply -p split.json --split pieces
check
list --format json
END

header() { printf '.version 8.0\n.target sm_80\n.address_size 64\n'; }
functions() { header; seq "$1" | sed 's/.*/.entry k&() { ret; }/'; }
names() { header; echo '.entry k() {'; seq "$1" | sed 's/.*/.reg .b32 r&; mov.b32 r&, 1;/'; echo '}'; }
images() { seq $(($1 / 2)) | sed 's/.*/one.fatbin/' | xargs cat; }

# grow WHAT COUNT
grow() {
    printf '%-42s' "check, $2 and $(($2 * 10)) $1"
    for count in "$2" $(($2 * 10)); do
        "$1" "$count" >input
        hyperfine -N --runs 5 --export-csv times 'ptxpost check input' >log 2>&1
        /usr/bin/time -o used -f %M ptxpost check input 2>log
        awk -F, -v peak="$(cat used)" 'NR == 2 { printf " %5.3f s %3.0f MB", $4, peak / 1024 }' times
    done
    echo
}

grow functions 100000
grow names 100000
if command -v nvcc >/dev/null; then
    nvcc -fatbin -arch=sm_80 "$here/../data/generated/src/basic.cu" -o one.fatbin
    grow images 2000
else
    echo 'Images are skipped: they need nvcc.'
fi

lines=4400000000
expected="<stdin>:$((lines + 4)):12: error"
found=$({
    header
    head -c $lines /dev/zero | tr '\0' '\n'
    echo '.entry k() .maxnreg 0 { ret; }'
} | ptxpost check 2>/dev/null | head -n 1)
echo "$found"
case $found in "$expected"*) ;; *) echo "expected $expected" >&2 && exit 1 ;; esac
