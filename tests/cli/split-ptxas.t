# needs: ptxas jq
$ kernels() { ptxpost list -p '{"lint": {"debug-target": "off"}}' --format json "$@" | jq -r '.modules[].kernels[].name' | sort; }

# A wgmma kernel among plain ones.
$ echo '{"target": "sm_75", "version": "lowest", "kernels": [{"match": "gemm", "target": "sm_90a", "allow": ["split-duplicate"]}]}' >p.json
$ ptxpost apply -p p.json "$DATA/split/mixed.ptx" --split mixed --verify
$ for arch in sm_75 sm_90a; do ptxas -arch $arch mixed/mixed.$arch.ptx -o /dev/null; done

# Kernels take turns at three targets. Every piece assembles, and every kernel is in one of them.
$ for name in nvcc_fnptr_sm80 nvcc_printf_sm75 nvcc_tables_sm80 nvcc_names_sm80 nvcc_lineinfo_sm86 \
>     nvcc_cub_lineinfo_sm90 nvcc_source_in_ptx_sm89 nvcc_debug_sm80 clang22_cuda_debug_sm90 \
>     clang22_opencl_sm60 llc22_cluster_sm90 llc22_default gcc12_openacc nvcc_texture_sm120; do
>   kernels "$DATA/generated/$name.ptx" >expected
>   jq -Rn '{lint: {"debug-info-dropped": "off", "semantics-change": "off", "split-duplicate": "off",
>     "split-function-address": "off"}, kernels: [inputs | {match: .,
>     target: ["sm_120", "sm_121", "sm_110"][input_line_number % 3]}]}' <expected >turns.json
>   ptxpost apply -p turns.json "$DATA/generated/$name.ptx" --split $name
>   for piece in $name/*.ptx; do
>     arch=${piece%.ptx} && ptxas -arch "${arch##*.}" "$piece" -o /dev/null
>     kernels "$piece" | sed "s|\$| ${piece#*/}|"
>   done | sort >found
>   jq -r '.kernels | to_entries[] | "\(.key) \(.value)"' $name/$name.json | sort | cmp - found
>   cut -d' ' -f1 found | cmp - expected && echo "$name: $(wc -l <found) in $(ls $name/*.ptx | wc -l)"
> done
nvcc_fnptr_sm80: 4 in 3
nvcc_printf_sm75: 1 in 1
nvcc_tables_sm80: 1 in 1
nvcc_names_sm80: 17 in 3
nvcc_lineinfo_sm86: 3 in 3
nvcc_cub_lineinfo_sm90: 2 in 2
nvcc_source_in_ptx_sm89: 3 in 3
nvcc_debug_sm80: 3 in 3
clang22_cuda_debug_sm90: 3 in 3
clang22_opencl_sm60: 3 in 3
llc22_cluster_sm90: 3 in 3
llc22_default: 6 in 3
gcc12_openacc: 2 in 2
nvcc_texture_sm120: 1 in 1

# Launches from the device.
$ echo '{"lint": {"unresolved-extern": "off"}, "kernels": [{"match": "parent", "target": "sm_90"}]}' >parent.json
$ ptxpost apply -p parent.json "$DATA/generated/nvcc_cdp_rdc_sm80.ptx" --split cdp --verify
$ for arch in sm_80 sm_90; do ptxas -c -arch $arch cdp/*.$arch.ptx -o /dev/null; done

# --verify holds back all the pieces if ptxas refuses one.
$ sed 's/mul.lo.s32 y, x, x/mul.lo.s32 y, x/' "$DATA/split/mixed.ptx" >bad.ptx
$ ptxpost apply -p p.json bad.ptx --split bad --verify
bad.ptx:26:2: error: 'mul.lo.s32' takes 3 operands, but has 2 [invalid-operand]
     mul.lo.s32 y, x;
     ^~~~~~~~~~
  note: ptxas: Arguments mismatch for instruction 'mul.lo'
  help: expected: d, a, b
[1]
$ test ! -e bad

# Pieces with tables of functions, and with variables that only the host names.
$ for name in pointer virtual; do
>   ptxpost apply --kernel other --target sm_86 "$DATA/split/$name.ptx" --split $name
>   for arch in sm_80 sm_86; do ptxas -arch $arch $name/*.$arch.ptx -o /dev/null; done
> done
