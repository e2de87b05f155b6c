// Keeps N values live in a loop, and so needs more than N registers.
template <int N> __device__ float pressure(const float *in, int steps)
{
    float state[N];
#pragma unroll
    for (int i = 0; i < N; i++)
        state[i] = in[threadIdx.x + i * 256];
    for (int step = 0; step < steps; step++) {
        float x = in[step];
#pragma unroll
        for (int i = 0; i < N; i++)
            state[i] = state[i] * x + state[(i + 1) % N];
    }
    float total = 0;
#pragma unroll
    for (int i = 0; i < N; i++)
        total += state[i];
    return total;
}
