# needs: nvcc ptxas cuobjdump clang-22
# What the real compilers build.
$ . "$ROOT/tests/cli/prelude.sh"
$ images() { ptxpost list --format json "$@" | jq -c '.modules[] | [.member, .kind, .arch, .kernels[].name]'; }
$ echo 'extern "C" __global__ void __launch_bounds__(128, 4) k(float *p) { p[0] *= 2; }' >k.cu
$ nvcc -arch=compute_80 -ptx k.cu

# The suffix of a bare cubin's architecture, and both kinds of compression.
$ for arch in sm_80 sm_90a sm_100f; do ptxas -arch=$arch k.ptx -o $arch.cubin; images $arch.cubin; done
[null,"machine","sm_80","k"]
[null,"machine","sm_90a","k"]
[null,"machine","sm_100f","k"]
$ for mode in speed size; do nvcc -arch=sm_80 --compress-mode=$mode -Xfatbin -compress-all -fatbin k.ptx -o $mode; images $mode; done
[null,"machine","sm_80","k"]
[null,"ptx","sm_80","k"]
[null,"machine","sm_80","k"]
[null,"ptx","sm_80","k"]

# A cubin keeps the bound, and the cap that came of it.
$ rule '"maxntid": 128, "minnctapersm": 4'; brief check -p p.json sm_80.cubin
$ rule '"minnctapersm": 8'; brief check -p p.json sm_80.cubin
sm_80.cubin: error: kernel 'k': it was built with a cap of 128 registers, but the policy's .minnctapersm 8 gives 64 (from kernels[0]) [policy-drift]
[1]
$ rule '"maxnreg": 200'; brief check -p p.json sm_80.cubin
$ rule '"maxnreg": 100'; brief check -p p.json sm_80.cubin
sm_80.cubin: error: kernel 'k': it was built with a cap of 128 registers, but the policy's .maxnreg 100 gives 100 (from kernels[0]) [policy-drift]
[1]
$ rule '"maxntid": null'; brief check -p p.json sm_80.cubin
sm_80.cubin: error: kernel 'k': it was built with .maxntid 128, but the policy wants none (from kernels[0]) [policy-drift]
[1]

# A device link supersedes its inputs: in a stripped library, and in an archive that holds its result.
$ nvcc -gencode arch=compute_86,code=sm_86 -Xcompiler -fPIC -dc k.cu; nvcc -arch=sm_86 -Xcompiler -fPIC -dlink k.o -o link.o
$ cc -shared -s k.o link.o -o libk.so; ar rc linked.a k.o link.o; ar rcT unlinked.a k.o
$ images libk.so linked.a unlinked.a
[null,"machine","sm_86","k"]
["link.o","machine","sm_86","k"]
["k.o","machine","sm_86","k"]
$ ptxpost list linked.a unlinked.a | grep found
linked.a: found 1 kernel, 1 cubin
unlinked.a: found 1 kernel, 1 cubin; not device-linked

# Before the link, a kernel whose callees are in its own object has the figures that nvlink will give.
$ extract() { "$BUILD/tests/agreement/extract" "$1" | grep ^kernel | sort; }
$ nvcc -DSMALL=8 -DLARGE=40 -arch=sm_90 -maxrregcount 32 -rdc=true -cubin "$ROOT/tests/agreement/spills.cu" -o unlinked.cubin
$ nvlink -suppress-stack-size-warning -arch=sm_90 unlinked.cubin -o linked.cubin
$ extract linked.cubin >linked.txt; extract unlinked.cubin | diff - linked.txt; wc -l <linked.txt
24

# ptxas can judge embedded PTX. That of an -rdc object may call what it does not define.
$ echo '__device__ void f(); __global__ void g() { f(); }' >g.cu; nvcc -arch=sm_86 -dc g.cu
$ ptxpost check --strict --verify --arch sm_86,sm_120 g.o
ptxpost: checked 2 kernels in 1 PTX module and 1 cubin of 1 file: 0 errors, 0 warnings

# Clang's objects, with a fatbin and with offload binaries.
$ cat >c.cu <<'EOF'
> struct dim3 { unsigned x, y, z; };
> extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
> extern "C" __attribute__((global)) void k(float *p) { p[0] *= 2; }
> EOF
$ clang() { clang-22 -w -nocudainc -nocudalib --offload-arch=sm_80 --offload-arch=sm_90a -c c.cu "$@"; }
$ clang; images c.o
[null,"machine","sm_80","k"]
[null,"machine","sm_90a","k"]
$ clang --offload-new-driver -fgpu-rdc; images c.o
[null,"machine","sm_80","k"]
[null,"machine","sm_90a","k"]
$ clang --offload-new-driver -fgpu-rdc -foffload-lto; brief check c.o
ptxpost: 'c.o[1 sm_80]' is LTO IR, which becomes PTX or machine code only when it is device-linked; give the linked file
[2]

# The readers agree with cuobjdump, and the figures with ptxas -v.
$ nvcc -DSMALL=8 -DLARGE=40 -gencode arch=compute_90,code=sm_90 -arch=sm_80 -maxrregcount 32 -c "$ROOT/tests/agreement/spills.cu"
$ sh "$ROOT/tests/agreement/cuobjdump.sh" "$BUILD/tests/agreement/extract" spills.o libk.so
file                                      cubins  kernels  unknown     PTX  differ
spills.o                                       2       48        4       1       0
libk.so                                        1        1        0       0       0
$ ARCHS='80 120' sh "$ROOT/tests/agreement/spills.sh" "$BUILD/tests/agreement/extract" ptxas
ptxas     kernels  spilling  differ
13.0          100        60       0

# A source gets the same report as an object and as PTX.
$ for kind in c ptx; do nvcc -DSMALL=8 -DLARGE=40 -arch=sm_86 -$kind "$ROOT/tests/agreement/spills.cu" -o s.$kind; done
$ report() { ptxpost report --format json "$1" 2>/dev/null | jq -c '.modules[].kernels[] | del(.line)'; }
$ report s.c >object.json; report s.ptx | diff object.json -; wc -l <object.json
24
