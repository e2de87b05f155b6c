# needs: clang ptxas jq
$ mkdir 'my src' && echo 'extern "C" __attribute__((global)) void k(float *p) { *p *= 2; }' >'my src/a b.cu'
$ cp 'my src/a b.cu' k.cu
$ cat >p.json <<'EOF'
> {"kernels": [{"match": "k", "when": "sm_80", "maxnreg": 40}, {"match": "k", "when": "sm_86", "maxnreg": 56},
>              {"match": "k", "files": "my src/*.cu", "maxnreg": 72}]}
> EOF
$ wrap() { ptxpost wrap -p p.json -- clang -nocudainc -nocudalib -Wno-unknown-cuda-version --cuda-device-only --cuda-gpu-arch=sm_80 "$@"; }
$ . "$DATA/wrap/caps.sh"

# Machine code, for several sources and architectures at once.
$ wrap --cuda-gpu-arch=sm_86 -c k.cu 'my src/a b.cu'
$ for file in k-*sm_8?.* a\ b-*sm_8?.*; do caps "$file"; done
sm_80 code 40
sm_86 code 56
sm_80 code 72
sm_86 code 72
$ wrap -c -o k.cubin -MD -MF k.d -- k.cu && caps k.cubin && sed 's|/.*/||' k.d
sm_80 code 40
k.cubin: k.cu \
    p.json
$ wrap -c -save-temps 'my src/a b.cu' -o kept.cubin && caps kept.cubin
sm_80 code 72

# PTX, which no tool reads after clang.
$ wrap -S k.cu -o k.ptx && grep max k.ptx
.maxnreg 40
$ wrap -S k.cu -o - | grep max
.maxnreg 40
$ wrap -S k.cu -o /dev/null
$ wrap -fsyntax-only k.cu

# The user's own ptxas is the one that runs.
$ printf '#!/bin/sh\necho mine\nexec ptxas "$@"\n' >my-ptxas && chmod +x my-ptxas
$ wrap --ptxas-path=./my-ptxas -c k.cu -o own.cubin && caps own.cubin
mine
sm_80 code 40

# A finding leaves no output.
$ echo '{"kernels": [{"match": "k", "maxclusterrank": 2}]}' >p.json
$ wrap -S --cuda-gpu-arch=sm_86 k.cu 2>/dev/null
[1]
$ wrap -c k.cu -o bad.cubin 2>/dev/null
[1]
$ find . -name 'k-*.s' -o -name 'bad*'

# Device code that the policy would not see.
$ wrap -c -emit-llvm k.cu
ptxpost: cannot wrap link-time optimisation or -emit-llvm: device code is then made from an intermediate form, which the policy never sees; compile without it
[2]
$ wrap -S -emit-llvm k.cu 2>/dev/null
[2]
$ find "$TMPDIR" -name 'ptxpost*'
