# needs: nvcc jq
$ cp "$DATA/wrap/scale.cu" .
$ cat >p.json <<'EOF'
> {"kernels": [{"match": "scale", "when": "sm_80", "maxnreg": 40},
>              {"match": "scale", "when": "sm_90+", "maxnreg": 56},
>              {"match": "scale", "files": "my src/*", "maxntid": 96}]}
> EOF
$ wrap() { ptxpost wrap -p p.json -- "$@"; }
$ . "$DATA/wrap/caps.sh"

# Two architectures in parallel, from an option file, with spaces in every path.
$ mkdir 'my src' 'my out' && cp scale.cu 'my src/a b.cu'
$ echo '-gencode arch=compute_80,code=[sm_80,compute_80] -gencode arch=compute_90,code=[sm_90,compute_90]' >options
$ wrap nvcc -t 2 --options-file options -c 'my src/a b.cu' -o 'my out/a b.o' -MD -MF 'my out/a b.d'
$ caps 'my out/a b.o' && ptxpost list --format json 'my out/a b.o' | jq -c '[.modules[].kernels[].maxntid[0]]'
sm_80 code 40
sm_90 code 56
sm_80 PTX 40
sm_90 PTX 56
[96,96,96,96]
$ tail -n 1 'my out/a b.d' | sed 's|/.*/||'
    p.json

# PTX alone, machine code alone, and kept intermediate files.
$ wrap nvcc -arch=sm_90 -ptx scale.cu -o - | grep max
.maxnreg 56
$ mkdir kept && wrap nvcc -arch=sm_80 -cubin scale.cu --keep --keep-dir kept && caps scale.cubin
sm_80 code 40
$ grep max kept/scale.ptx
.maxnreg 40

# One virtual architecture for two real ones, from PTX that stays as it is. Then ptxas on its own.
$ nvcc -arch=sm_80 -ptx scale.cu && cp scale.ptx original
$ wrap nvcc -gencode 'arch=compute_80,code=[sm_80,sm_90,compute_80]' -fatbin scale.ptx && caps scale.fatbin
sm_80 code 40
sm_90 code 56
sm_80 PTX 40
$ wrap ptxas -arch sm_90 scale.ptx -o bare.cubin && caps bare.cubin && cmp scale.ptx original
sm_90 code 56

# Two sources with one base name, in parallel.
$ sed s/scale/other/ scale.cu >'my src/scale.cu'
$ ptxpost wrap -v -p '{"kernels": [{"match": "*", "maxnreg": 32}, {"match": "*", "files": "my src/*", "maxnreg": 64}]}' -- \
>     nvcc -t 2 -arch=sm_80 -lib scale.cu 'my src/scale.cu' -o both.a 2>&1 | sed -n 's/):[0-9][0-9]*:/):/p' | sort
my src/scale.cu (PTX): other: added .maxnreg 64 (kernels[1])
scale.cu (PTX): scale: added .maxnreg 32 (kernels[0])

# Options from the environment count once.
$ echo '__global__ void k(int *p) { *p = A + B; }' >env.cu
$ NVCC_PREPEND_FLAGS='-DA=40 -arch=sm_80' NVCC_APPEND_FLAGS='-DB=2 -ptx' wrap nvcc env.cu && grep -c ', 42;' env.ptx
1

# An empty policy gives what nvcc gives alone.
$ for options in '' -rdc=true -lineinfo; do
>   nvcc -arch=sm_80 $options -fatbin scale.cu -o alone.fatbin
>   ptxpost wrap -p {} -- nvcc -arch=sm_80 $options -fatbin scale.cu && cmp alone.fatbin scale.fatbin
> done

# Separate compilation; host-only, device-link and link commands pass through.
$ echo 'int main() { return 0; }' >main.cpp
$ wrap nvcc -arch=sm_80 -dc scale.cu && wrap nvcc -arch=sm_80 -c main.cpp
$ wrap nvcc -arch=sm_80 -dlink scale.o -o linked.o && caps linked.o
sm_80 code 40
$ wrap nvcc -arch=sm_80 scale.o main.o -o program && caps program | grep 'sm_80 code'
sm_80 code 40
$ wrap nvcc --version | grep -c release
1

# Errors are the compiler's own.
$ echo '__global__ void k() { nope; }' >bad.cu && wrap nvcc -ptx bad.cu 2>errors
[1]
$ grep -c '"nope" is undefined' errors
1
$ wrap nvcc --no-such-option scale.cu
nvcc fatal   : Unknown option '--no-such-option'
[1]

# Device code that the policy would not see.
$ wrap nvcc -arch=sm_80 -dlto -dc scale.cu
ptxpost: cannot wrap -dlto: device code is then made from an intermediate form, which the policy never sees; compile without it
[2]
$ wrap nvcc -gencode arch=compute_80,code=lto_80 -dc scale.cu 2>/dev/null
[2]
$ wrap nvcc -optix-ir scale.cu
ptxpost: cannot wrap --optix-ir: device code is then made from an intermediate form, which the policy never sees; compile without it
[2]

# A script that takes the hook away, as a cache would.
$ mkdir bin && cat >bin/nvcc <<EOF && chmod +x bin/nvcc
> #!/bin/sh
> [ "\$1" != --dont-use-profile ] || shift 3
> exec "$(command -v nvcc)" "\$@"
> EOF
$ wrap bin/nvcc -arch=sm_80 -cubin scale.cu
ptxpost: 'bin/nvcc' compiled device code, but did not start ptxas through ptxpost, so the policy was not applied; call the compiler directly or through ccache, not through another cache or a script that changes its options
[2]
$ wrap bin/nvcc -arch=sm_80 -fatbin scale.cu 2>/dev/null
[2]
$ test ! -e scale.cubin && test ! -e scale.fatbin

# Under -rdc, a function that the source defines is called through a clone.
$ cat >clone.cu <<'EOF'
> extern "C" __device__ __noinline__ int f(int *p) { return *p * 3; }
> __global__ void k(int *p) { *p = f(p); }
> EOF
$ echo '.func (.param .b32 r) f(.param .b64 p) { ret; }' >f.ptx && echo '{"inject": ["f.ptx"]}' >p.json
$ wrap nvcc -arch=sm_80 -rdc=true -ptx clone.cu 2>&1 | head -n 1
clone.cu (PTX):62:35: error: this clone would go on being called instead of the injected 'f' [inject-clone]

$ ls -A "$TMPDIR"
