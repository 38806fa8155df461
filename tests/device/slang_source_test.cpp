#include "backends/vulkan/slang_source.hpp"

#include <gmock/gmock.h>

namespace textune::vulkan {
namespace {

/// Spaces don't matter to the compiler.
std::string respelt(std::string_view source, bool has_doubles = true) {
  std::string text = respelt_for_slang(source, has_doubles);
  std::erase(text, ' ');
  return text;
}

TEST(SlangSource, OnlyAPointerLosesItsConst) {
  EXPECT_EQ(respelt("GLOBAL const float* a, float const *b, float* const c"),
            "GLOBALfloat*a,float*b,float*c");
  EXPECT_EQ(respelt("const VALUE(image)* v"), "VALUE(image)*v");
  EXPECT_EQ(respelt("const int n = 2 * m, k[3];"), "constintn=2*m,k[3];");
}

TEST(SlangSource, IntegerTypesKeepTheirSizeAndSign) {
  EXPECT_EQ(respelt("unsigned a; unsigned int b; signed char c; unsigned long long d; short e;"),
            "uint32_ta;uint32_tb;int8_tc;uint64_td;int16_te;");
}

TEST(SlangSource, ALiteralWithoutASuffixStaysADouble) {
  EXPECT_EQ(respelt("0.1 + 1e-3 + .5 + 2. + 1.5f + 1e-6f + 7 + 0x1e - 3"),
            "0.1l+1e-3l+.5l+2.l+1.5f+1e-6f+7+0x1e-3");
  EXPECT_EQ(respelt("0.1", false), "0.1");
}

TEST(SlangSource, LinesAndFileNamesStayAsTheyAre) {
  EXPECT_EQ(respelt("#line 1 \"v1.5/short.cl\"\nunsigned\nint a;"),
            "#line1\"v1.5/short.cl\"\nuint32_t\na;");
}

TEST(SlangSource, AConstantArrayBecomesAUniformBuffer) {
  EXPECT_EQ(respelt("__constant__ float weights[2 * N];"), "ConstantBuffer<float[2*N]>weights;");
}

}  // namespace
}  // namespace textune::vulkan
