# shellcheck shell=sh
# caps FILE: the register caps in its machine code, and then those in its embedded PTX.
caps() {
    ptxpost list --format json "$1" | jq -r '.modules as $all
        | ($all[] | select(.kind == "machine") | "\(.arch) code \(.kernels[].register_cap)"),
          ($all[] | select(.kind == "ptx") | "\(.arch) PTX \(.kernels[].maxnreg)")'
}
