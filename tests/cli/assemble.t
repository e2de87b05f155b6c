# Rewritten compiler output still assembles, and ptxas does what the policy says.
# needs: ptxas
$ . "$ROOT/tests/cli/prelude.sh"
$ registers() { ptxas -v -arch=sm_80 -e pressure - -o /dev/null 2>&1 | sed -n 's/.*Used \([0-9]*\) registers.*/\1/p'; }

# The kernel takes 108 registers with CUDA 13, and about as many with other releases.
$ policy '{"version": "lowest"}'; ptxpost apply -p p.json "$DATA/generated/nvcc_pressure_sm80.ptx" -o in.ptx
$ test "$(registers <in.ptx)" -gt 96
$ ptxpost apply --kernel pressure --maxnreg 64 in.ptx | registers | awk '{ print ($1 > 56 && $1 <= 64 ? "at the cap" : $1) }'
at the cap

# Every module that ptxas accepts as it is, it accepts with a rule for every kernel.
$ policy '{"kernels": [{"match": "*", "maxnreg": 168, "maxntid": 128, "if_absent": true}, {"match": "*", "pragma": ["nounroll"]}]}'
$ assembles() { ptxas -c -O0 -arch=$arch "$1" -o /dev/null >log 2>&1; }
$ sed 1d "$DATA/generated/MANIFEST.tsv" | cut -f 1,4 | tr -d , | while read -r file arch options; do
>   case $arch in sm_[1-6]? | sm_70) arch=sm_75 ;; esac
>   assembles "$DATA/generated/$file" || continue
>   ptxpost apply -p p.json "$DATA/generated/$file" -o out.ptx 2>log && assembles out.ptx && echo assembled || { echo $file; cat log; }
> done | uniq
assembled
