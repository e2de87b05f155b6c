// Small kernels that spill under a low register cap, in each way that a cubin records differently.
#define FOR(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)

// N values of T stay live through a loop.
template <class T, int N> __device__ __forceinline__ T churn(const T *in, int n)
{
    T s[N], sum = 0;
    FOR(i, N) s[i] = in[threadIdx.x + i * 256];
#pragma unroll 1
    for (int t = 0; t < n; t++)
        FOR(i, N) s[i] = s[i] * in[t] + s[(i + 1) % N];
    FOR(i, N) sum += s[i];
    return sum;
}

template <class T, int N> __device__ __noinline__ T callee(const T *in, int n)
{
    return churn<T, N>(in, n);
}

template <int N> __device__ __noinline__ float chain(const float *in, int n)
{
    float table[N];
    FOR(i, N) table[i] = in[i];
    return callee<float, N>(in, n) + table[n % N];
}

template <int N> __device__ __noinline__ float recursive(const float *in, int n)
{
    return n < 2 ? churn<float, N>(in, n) : recursive<N>(in, n - 1) * recursive<N>(in + 1, n - 2) + n;
}

template <class T, int N> __global__ void plain(T *p, int n) { *p = churn<T, N>(p, n); }
template <class T, int N> __global__ void calls(T *p, int n) { *p = callee<T, N>(p, n); }
template <int N> __global__ void divides(double *p, int n) { *p = churn<double, N>(p, n) / p[9]; }
template <int N> __global__ void chained(float *p, int n) { *p = chain<N>(p, n); }
template <int N> __global__ void recurses(float *p, int n) { *p = recursive<N>(p, n); }

template <int N> __global__ void local_array(float *p, int n)
{
    float table[N];
    FOR(i, N) table[i] = p[i];
    *p = churn<float, N>(p, n) + table[n % N];
}

template <int N> __global__ void shares(float *p, int n)
{
    __shared__ float tile[N * 33];
    tile[threadIdx.x] = churn<float, N>(p, n);
    __syncthreads();
    *p = tile[n];
}

template <int N> __global__ void vectors(float4 *p, int n)
{
    float4 s[N];
    FOR(i, N) s[i] = p[threadIdx.x + i * 256];
    __syncthreads();
    FOR(i, N) p[n + i * 256] = s[N - 1 - i];
}

#ifdef POINTERS
template <int N> __global__ void indirect(float *p, int n)
{
    float (*const table[])(const float *, int) = {callee<float, N>, chain<N>};
    *p = table[n & 1](p, n);
}
#define INDIRECT(N) (void *)indirect<N>,
#else
#define INDIRECT(N)
#endif

#define KERNELS(N)                                                                               \
    (void *)plain<float, N>, (void *)plain<double, N / 2>, (void *)plain<short, N>,              \
        (void *)plain<long long, N / 2>, (void *)calls<float, N>, (void *)calls<double, N / 2>,  \
        (void *)divides<N / 2>, (void *)chained<N>, (void *)recurses<N>, (void *)local_array<N>, \
        (void *)shares<N>, (void *)vectors<N / 4>, INDIRECT(N)

void *instances[] = {KERNELS(SMALL) KERNELS(LARGE)};
