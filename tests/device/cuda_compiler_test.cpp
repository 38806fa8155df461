#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "backends/cuda/as_written.hpp"
#include "backends/cuda/backend.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/nvcc.hpp"
#include "backends/cuda/nvrtc_headers.hpp"
#include "backends/cuda/symbols.hpp"

// These tests use NVIDIA's own compilers, and need no GPU.
namespace textune::cuda {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* host_function = "#line 7 \"mine.cu\"\nint on_the_host() { return 1; }\n";

class CudaCompiler : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "textune-XXXXXX";
    folder = mkdtemp(name.data());
    set("TEXTUNE_CACHE_DIR", folder / "cache");
  }

  void TearDown() override {
    for (const auto& [name, value] : before_)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    std::filesystem::remove_all(folder);
  }

  void set(const std::string& name, const std::string& value) {
    const char* old = std::getenv(name.c_str());
    before_.try_emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
    setenv(name.c_str(), value.c_str(), 1);
  }

  static const Nvrtc& nvrtc() {
    return *find_nvrtc([](const Nvrtc&) { return true; });
  }
  static bool has_nvcc() {
    return find_nvcc(nvrtc().path, [](const Nvcc&) { return true; }) != nullptr;
  }

  static std::string listing(const std::string& source, const std::string& entry,
                             std::vector<std::string> options = {}) {
    options.emplace_back(as_written_option);
    return backend.offline->compile(source + instance_marker(entry), options, "sm_90", entry);
  }

  static std::string error_of(const std::string& source, const std::string& entry = "k") {
    try {
      listing(source, entry);
    } catch (const CompileError& error) {
      return error.what();
    }
    return "no error";
  }

  static void expect_real_names(const std::string& host_code) {
    const std::string source = host_code + R"(
      namespace a { namespace b { static __constant__ int table[4]; } }
      namespace { __constant__ int nameless; }
      __device__ __noinline__ int used(int i) { return a::b::table[i] + nameless; }
      __device__ __noinline__ int unused(int i) { return i * i; }
      namespace { __global__ void other(int* out) { *out = unused(*out); } }
      namespace f {
      template <class T, int N = 3> static __global__ void blur(T* out) { *out = used(*out) + N; }
      }
      typedef int Texel;
    )" + instance_marker("f::blur<Texel>");
    EXPECT_THAT(listing(source, "f::blur<Texel, 4u>", {"-std=c++14"}),
                AllOf(HasSubstr(".entry _ZN1f4blurIiLi4EEEvPT_("), HasSubstr("ld.const"),
                      Not(HasSubstr("Li3E")), Not(HasSubstr("other")), Not(HasSubstr("unused"))));
    const std::string cubin =
        Compiler::for_gpu(90, 13000).compile(source, {std::string(as_written_option)}).image;
    const auto symbol_of = [&](const std::string& name) {
      return find_symbol(cubin, name, "symbol", [&](const std::string& symbol) {
        return cubin.find('\0' + symbol + '\0') != std::string::npos;
      });
    };
    EXPECT_EQ(symbol_of("f::blur<Texel>"), "_ZN1f4blurIiLi3EEEvPT_");
    EXPECT_THAT(symbol_of("other"), testing::EndsWith("5otherEPi"));
    EXPECT_THAT(symbol_of("a::b::table"), testing::EndsWith("1a1b5tableE"));
    EXPECT_THAT(symbol_of("nameless"), testing::EndsWith("8namelessE"));
  }

  std::filesystem::path folder;

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(CudaCompiler, ReadsTheNamesThatNvrtcMakes) { expect_real_names(""); }

TEST_F(CudaCompiler, ReadsTheNamesThatNvccMakes) {
  if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  expect_real_names(host_function);
}

TEST_F(CudaCompiler, AMissingKernelIsACompileError) {
  EXPECT_THAT(error_of("__global__ void blur() {}", "blurr"), HasSubstr("no kernel named blurr"));
}

