#include "pressure.cuh"

template <int N> __global__ void __launch_bounds__(256) filter(const float *in, float *out, int steps)
{
    out[threadIdx.x] = pressure<N>(in, steps);
}

template __global__ void filter<8>(const float *, float *, int);
template __global__ void filter<36>(const float *, float *, int);
template __global__ void filter<68>(const float *, float *, int);
