// Kernels whose symbols need what clang added to the C++ mangling: Tn, Tk and Q.
#define KERNEL __attribute__((global)) void

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <class T> concept Real = sizeof(T) >= 4;
template <class... T> struct Tuple {};
template <class T, int N> struct Tile {};
enum class Mode { fast, exact };
__attribute__((device)) int twice(int x) { return 2 * x; }

namespace ns {
template <class T> KERNEL plain(T *) {}
template <class T, typename enable_if<sizeof(T) >= 4, int>::type = 0> KERNEL sfinae(T *) {}
template <auto N> KERNEL any_value(int *) {}
template <Real T> KERNEL constrained(T *) {}
template <class T> requires Real<T> KERNEL required(T *) {}
template <class T> KERNEL trailing(T *) requires Real<T> {}
template <auto N, class... T> KERNEL packed(T...) {}
template <auto N, class F> KERNEL each(F) {}
template <class F> KERNEL each_plain(F) {}
template <int (*F)(int)> KERNEL through(int *) {}
namespace {
template <auto N> KERNEL hidden(int (*)(float)) {}
}
}

using Deep = Tuple<Tile<float, 1>, Tuple<Tile<float, 2>, Tile<int, 3>>>;

void use(const void **k)
{
    auto first = [](int) {};
    auto second = [](int) {};
    *k++ = (void *)ns::plain<float>;
    *k++ = (void *)ns::sfinae<float>;
    *k++ = (void *)ns::any_value<4u>;
    *k++ = (void *)ns::any_value<Mode::exact>;
    *k++ = (void *)ns::constrained<Deep *>;
    *k++ = (void *)ns::required<double>;
    *k++ = (void *)ns::trailing<double>;
    *k++ = (void *)ns::packed<1, Deep, Tuple<Deep, Deep>, Tuple<Deep *, const Deep *>>;
    *k++ = (void *)ns::each<2, decltype(first)>;
    *k++ = (void *)ns::each<2, decltype(second)>;
    *k++ = (void *)ns::each_plain<decltype(second)>;
    *k++ = (void *)ns::through<twice>;
    *k++ = (void *)ns::hidden<true>;
}
