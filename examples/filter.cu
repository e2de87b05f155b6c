// A filter over N taps, for docs/recipes.md.
namespace dsp {
template <class T, int N> __global__ void filter(T *out, const T *in, const T *taps, int count)
{
    T tap[N];
#pragma unroll
    for (int j = 0; j < N; j++)
        tap[j] = taps[j];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        T sum = 0;
#pragma unroll
        for (int j = 0; j < N; j++)
            sum += in[i + j] * tap[j];
        out[i] = sum;
    }
}

template __global__ void filter<float, 32>(float *, const float *, const float *, int);
template __global__ void filter<double, 32>(double *, const double *, const double *, int);
} // namespace dsp
