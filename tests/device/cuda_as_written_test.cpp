#include "backends/cuda/as_written.hpp"
#include "device/backend_fixture.hpp"

// Users' CUDA files, on the stand-in or on a GPU. Other back ends skip these tests.
namespace textune {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class BackEndCuda : public BackEnd {
 protected:
  static void SetUpTestSuite() {
    const char* id = std::getenv("TEXTUNE_TEST_DEVICE");
    device = open_device(id == nullptr ? "" : id);
  }

  void SetUp() override {
    if (device->info().backend != "cuda") GTEST_SKIP() << "the device is not CUDA's";
  }

  static void build(const std::string& source, std::vector<std::string> options = {}) {
    options.emplace_back(cuda::as_written_option);
    program = device->build(source, options);
  }

  /// Launches one block, whose first argument is the buffer that is returned.
  template <class T = int>
  static std::vector<T> run(const std::string& entry, std::size_t count, int threads = 1,
                            std::vector<Argument> arguments = {}, std::int64_t shared_bytes = 0) {
    const auto out = buffer_of(std::vector<T>(count));
    arguments.insert(arguments.begin(), out.get());
    Launch launch = in_one_block(entry, threads, std::move(arguments));
    launch.shared_bytes = shared_bytes;
    device->launch(launch);
    return download<T>(*out, count);
  }

  static void expect_names_resolve(const std::string& host_code) {
    build(host_code + R"(
      static __constant__ int scale;
      namespace outer { namespace inner { static __constant__ struct { int a, b; } pair; } }
      namespace left { __constant__ int twin; }
      namespace right { __constant__ int twin; }
      __global__ void blur(int* out) { *out = 1; }
      namespace filters { __global__ void blur(int* out) { *out = 2; } }
      static __global__ void __launch_bounds__(64) hidden(int* out) { *out = 3; }
      namespace { __global__ void nameless(int* out) { *out = 4; } }
      namespace c { extern "C" __global__ void plain(int* out) { *out = 5; } }
      __global__ void overloaded(int*) {}
      __global__ void overloaded(float*) {}
      __global__ void sum(int* out) {
        *out = scale * outer::inner::pair.b + left::twin - right::twin;
      }
      template <class T, int N = 7> __global__ void sized(int* out) { *out = 100 * sizeof(T) + N; }
      template __global__ void sized<char, 4>(int*);
      typedef short Texel;
      #define RADIUS 4u
    )" + cuda::instance_marker("sized<Texel, RADIUS>") +
              cuda::instance_marker("sized<double>"),
          {"-std=c++14"});
    const std::map<std::string, int> answers{{"blur", 1},
                                             {"filters::blur", 2},
                                             {"hidden", 3},
                                             {"nameless", 4},
                                             {"c::plain", 5},
                                             {"sized<Texel, RADIUS>", 204},
                                             {"sized<double>", 807},
                                             {"sized<char,4>", 104}};
    for (const auto& [entry, answer] : answers) EXPECT_EQ(run(entry, 1)[0], answer) << entry;

    const auto numbers = buffer_of(std::vector{3, 20});
    const auto constant = [&](const char* name, int bytes) {
      return ConstantArgument{name, numbers.get(), bytes};
    };
    EXPECT_THAT(
        run("sum", 1, 1, {constant("scale", 4), constant("pair", 8), constant("left::twin", 4)}),
        ElementsAre(63));
    const auto refused = [](const char* words) {
      return ThrowsMessage<DeviceError>(HasSubstr(words));
    };
    EXPECT_THAT([&] { run("sum", 1, 1, {constant("twin", 4)}); },
                refused("left::twin and right::twin"));
    EXPECT_THAT([&] { run("sum", 1, 1, {constant("absent", 4)}); },
                refused("no variable named absent"));
    EXPECT_THAT([] { run("lur", 1); }, refused("no kernel named lur"));
    EXPECT_THAT([] { run("sized<int, 1>", 1); }, refused("no kernel named sized<int, 1>"));
    EXPECT_THAT([] { run("overloaded", 1); }, refused("more than one kernel"));
  }
};

TEST_F(BackEndCuda, FindsKernelsAndConstantsByTheirCppNames) { expect_names_resolve(""); }

TEST_F(BackEndCuda, LeavesAFilesHostCodeUnrun) {
  try {
    expect_names_resolve(R"(
      #include <stdlib.h>
      int in_another_file();
      static int stops = (abort(), in_another_file());
      __global__ void blur(int* out);
      void host() { dim3 blockDim(in_another_file()); blur<<<1, blockDim>>>(0); }
    )");
  } catch (const CompileError& error) {
    ASSERT_THAT(error.what(), HasSubstr("looked for nvcc"));
    GTEST_SKIP() << "there is no nvcc";
  }
}

