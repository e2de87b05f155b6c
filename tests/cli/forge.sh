# shellcheck shell=sh
# Binaries put together byte by byte, so that their readers are tested without any toolkit.

# le SIZE VALUE: a little-endian number.
le() {
    printf '%b' "$(awk -v size="$1" -v n="$(($2))" \
        'BEGIN { for (; size-- > 0; n = int(n / 256)) printf "\\0%o", n % 256 }')"
}

size_of() { echo $(($(wc -c <"$1"))); }

# entry KIND SM FILE [FLAGS [UNPACKED-SIZE]]: 1 is PTX, 2 a cubin and 8 LTO IR.
entry() {
    le 4 "$1"; le 4 64; le 8 "$(size_of "$3")"; le 12 "$(size_of "$3")"
    le 12 "$2"; le 16 "${4:-0}"; le 8 "${5:-0}"; cat "$3"
}

# ptx VERSION SM NAME...: an entry with these kernels. SM may have a suffix.
ptx() {
    header "$1" "sm_$2" >entry.tmp
    sm=$2
    shift 2
    for name; do kernel "$name"; done >>entry.tmp
    le 3 0 >>entry.tmp
    case $sm in *a) flags=0x100000 ;; *f) flags=0x200000 ;; *) flags=0 ;; esac
    entry 1 "${sm%[af]}" entry.tmp $flags
}

# cubin SM TOOLKIT NAME [CAP]: an entry with one kernel, which takes 8 registers.
cubin() {
    { le 24 0; le 4 1; le 2 0x1012; le 18 1; } >symbols.tmp
    { le 4 0x82f04; le 4 1; le 4 8; le 4 0x81104; le 8 1; le 4 0x81204; le 8 1; } >info.tmp
    { le 2 0x1b03; le 2 "${4:-255}"; } >own.tmp
    printf '\0%s\0' "$3" >strings.tmp
    case $1 in *a) flags=0x100000 ;; *) flags=0 ;; esac
    elf 190 "$2" "${1%a}" .text,1,0,0,/dev/null .strtab,3,0,0,strings.tmp .symtab,2,2,0,symbols.tmp \
        .nv.info,0x70000000,0,0,info.tmp .nv.info.k,0x70000000,0,1,own.tmp >entry.tmp
    entry 2 "${1%a}" entry.tmp $flags
}

# fatbin: of the entries on standard input.
fatbin() {
    cat >fatbin.tmp
    le 4 0xba55ed50; le 2 1; le 2 16; le 8 "$(size_of fatbin.tmp)"; cat fatbin.tmp
}

# elf MACHINE VERSION FLAGS NAME,TYPE,LINK,INFO,FILE...
elf() (
    machine=$1 version=$2 flags=$3
    shift 3
    le 1 0 >names.tmp
    le 64 0 >headers.tmp
    : >body.tmp
    for section in "$@" .shstrtab,3,0,0,names.tmp; do
        IFS=, read -r name type link info file <<EOF
$section
EOF
        le 4 "$(size_of names.tmp)" >>headers.tmp
        printf '%s\0' "$name" >>names.tmp
        { le 20 "$type"; le 8 $((64 + $(size_of body.tmp))); le 8 "$(size_of "$file")"
          le 4 "$link"; le 20 "$info"; } >>headers.tmp
        cat "$file" >>body.tmp
    done
    printf '\177ELF\2\1\1\0'; le 8 7; le 2 2; le 2 "$machine"; le 20 "$version"
    le 8 $((64 + $(size_of body.tmp))); le 12 "$flags"; le 2 $(($# + 2)); le 2 $(($# + 1))
    cat body.tmp headers.tmp
)

# object FILE [MACHINE]: a host file, by default for x86-64, with these fatbins.
object() { elf "${2:-62}" 1 0 ".nv_fatbin,1,0,0,$1"; }

# member NAME FILE: of an archive. Without its content if THIN is set.
member() {
    printf '%-48s%-10s`\n' "$1" "$(size_of "$2")"
    [ -n "${THIN:-}" ] || { cat "$2"; le $(($(size_of "$2") % 2)) 10; }
}

# offload KIND TRIPLE ARCH FILE: LLVM's offload binary. 2 is bitcode and 5 PTX.
offload() {
    printf 'triple\0arch\0%s\0%s\0' "$2" "$3" >strings.tmp
    image=$((104 + $(size_of strings.tmp)))
    le 4 0xad10ff10; le 4 1; le 8 $((image + $(size_of "$4"))); le 8 32; le 8 40
    le 8 "$1"; le 8 72; le 8 2; le 8 $image; le 8 "$(size_of "$4")"
    le 8 104; le 8 116; le 8 111; le 8 $((117 + ${#2}))
    cat strings.tmp "$4"
}

# zstd_frame FILE: one block, stored as it is.
zstd_frame() { le 4 0xfd2fb528; le 2 0x5800; le 3 $(($(size_of "$1") * 8 + 1)); cat "$1"; }

# lz4_block FILE: literals alone, for a file of 15 to 269 bytes.
lz4_block() { le 1 0xf0; le 1 $(($(size_of "$1") - 15)); cat "$1"; }
