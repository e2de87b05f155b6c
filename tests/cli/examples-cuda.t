# needs: nvcc=13.0 cmake ninja make jq
$ cp -R "$ROOT/examples/cmake" 'my project' && cp -R "$ROOT/examples/inject" .
$ . "$DATA/wrap/caps.sh"
$ . "$DATA/wrap/edit.sh"

# CMake and Ninja.
$ cd 'my project' && cmake -G Ninja -B build >log 2>&1 || cat log
$ build() { ninja -C build >log 2>&1 || cat log; grep -o -E 'Building CUDA object|no work to do' log | uniq; }
$ build && caps build/CMakeFiles/dsp.dir/saxpy.cu.o
Building CUDA object
sm_80 code 40
sm_90 code 56
sm_80 PTX 40
sm_90 PTX 56
$ build
no work to do
$ edit s/56/64/ policy.json build/libdsp.a && build && caps build/CMakeFiles/dsp.dir/saxpy.cu.o
Building CUDA object
sm_80 code 40
sm_90 code 64
sm_80 PTX 40
sm_90 PTX 64
$ edit '' saxpy.h build/libdsp.a && build
Building CUDA object
$ build
no work to do

# From a report through tuning to a gate on the library.
$ ptxpost report --top 10 --threads 256 build/libdsp.a
build/libdsp.a on sm_80, sm_90
              sm_80 ------------------  sm_90 ------------------
kernel        regs  spill  stack   occ  regs  spill  stack   occ  file
fir<32>         94      0      0   25%    80      0      0   38%  fir.cu.o
saxpy_kernel    10      0      0  100%    10      0      0  100%  saxpy.cu.o
passed: 0 of 2 kernels spill
$ ptxpost tune --top 10 --threads 256 build/libdsp.a --update policy.json >chart 2>&1 && jq -c '.kernels[] | del(.comment)' policy.json
{"match":"saxpy_kernel","when":"sm_80","maxnreg":40}
{"match":"saxpy_kernel","when":"sm_90+","maxnreg":64}
{"match":"fir<32>","when":"sm_80","maxnreg":80}
$ edit '' policy.json build/libdsp.a && build && ptxpost check -p policy.json build/libdsp.a
Building CUDA object
ptxpost: checked 8 kernels in 4 PTX modules and 4 cubins of 1 file: 0 errors, 0 warnings
$ ptxpost report --threads 256 --save-baseline kernels.json build/libdsp.a | tail -n 1
passed: 0 of 2 kernels spill
$ edit 's/j < N/j < N + 8/; s/tap.N./tap[N + 8]/' fir.cu build/libdsp.a && build
Building CUDA object
$ ptxpost report --threads 256 --baseline kernels.json build/libdsp.a >table 2>errors
[1]
$ grep -o 'error: .*' errors
error: kernel 'fir<32>': spill stores on sm_80 rose from 0 to 48 bytes [regression]
error: kernel 'fir<32>': stack on sm_80 rose from 0 to 48 bytes [regression]
error: kernel 'fir<32>': occupancy on sm_90 fell from 0.375 to 0.25 with 256 threads [regression]

# A plain Makefile, and a function that only the injected block defines.
$ cd ../inject && make && caps reverse.o
ptxpost wrap -p policy.json -- nvcc -arch=sm_80 -MMD -MP -c -o reverse.o reverse.cu
sm_80 code 32
sm_80 PTX 32
$ ptxpost check -p policy.json reverse.o
ptxpost: "inject" was not checked: a binary does not show it
ptxpost: checked 2 kernels in 1 PTX module and 1 cubin of 1 file: 0 errors, 0 warnings
$ make -q
$ edit s/32/48/ policy.json reverse.o && make -s && caps reverse.o
sm_80 code 48
sm_80 PTX 48
$ make -q
$ nvcc -arch=sm_80 -cubin reverse.cu
ptxas fatal   : Unresolved extern function 'reverse_bits'
[255]
