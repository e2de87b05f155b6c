# shellcheck shell=sh disable=SC2002
# Boilerplate for the transcripts, which read it with: . "$ROOT/tests/cli/prelude.sh"

lines() { [ $# -eq 0 ] || printf '%s\n' "$@"; }

# header VERSION TARGET LINE...
header() {
    printf '.version %s\n.target %s\n' "$1" "$2"
    shift 2
    lines "$@"
}

# kernel NAME DIRECTIVE...
kernel() {
    printf '.visible .entry %s()\n' "$1"
    shift
    lines "$@" '{' '  ret;' '}'
}

# code NAME STATEMENT...: a kernel with these statements, the first of them on its fourth line.
code() {
    printf '.visible .entry %s()\n{\n  .reg .b32 r; .reg .f32 f; .reg .pred p;\n' "$1"
    shift
    printf '  %s\n' "$@" 'ret;'
    echo '}'
}

# module DIRECTIVE...: one kernel, k, for sm_90.
module() {
    header 8.0 sm_90
    kernel k "$@"
}

# many COUNT DIRECTIVE...: the kernels k1 to kCOUNT, for sm_80.
many() {
    header 7.0 sm_80
    count=$1
    shift
    seq "$count" | TEXT=$(lines "$@" '{' '  ret;' '}') \
        awk '{ print ".visible .entry k" $1 "()"; print ENVIRON["TEXT"] }'
}

# repeat COUNT CHARACTER
repeat() { head -c "$1" /dev/zero | tr '\0' "$2"; }

# These write p.json: a whole policy, a list of rules, or the keys of one rule for every kernel.
policy() { printf '%s\n' "$1" >p.json; }
rules() { policy "{\"kernels\": [$1]}"; }
rule() { rules "{\"match\": \"*\", $1}"; }

# filter SED-SCRIPT COMMAND...: filters output and errors, and keeps the exit status.
filter() {
    script=$1
    shift
    "$@" >"$TMPDIR/../filtered" 2>&1
    status=$?
    sed -e "$script" "$TMPDIR/../filtered"
    return $status
}

# brief ARG...: ptxpost, with one line for each finding.
brief() { filter '/^    /d; /^  help: /d; /^ptxpost: checked /d' ptxpost "$@"; }

# lint ARG...: the findings for standard input, with their help but no excerpt.
lint() { filter '/^    /d; /^ptxpost: checked /d; s/^<stdin>://' ptxpost check "$@"; }

# rewrite FILE: applies p.json, giving out.ptx, and complains unless a pipe gives the same bytes,
# a second run changes nothing, check finds no drift, and --diff describes the same change.
rewrite() {
    rm -f out.ptx
    filter '/^    /d' ptxpost apply -p p.json "$1" -o out.ptx || return
    cat "$1" | ptxpost apply -p p.json 2>/dev/null | cmp -s - out.ptx || echo "$1: a pipe differs"
    ptxpost apply -p p.json out.ptx 2>/dev/null | cmp -s - out.ptx || echo "$1: not idempotent"
    ptxpost check -p p.json out.ptx 2>&1 | grep ': error: '
    ptxpost apply -p p.json --diff "$1" >out.diff 2>/dev/null
    cp "$1" patched.ptx
    [ ! -s out.diff ] || patch -s --binary -F0 patched.ptx out.diff
    cmp -s patched.ptx out.ptx || echo "$1: --diff differs"
}

# changes: rewrites standard input, and shows the lines that went (-) and came (+).
changes() {
    cat >m.ptx
    rewrite m.ptx || return
    diff -a m.ptx out.ptx | sed -n 's/^< */- /p; s/^> */+ /p'
}

# result: rewrites standard input, and shows the result with its invisible bytes.
result() {
    cat >m.ptx
    rewrite m.ptx && cat -vT out.ptx
}
