// Only declared, so nvcc can neither inline it nor change its signature. ptxpost supplies it.
extern "C" __device__ unsigned reverse_bits(unsigned x);

#if 0
#pragma INJECT_PTX_BEGIN
.func (.param .b32 result) reverse_bits(.param .b32 x)
{
    .reg .b32 bits;
    ld.param.b32 bits, [x];
    brev.b32 bits, bits;
    st.param.b32 [result], bits;
    ret;
}
#pragma INJECT_PTX_END
#endif

extern "C" __global__ void reverse(unsigned *words)
{
    words[threadIdx.x] = reverse_bits(words[threadIdx.x]);
}
