# needs: clang-22 clang-linker-wrapper-22 nvcc jq
$ . "$DATA/wrap/caps.sh"
$ toolkit=$(nvcc --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#. _HERE_=//p')/..
$ wrap() { ptxpost wrap -v -p p.json -- clang-22 -w --cuda-path="$toolkit" "$@" 2>&1 | sed '/is left out/d; s/:[0-9]*: /: /'; }
$ cuda() { wrap -nocudainc -nocudalib -include launch.h --cuda-gpu-arch=sm_80 "$@"; }
$ cat >launch.h <<'EOF'
> struct dim3 { unsigned x, y, z; };
> extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
> EOF
$ cat >p.json <<'EOF'
> {"max_version": "7.8", "kernels": [{"match": "*", "maxnreg": 40}, {"match": "*", "files": "b/*", "maxnreg": 64}]}
> EOF
$ mkdir a b && for f in a b; do echo "extern \"C\" __attribute__((global)) void k$f(float *p) { *p *= 2; }" >$f/k.cu; done

# Two sources with one base name; machine code and embedded PTX.
$ cuda --cuda-include-ptx=all -fPIC -shared a/k.cu b/k.cu -o both.so && caps both.so
a/k.cu (PTX): ka: added .maxnreg 40 (kernels[0])
a/k.cu (PTX): .version 8.8 -> .version 7.8 ("max_version")
b/k.cu (PTX): kb: added .maxnreg 64 (kernels[1])
b/k.cu (PTX): .version 8.8 -> .version 7.8 ("max_version")
sm_80 code 40
sm_80 code 64
sm_80 PTX 40
sm_80 PTX 64

# -S for host and device together: the PTX is dropped, or embedded, or packed for a later link.
$ cuda -S a/k.cu && ls k.s
k.s
$ cuda -S --cuda-include-ptx=all a/k.cu
a/k.cu (PTX): .version 8.8 -> .version 7.8 ("max_version")
a/k.cu (PTX): ka: added .maxnreg 40 (kernels[0])
$ cuda -S -fgpu-rdc a/k.cu && grep -c 'maxnreg 40' k.s
a/k.cu (PTX): .version 8.8 -> .version 7.8 ("max_version")
a/k.cu (PTX): ka: added .maxnreg 40 (kernels[0])
1

# C for NVPTX, compiled and linked.
$ echo '{"kernels": [{"match": "*", "maxnreg": 40}]}' >p.json
$ nvptx() { wrap --target=nvptx64-nvidia-cuda -march=sm_80 "$@"; }
$ echo '__attribute__((nvptx_kernel)) void k(float *p) { *p += 1; }' >k.c
$ nvptx k.c -o linked.cubin && caps linked.cubin
k.c (PTX): k: added .maxnreg 40 (kernels[0])
sm_80 code 40

# Hand-written PTX is never written to.
$ printf '.version 8.0\n.target sm_80\n.address_size 64\n.visible .entry k()\n{ ret; }\n' >hand.s && cp hand.s original
$ nvptx -c hand.s -o hand.o && caps hand.o && cmp hand.s original
hand.s: k: added .maxnreg 40 (kernels[0])
sm_80 code 40
$ cp hand.s macros.S && nvptx -c macros.S -o macros.o && caps macros.o && cmp macros.S original
macros.S (PTX): k: added .maxnreg 40 (kernels[0])
sm_80 code 40

# OpenMP offloading.
$ printf 'void f(int *p) {\n#pragma omp target\n*p = 1; }\n' >omp.c
$ wrap -fopenmp --offload-arch=sm_80 -nogpulib -c omp.c | grep -c 'added .maxnreg 40'
1

$ find "$TMPDIR" -name 'ptxpost*'