TEST_F(BackEndCuda, NvrtcRefusesHostCodeAtItsLine) {
  for (const std::string host :
       {"int twice(int x) { return 2 * x; }", "cudaTextureObject_t all;"}) {
    const std::string source =
        "typedef struct __align__(8) { int a; } A;\n#line 5 \"mine.cu\"\n" + host;
    EXPECT_THAT([&] { device->build(source, {}); },
                ThrowsMessage<CompileError>(testing::ContainsRegex("mine.cu.5.*JIT mode")));
  }
}

TEST_F(BackEndCuda, GivesDynamicSharedMemoryPastTheDefaultLimit) {
  build(R"(
    extern __shared__ int cells[];
    __global__ void reverse(int* out, int last) {
      extern __shared__ __align__(16) unsigned char bytes[];
      cells[last - threadIdx.x] = threadIdx.x + 1;
      __syncthreads();
      out[threadIdx.x] = ((int*)bytes)[last - 2 + threadIdx.x];
    })");
  const auto reverse = [](int cells) {
    return run("reverse", 3, 3, {by_value(cells - 1)}, std::int64_t{4} * cells);
  };
  EXPECT_THAT(reverse(3), ElementsAre(3, 2, 1));
  if (device->info().architecture != "sm_61") {
    EXPECT_THAT(reverse(15000), ElementsAre(3, 2, 1));
  }
  EXPECT_THAT([&] { reverse(1 << 20); }, ThrowsMessage<DeviceError>(HasSubstr("4194304 bytes")));
}

TEST_F(BackEndCuda, LanesExchangeValuesWhileOthersHaveLeft) {
  build(R"(
    #include <cooperative_groups.h>
    namespace cg = cooperative_groups;
    __global__ void exchange(int* out) {
      const int id = threadIdx.x;
      if (id < 32) return;
      int sum = id;
      for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
      const int votes = __ballot_sync(~0u, id % 16 == 1);
      const int partner = cg::tiled_partition<8>(cg::this_thread_block()).shfl(id, 3);
      const int odd = __syncthreads_count(id % 2);
      if (id == 32) out[0] = sum, out[1] = votes, out[2] = odd;
      if (id == 50) out[3] = partner;
      if (id >= 60) {
        const int below = __shfl_up_sync(0xf0000000, id, 1, 4);
        if (id < 62) out[id - 56] = below;
      }
    })");
  // The numbers 32 to 63 add up to 16 * 95.
  EXPECT_THAT(run("exchange", 6, 64), ElementsAre(1520, 0x20002, 16, 51, 60, 60));
}

TEST_F(BackEndCuda, IntrinsicsGiveTheirDocumentedValues) {
  build(R"(
    #include <cuda.h>
    #include <cuda_fp16.h>
    #include <cmath>
    #include <cstdint>
    #include <float.h>
    __global__ void integers(uint32_t* out, uint32_t one) {
      const uint32_t results[] = {
          __umul24(0x1000002 * one, 3), (uint32_t)__mul24(0xffffff * one, 5), __usad(3 * one, 10, 1),
          __vsadu4(0x01ff0310 * one, 0x02000120), __byte_perm(0x33221100 * one, 0x77665544, 0x0572),
          __brev(one), (uint32_t)__ffs(8 * one), __vaddus4(0x01f0 * one, 0x0120),
          __half_as_ushort(__float2half(1.5f * one)), (uint32_t)lrintf(2.5f * one)};
      for (int i = 0; i < 10; ++i) out[i] = results[i];
    }
    __global__ void floats(float* out, float one) {
      sincospif(0.5f * one, out, out + 1);
      out[2] = norm3df(2 * one, 3, 6);
      out[3] = __saturatef(FLT_MAX * one);
      out[4] = __fadd_ru(one, 1e-10f) - 1;
      out[5] = std::sqrt(16 * one);
    })");
  EXPECT_THAT(run<unsigned>("integers", 10, 1, {by_value(1)}),
              ElementsAre(6, -5U, 8, 1 + 255 + 2 + 16, 0x00557722, 1U << 31, 4, 0x02ff, 0x3e00, 2));
  EXPECT_THAT(run<float>("floats", 6, 1, {by_value(1.0F)}),
              ElementsAre(1, 0, testing::FloatEq(7), 1, 0x1p-23F, 4));
}

}  // namespace
}  // namespace textune
