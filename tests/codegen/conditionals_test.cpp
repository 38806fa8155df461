// Each expected text is what a C preprocessor would keep, or would treat just as it treats the
// input.
#include "codegen/conditionals.hpp"

#include <gtest/gtest.h>

namespace textune {
namespace {

/// What is left of `text` after the lines `defines`, which must stay as they are.
std::string settled_after(const std::string& defines, const std::string& text) {
  const std::string resolved = resolve_conditionals(defines + text);
  EXPECT_TRUE(resolved.starts_with(defines));
  return resolved.substr(defines.size());
}

TEST(Conditionals, TheFirstBranchThatHoldsIsTheOnlyOneKept) {
  const std::string chain = "#if N == 1\na\n#elif N < 3\nb\n#elif N < 4\nc\n#else\nd\n#endif\n";
  EXPECT_EQ(settled_after("#define N 1\n", chain), "a\n");
  EXPECT_EQ(settled_after("#define N 2\n", chain), "b\n");
  EXPECT_EQ(settled_after("#define N 3\n", chain), "c\n");
  EXPECT_EQ(settled_after("#define N 4\n", chain), "d\n");
}

TEST(Conditionals, OperatorsBindAsInC) {
  const auto holds = [](const std::string& condition) {
    return settled_after("#define A 0\n#define B 1\n#define C -2\n",
                         "#if " + condition + "\ny\n#else\nn\n#endif\n");
  };
  EXPECT_EQ(holds("B || A && A"), "y\n");
  EXPECT_EQ(holds("!A && !B"), "n\n");
  EXPECT_EQ(holds("!(A && B)"), "y\n");
  EXPECT_EQ(holds("C && C < A"), "y\n");
  EXPECT_EQ(holds("B + B * C == -1"), "y\n");
  EXPECT_EQ(holds("A  // || B"), "n\n");
}

TEST(Conditionals, IntegerArithmeticIsNeverSettledAsReal) {
  for (const std::string condition : {"N / 2 == 1", "N ^ 1 == 3"}) {
    const std::string text = "#if " + condition + "\ny\n#else\nn\n#endif\n";
    const std::string left = settled_after("#define N 3\n", text);
    EXPECT_TRUE(left == "y\n" || left == text) << condition;
  }
  const std::string text = "#if N ^ 3\ny\n#else\nn\n#endif\n";
  const std::string left = settled_after("#define N 3\n", text);
  EXPECT_TRUE(left == "n\n" || left == text);
}

TEST(Conditionals, NothingInsideADroppedBranchCounts) {
  EXPECT_EQ(settled_after("#define N 0\n",
                          "#if N\n#define N 1\n#ifdef X\na\n#else\nb\n#endif\n#endif\n"
                          "#if N\nc\n#else\nd\n#endif\n"),
            "d\n");
}

TEST(Conditionals, AMacroMayStandForAnother) {
  EXPECT_EQ(settled_after("#define WRAP 2\n#define MODE WRAP\n", "#if MODE == WRAP\na\n#endif\n"),
            "a\n");
}

TEST(Conditionals, WhatOnlyTheCompilerKnowsIsLeftToIt) {
  for (const std::string opening :
       {"#if UNKNOWN", "#ifdef N", "#ifndef N", "#if defined(N)", "#if SUM", "#if REAL"}) {
    const std::string text = opening + "\na\n#else\nb\n#endif\n";
    EXPECT_EQ(settled_after("#define N 1\n#define SUM 1 - 1\n#define REAL 0.5f\n", text), text);
  }
}

TEST(Conditionals, AChainThatIsPartlyKnownStaysWellFormed) {
  const std::string defines = "#define NO 0\n#define YES 1\n";
  EXPECT_EQ(settled_after(defines, "#if NO\na\n#elif X\nb\n#else\nc\n#endif\n"),
            "#if X\nb\n#else\nc\n#endif\n");
  EXPECT_EQ(settled_after(defines, "#if X\na\n#elif NO\nb\n#elif YES\nc\n#elif Y\nd\n#endif\n"),
            "#if X\na\n#else\nc\n#endif\n");
  EXPECT_EQ(settled_after(defines, "#ifdef X\n#if NO\na\n#else\nb\n#endif\n#endif\n"),
            "#ifdef X\nb\n#endif\n");
}

TEST(Conditionals, AMacroThatMayHaveChangedIsNoLongerKnown) {
  const std::string text = "#if N\na\n#endif\n";
  EXPECT_EQ(settled_after("#define N 1\n#undef N\n", text), text);
  EXPECT_EQ(settled_after("#define N 1\n#ifdef X\n#undef N\n#define N 0\n#endif\n", text), text);
}

}  // namespace
}  // namespace textune
