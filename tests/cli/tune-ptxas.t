# needs: ptxas nvlink jq
# Each kernel is tried in a module of its own. In the whole one it gets what was predicted.
$ predicted() {
>   ptxpost tune "$@" --force -o p.json | awk '/<- chosen/ { sub(/^as is/, "as-is"); split($3, s, "+"); print $2, s[1] + s[2] }'
> }
$ got() {
>   ptxpost report -p p.json --format json "$1" | jq -r '.modules[].kernels[] | select(.registers) | "\(.registers) \(.spill_stores + .callee_spill_stores)"'
> }
$ for module in ptxas/callers generated/nvcc_pressure_sm80 generated/nvcc_fnptr_sm80 generated/nvcc_cdp_rdc_sm80 \
>     generated/nvcc_debug_sm80 generated/nvcc_cub_lineinfo_sm90 generated/nvcc_printf_sm75 \
>     generated/triton_matmul_sm90 generated/nvcc_wmma_sm80 generated/llc22_cluster_sm90; do
>   predicted "$DATA/$module.ptx" --max-spill 100000 >expected
>   got "$DATA/$module.ptx" | diff expected - && echo "${module#*/}: $(wc -l <expected) kernels, $(jq '.kernels | length' p.json) rules"
> done
callers: 3 kernels, 2 rules
nvcc_pressure_sm80: 2 kernels, 1 rules
nvcc_fnptr_sm80: 4 kernels, 0 rules
nvcc_cdp_rdc_sm80: 2 kernels, 0 rules
nvcc_debug_sm80: 3 kernels, 0 rules
nvcc_cub_lineinfo_sm90: 2 kernels, 0 rules
nvcc_printf_sm75: 1 kernels, 0 rules
triton_matmul_sm90: 1 kernels, 1 rules
nvcc_wmma_sm80: 1 kernels, 0 rules
llc22_cluster_sm90: 3 kernels, 0 rules

# No cap is chosen that makes only a callee spill.
$ predicted "$DATA/ptxas/callers.ptx" --kernel caller | cut -d' ' -f2
0
$ got "$DATA/ptxas/callers.ptx" | cut -d' ' -f2 | sort -u
0

$ ptxpost tune "$DATA/generated/nvcc_cdp_rdc_sm80.ptx" | grep "not tuned"
parent on sm_80: not tuned; it needs '__cudaCDP2GetParameterBufferV2' from another file; tune a library that has both
$ ptxpost tune "$DATA/generated/nvcc_wgmma_sm90a.ptx" | head -n 1
specialised on sm_90a: not tuned; it shares out its registers with setmaxnreg, which a new cap would upset
