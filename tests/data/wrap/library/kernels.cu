#include "pressure.cuh"

#include <cub/util_namespace.cuh>

// CUB's namespace has the build's list of architectures in its name. Its algorithms take seconds to
// compile, so this kernel stands in for theirs.
CUB_NAMESPACE_BEGIN
template <int N> __global__ void __launch_bounds__(256) fold(const float *in, float *out, int steps)
{
    out[threadIdx.x] = pressure<N>(in, steps);
}

template __global__ void fold<8>(const float *, float *, int);
CUB_NAMESPACE_END

template <int N> __global__ void __launch_bounds__(256) filter(const float *in, float *out, int steps)
{
    out[threadIdx.x] = pressure<N>(in, steps);
}

template __global__ void filter<8>(const float *, float *, int);
template __global__ void filter<68>(const float *, float *, int);

#ifdef __CUDACC_RDC__
__device__ float callee(const float *in, int steps);

__global__ void caller(const float *in, float *out, int steps)
{
    out[threadIdx.x] = callee(in, steps);
}
#endif
