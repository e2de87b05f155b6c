# needs: nvcc cmake ninja make jq
$ cp -R "$ROOT/examples/cmake" 'my project' && cp -R "$ROOT/examples/inject" .
$ . "$DATA/wrap/caps.sh"

# Waits until the clock has moved on, for file systems that keep only whole seconds.
$ edit() { sed "$1" "$2" >edited && cat edited >"$2" && until [ -n "$(find "$2" -newer "$3")" ]; do touch "$2"; done; }

# CMake and Ninja.
$ cd 'my project' && cmake -G Ninja -B build >log 2>&1 || cat log
$ build() { ninja -C build >log 2>&1 || cat log; grep -o -E 'Building CUDA object|no work to do' log; }
$ build && caps build/libsaxpy.a
Building CUDA object
sm_80 code 40
sm_90 code 56
sm_80 PTX 40
sm_90 PTX 56
$ build
no work to do
$ edit s/56/64/ policy.json build/libsaxpy.a && build && caps build/libsaxpy.a
Building CUDA object
sm_80 code 40
sm_90 code 64
sm_80 PTX 40
sm_90 PTX 64
$ edit '' saxpy.h build/libsaxpy.a && build
Building CUDA object
$ build
no work to do

# A plain Makefile, and a function that only the injected block defines.
$ cd ../inject && make && caps reverse.o
ptxpost wrap -p policy.json -- nvcc -arch=sm_80 -MMD -MP -c -o reverse.o reverse.cu
sm_80 code 32
sm_80 PTX 32
$ make -q
$ edit s/32/48/ policy.json reverse.o && make -s && caps reverse.o
sm_80 code 48
sm_80 PTX 48
$ make -q
$ nvcc -arch=sm_80 -cubin reverse.cu
ptxas fatal   : Unresolved extern function 'reverse_bits'
[255]
