// The sizes of a kernel's parameters, by which the compiler checks the spec's arguments.
template <class Kernel>
struct TextuneSizes;
template <>
struct TextuneSizes<void()> {
  enum { count = 0 };
  __host__ __device__ static constexpr int bytes(int) { return 0; }
};
template <class First, class... Rest>
struct TextuneSizes<void(First, Rest...)> {
  enum { count = 1 + sizeof...(Rest) };
  __host__ __device__ static constexpr int bytes(int position) {
    return position == 0 ? (int)sizeof(First) : TextuneSizes<void(Rest...)>::bytes(position - 1);
  }
};
