# caps FILE: the register caps in its machine code and in its embedded PTX.
caps() {
    cuobjdump -elf "$1" | awk '
        match($0, /sm=[0-9]+/) { arch = substr($0, RSTART + 3, RLENGTH - 3) }
        /EIATTR_MAXREG_COUNT/ { wanted = 1 }
        wanted && /Value:/ { print arch, $2; wanted = 0 }' |
        while read -r arch cap; do echo "sm_$arch code $((cap))"; done
    cuobjdump -ptx "$1" 2>/dev/null |
        awk '/^\.target/ { arch = $2 } /^\.maxnreg/ { print arch, "PTX", $2 }'
}
