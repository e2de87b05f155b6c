# Puts the mock ptxas on PATH.
mkdir bin && cp "$DATA/ptxas/mock" bin/ptxas && chmod +x bin/ptxas
PATH=$PWD/bin:$PATH

start() { printf '.version 8.0\n.target %s\n.address_size 64\n' "${1:-sm_80}"; }

# kernel NAME COMMENT DIRECTIVE...: semicolons divide the comment into lines for the mock.
kernel() {
    echo ".visible .entry $1()"
    comment=$2
    shift 2
    printf '%s\n' "$@" '{'
    echo "$comment" | tr ';' '\n' | sed 's|^|// |'
    printf 'ret;\n}\n'
}

# brief ARG...: ptxpost with one line for each finding, and its exit status.
brief() {
    ptxpost "$@" >brief.out 2>&1
    status=$?
    sed '/^    [^ ]/d; /^  *^~*$/d; /^  help: /d' brief.out
    return $status
}

# findings ARG...: the same without standard output.
findings() {
    ptxpost "$@" 2>brief.out >/dev/null
    status=$?
    sed '/^  /d' brief.out
    return $status
}
