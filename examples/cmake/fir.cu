// A FIR filter that keeps its N taps in registers.
template <int N> __global__ void fir(double *out, const double *in, const double *taps, int count)
{
    double tap[N];
#pragma unroll
    for (int j = 0; j < N; j++)
        tap[j] = taps[j];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        double sum = 0;
#pragma unroll
        for (int j = 0; j < N; j++)
            sum += in[i + j] * tap[j];
        out[i] = sum;
    }
}

template __global__ void fir<32>(double *, const double *, const double *, int);
