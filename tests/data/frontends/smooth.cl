typedef float float4 __attribute__((ext_vector_type(4)));

__constant float weights[3] = {0.25f, 0.5f, 0.25f};

__kernel void smooth(__global const float4 *in, __global float4 *out)
{
    __local float4 tile[66];
    int thread = __nvvm_read_ptx_sreg_tid_x();
    tile[thread + 1] = in[thread];
    float4 total = 0;
    for (int i = 0; i < 3; i++)
        total += weights[i] * tile[thread + i];
    out[thread] = total;
}
