__device__ float callee(const float *in, int steps);

__global__ void caller(const float *in, float *out, int steps)
{
    out[threadIdx.x] = callee(in, steps);
}
