#!/bin/sh
# Writes one input of each shape into a folder: shapes.sh FOLDER [code]
# Most repeat the functions of a compiler's output in tests/data, renamed, up to about 10 MB.
set -eu
out=$1
data=$(dirname "$0")/../data/generated
size=${SIZE:-10000000}

# repeat FILE SIZE: its header, its functions again and again, and its debug sections as often.
repeat() {
    awk -v size="$2" '
        part == 0 { print; if ($1 == ".address_size") part = 1; next }
        $1 == ".file" { files = files $0 "\n"; part = 2; next }
        $1 == ".section" { part = 2 }
        {
            text[part] = text[part] $0 "\n"
            if (part == 1 && $0 ~ /^(\.visible |\.weak |\.extern )?\.(entry|func|global|const|shared)/ &&
                match($0, /[A-Za-z_$][A-Za-z0-9_$]*(\(|\[|;| =|$)/)) {
                name = substr($0, RSTART, RLENGTH)
                sub(/(\(|\[|;| =)$/, "", name)
                gsub(/\$/, "[$]", name)
                names[name] = 1
            }
        }
        END {
            for (p = 1; p <= 2; p++) {
                for (name in names)
                    gsub(name, "&\001", text[p])
                gsub(/\$L__(info_string|func_begin|func_end|tmp)/, "&\001_", text[p])
            }
            for (p = 1; p <= 2; p++) {
                count = split(text[p], pieces, "\001")
                for (i = 0; i * length(text[1] text[2]) < size; i++)
                    for (j = 1; j <= count; j++)
                        printf "%s%s", pieces[j], j < count ? "_" i : ""
                if (p == 1)
                    printf "%s", files
            }
        }' "$data/$1"
}

header() {
    printf '.version 8.0\n.target sm_80\n.address_size 64\n'
}

# kernels COUNT ARGUMENTS: tiny kernels; with ARGUMENTS > 0, instances of a template with that many.
kernels() {
    header
    awk -v count="$1" -v arguments="$2" 'BEGIN {
        for (j = 0; j < arguments; j++)
            list = list "Li" (1000 + j) "E"
        for (i = 0; i < count; i++) {
            name = arguments ? "_ZN2ns6kernelILi" i "E" list "EEvPf" : "kernel" i
            printf "\n.visible .entry %s(\n\t.param .u64 %s_param_0\n)\n{\n", name, name
            printf "\t.reg .b64 %%rd<2>;\n\tld.param.u64 %%rd1, [%s_param_0];\n\tret;\n}\n", name
        }
    }'
}

mkdir -p "$out/folder"
cp "$data/llc22_debug_sm75.ptx" "$out/small.ptx"
repeat nvcc_pressure_sm80.ptx "$size" >"$out/code.ptx"
[ "${2:-}" != code ] || exit 0
repeat nvcc_debug_sm80.ptx "$size" >"$out/debug.ptx"
repeat nvcc_cub_lineinfo_sm90.ptx "$size" >"$out/lineinfo.ptx"
repeat nvcc_source_in_ptx_sm89.ptx "$size" >"$out/comments.ptx"
repeat nvcc_tables_sm80.ptx "$size" >"$out/initialisers.ptx"
repeat llc22_default.ptx "$size" >"$out/llc.ptx"
awk '{ printf "%s\r\n", $0 }' "$out/code.ptx" >"$out/crlf.ptx"
kernels 100000 0 >"$out/tiny-kernels.ptx"
kernels 2000 230 >"$out/long-names.ptx"
kernels 10000 1 >"$out/instances.ptx"
awk -v out="$out/folder" '{ text = text $0 "\n" } END {
    for (i = 0; i < 3000; i++) {
        printf "%s", text >(out "/" i ".ptx")
        close(out "/" i ".ptx")
    }
}' "$data/nvcc_bounds_sm90.ptx"
