# needs: nvcc ptxas nvlink jq
# The worst kernel of a library is tuned, the library is built with the policy, and it has the caps.
$ cat >acc.cu <<'EOF'
> template <int N> __global__ void __maxnreg__(32) acc(float *p, int n)
> {
>     float v[N];
> #pragma unroll
>     for (int i = 0; i < N; i++) v[i] = p[i * 32 + threadIdx.x];
>     for (int j = 0; j < n; j++)
> #pragma unroll
>         for (int i = 0; i < N; i++) v[i] = v[i] * v[(i + 1) % N] + p[j];
> #pragma unroll
>     for (int i = 0; i < N; i++) p[i * 32 + threadIdx.x] = v[i];
> }
> template __global__ void acc<4>(float *, int);
> template __global__ void acc<48>(float *, int);
> EOF
$ build() { "$@" nvcc -c acc.cu -gencode 'arch=compute_80,code=[compute_80,sm_80,sm_86]' -gencode arch=compute_75,code=sm_75 && rm -f lib.a && ar rc lib.a acc.o; }
$ spills() { ptxpost report lib.a --format json | jq -r '.modules[] | select(.kind == "machine") | "\(.arch) \([.kernels[].spill_stores] | add > 0)"' | sort; }
$ build; spills
sm_75 true
sm_80 true
sm_86 true
$ ptxpost tune lib.a --top 1 --update p.json 2>&1 | grep -e ' on sm_' -e '^ptxpost'
ptxpost: some code in 'lib.a' is not tuned for sm_75, since it has no PTX; add -gencode arch=compute_75,code=compute_75
acc<48> in lib.a(acc.o)[1 sm_80] on sm_80
acc<48> in lib.a(acc.o)[1 sm_80] on sm_86
$ jq -r '.kernels[] | "\(.match) \(.when)"' p.json
acc<48> sm_80
acc<48> sm_86
$ build ptxpost wrap -p p.json --; spills
sm_75 true
sm_80 false
sm_86 false

# Its PTX now has the caps, and tuning it again keeps the rules that put them there.
$ ptxpost tune lib.a --kernel 'acc<48>' --update p.json >/dev/null 2>&1; jq -r '.kernels[] | "\(.match) \(.when)"' p.json
acc<48> sm_80
acc<48> sm_86
$ ptxpost tune lib.a --arch sm_75
ptxpost: some code in 'lib.a' is not tuned for sm_75, since it has no PTX; add -gencode arch=compute_75,code=compute_75
ptxpost: there is no PTX to tune in 'lib.a'
[2]

# With -rdc, a kernel is linked with the functions that it calls, in whichever file of the library.
$ { echo '__device__ float far(float); __device__ __noinline__ float near(float x) { return x * x; }'
>   echo '__global__ void caller(float *p) { *p = far(*p); }'; sed 's/= v\[i\];/= v[i];\n    *p = near(far(*p));/' acc.cu; } >rdc.cu
$ echo '__device__ float far(float x) { return x + 1; }' >far.cu
$ rdc() { "$@" nvcc -arch=sm_80 -dc rdc.cu far.cu && nvcc -arch=sm_80 -dlink rdc.o far.o -o link.o && rm -f lib.a && ar rc lib.a rdc.o far.o link.o; }
$ rdc; spills
sm_80 true
$ ptxpost tune lib.a --top 3 -o rdc.json | sed -n 's/ in lib.a.*\]//p'; jq -r '.kernels[] | "\(.match) \(.when)"' rdc.json
acc<48> on sm_80
acc<4> on sm_80
caller on sm_80
acc<48> sm_80
$ ptxpost tune rdc.o --kernel caller | head -n 1
caller in rdc.o[2 sm_80] on sm_80: not tuned; it needs 'far' from another file; tune a library that has both
$ rdc ptxpost wrap -p rdc.json --; spills
sm_80 false
$ ptxpost check -p rdc.json lib.a 2>/dev/null
