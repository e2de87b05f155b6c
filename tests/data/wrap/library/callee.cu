#include "pressure.cuh"

__device__ float callee(const float *in, int steps)
{
    return pressure<8>(in, steps);
}
