# needs: ptxas
# "target": "lowest" against a search by ptxas, on real compiler output.
$ "$ROOT/tests/differential/lowest.sh" "$DATA"/generated/*.ptx
38 of 45 modules judged, 29 lowered: 0 not to the target found with ptxas

# The search notices a ptxpost that leaves the target alone.
$ printf '#!/bin/sh\ncat "$4"\n' >idle; chmod +x idle; cp "$DATA/generated/nvcc_wmma_sm80.ptx" m.ptx
$ PTXPOST=./idle "$ROOT/tests/differential/lowest.sh" m.ptx
m.ptx: sm_80, and by ptxas sm_70
1 of 1 modules judged, 0 lowered: 1 not to the target found with ptxas
[1]