TEST_F(CudaCompiler, DeviceCodeWithTheUsualHeadersNeedsNoNvccOrToolkit) {
  set("TEXTUNE_NVCC", folder / "absent");
  std::string source;
  for (const char* name : {"cuda.h", "cuda_runtime.h", "device_launch_parameters.h", "stdint.h",
                           "cstdint", "math.h", "cmath", "float.h", "limits.h", "stdio.h",
                           "assert.h", "cuda_fp16.h", "cooperative_groups.h"})
    source += std::string("#include <") + name + ">\n";
  source += R"(
    __global__ void k(CUtexObject in, CUsurfObject out, __half* halves, std::uint8_t n, int64_t m) {
      assert(n < UCHAR_MAX && m < INT_MAX);
      auto block = cooperative_groups::this_thread_block();
      float x = std::fmin(tex2D<float>(in, n, M_PI), FLT_MAX);
      x += cooperative_groups::tiled_partition<32>(block).shfl_down(x, 1);
      cooperative_groups::sync(block);
      halves[1] = halves[0] * __float2half(x < INFINITY ? x : NAN);
      surf2Dwrite(x, out, 0, 0);
      if (x < 0) printf("%p", (void*)NULL);
    })";
  const auto does_it_all =
      AllOf(HasSubstr("tex.2d"), HasSubstr("sust.b.2d"), HasSubstr("shfl.sync.down"));
  EXPECT_THAT(listing(source, "k", {"-O3", "--expt-relaxed-constexpr", "-std", "c++17"}),
              does_it_all);
  EXPECT_THAT(
      nvrtc().run(source, {"-arch=compute_90", "-std=c++14"}, 90, true, nvrtc_headers({})).image,
      does_it_all);
}

TEST_F(CudaCompiler, WithoutNvccHostCodeIsNamedByItsLine) {
  set("TEXTUNE_NVCC", folder / "absent");
  EXPECT_THAT(error_of(host_function), AllOf(StartsWith("mine.cu(7)"), HasSubstr("host code"),
                                             HasSubstr("install the CUDA")));
  EXPECT_THAT(error_of("#line 3 \"mine.cu\"\n#include <vector>\n"),
              AllOf(StartsWith("mine.cu(3)"), HasSubstr("with -I"), HasSubstr("only nvcc")));
  EXPECT_THAT(error_of("__global__ void k() { typo(); }"),
              AllOf(HasSubstr("typo"), Not(HasSubstr("nvcc"))));
}

TEST_F(CudaCompiler, TakesNoNvccWhoseOutputTheDriverCannotLoad) {
  std::ofstream(folder / "nvcc") << "#!/bin/sh\necho release 99.0, compute_90\n";
  permissions(folder / "nvcc", std::filesystem::perms::owner_all);
  set("TEXTUNE_NVCC", folder);
  EXPECT_THAT(
      [] {
        return Compiler::for_gpu(90, 13000)
            .compile(host_function, {std::string(as_written_option)})
            .image;
      },
      testing::ThrowsMessage<CompileError>(HasSubstr("found nvcc 99.0")));
}

TEST_F(CudaCompiler, AMistakeBesideHostCodeGivesOneLogEveryTime) {
  if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  const std::string source = host_function + std::string("__global__ void k() { typo(); }\n");
  const std::string log = error_of(source);
  EXPECT_THAT(log, AllOf(StartsWith("mine.cu(8)"), HasSubstr("typo"), Not(HasSubstr("JIT")),
                         Not(HasSubstr("/"))));
  EXPECT_EQ(error_of(source), log);
}

TEST_F(CudaCompiler, NvccGetsAwkwardOptionsAsTextAndItsOutputIsCached) {
  if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  const auto headers = folder / "my $HOME, \"quoted\"";
  create_directory(headers);
  std::ofstream(headers / "mine.h") << host_function << "#define FIRST 4000\n";
  const auto compile = [&] {
    return listing("#include <mine.h>\n__global__ void k(int* out) { *out = SUM + sizeof TEXT; }",
                   "k",
                   {"-I" + headers.string(), "-DSUM=max(FIRST, 1) + 300", "-DTEXT=\"$HOME\"",
                    "--no-cache", "-maxrregcount", "32"});
  };
  const std::string first = compile();
  EXPECT_THAT(first, HasSubstr("4306"));
  remove_all(headers);
  EXPECT_EQ(compile(), first);
}

}  // namespace
}  // namespace textune::cuda
