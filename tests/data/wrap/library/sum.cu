// CUB's namespace has the list of architectures in its name, and so has this kernel.
#include <cub/warp/warp_reduce.cuh>

template <class Reduce> __global__ void sum(const float *in, float *out)
{
    __shared__ typename Reduce::TempStorage storage;
    out[threadIdx.x] = Reduce(storage).Sum(in[threadIdx.x]);
}

template __global__ void sum<cub::WarpReduce<float>>(const float *, float *);
