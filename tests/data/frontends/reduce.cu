// Needs no CUDA headers.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))

extern "C" __device__ int vprintf(const char *, void *);

namespace dsp {
struct Range {
    int from, to;
};

template <class T> __device__ __attribute__((noinline)) T sum(const T *values, Range range)
{
    T total = 0;
    for (int i = range.from; i < range.to; i++)
        total += values[i];
    return total;
}

template <class T, int N> __global__ void reduce(const T *in, T *out)
{
    static __shared__ T partial[N];
    int thread = __nvvm_read_ptx_sreg_tid_x();
    partial[thread] = sum(in, Range{thread * N, thread * N + N});
    __syncthreads();
    if (thread == 0 && (*out = sum(partial, Range{0, N})) < 0)
        vprintf("negative\n", nullptr);
}

template __global__ void reduce<float, 64>(const float *, float *);
} // namespace dsp
