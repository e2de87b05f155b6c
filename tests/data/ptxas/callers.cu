// A cap on `caller` makes only its callee spill; one on `inlined` makes the kernel itself spill.
// callers.ptx: nvcc 13.0 -arch=sm_80 -ptx, lowered to PTX 8.0.
// RELEASE.txt: ptxas -v -arch sm_80 after ptxpost apply --kernel caller --kernel inlined --maxnreg 32;
// RELEASE-c.txt: the same with -c.
__device__ __forceinline__ void mix(const float *in, float *out, int n)
{
    float sums[36];
#pragma unroll
    for (int j = 0; j < 36; j++)
        sums[j] = in[j * 1024 + threadIdx.x];
#pragma unroll 1
    for (int i = 0; i < n; i++) {
#pragma unroll
        for (int j = 0; j < 36; j++)
            sums[j] = sums[j] * in[i] + sums[(j + 7) % 36];
    }
#pragma unroll
    for (int j = 0; j < 36; j++)
        out[j * 1024 + threadIdx.x] = sums[j];
}

extern "C" {
__device__ __noinline__ void callee(const float *in, float *out, int n) { mix(in, out, n); }
__global__ void caller(const float *in, float *out, int n) { callee(in, out, n); }
__global__ void inlined(const float *in, float *out, int n) { mix(in, out, n); }
__global__ void staged(float *p)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = tile[255 - threadIdx.x];
}
}
