// Kernels in one program share what they have in common, and must compile as they do alone.
#include <gmock/gmock.h>

#include "backends/cuda/backend.hpp"
#include "backends/discovery.hpp"
#include "backends/timed_kernel.hpp"
#include "codegen/content_names.hpp"
#include "codegen/tokens.hpp"
#include "space/legality.hpp"
#include "space/variants.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

using testing::ElementsAre;

/// For each definition, whether it has the same name in both texts.
std::vector<bool> shared_between(const std::string& one, const std::string& other) {
  const auto first = named_by_content(split_definitions(one), {});
  const auto second = named_by_content(split_definitions(other), {});
  std::vector<bool> shared;
  for (std::size_t i = 0; i < first.size(); ++i) shared.push_back(first[i].name == second[i].name);
  return shared;
}

const std::string callers =
    "FUNCTION int direct() { return N; }\n"
    "FUNCTION int indirect() { return direct(); }\n"
    "FUNCTION int unrelated() { return 7; }\n";

TEST(ContentNames, AChangeRenamesAllThatUsesItAndNothingElse) {
  EXPECT_THAT(shared_between("#define N 1\n" + callers, "#define N 2\n" + callers),
              ElementsAre(false, false, false, true));
}

TEST(ContentNames, CommentsRenameNothing) {
  EXPECT_THAT(shared_between("#define N 1\n" + callers, "// One.\n#define N 1\n\n" + callers),
              testing::Each(true));
}

TEST(ContentNames, NothingIsSharedAcrossAConditionalThatIsLeftOpen) {
  const auto guarded = [](const char* macro) {
    return std::string("#ifdef ") + macro + "\nFUNCTION int f() { return 1; }\n#endif\n";
  };
  EXPECT_FALSE(shared_between(guarded("A"), guarded("B"))[1]);
}

/// One kernel's instructions in order, without operands: the compiler commutes some as it pleases.
std::vector<std::string> opcodes_of(const std::string& ptx, const std::string& entry) {
  const std::size_t start = ptx.find(".entry " + entry + "(");
  std::vector<std::string> opcodes;
  for (const auto line :
       lines_of(std::string_view(ptx).substr(start, ptx.find("\n}\n", start) - start))) {
    if (line.starts_with('\t')) opcodes.emplace_back(line.substr(0, line.find(' ')));
  }
  return opcodes;
}

TEST(Batches, GiveEachKernelTheInstructionsThatItHasAlone) {
  const DeviceInfo target = offline_target("sm_90");
  const Problem problem = Spec::load("warp").problems(&target)[0].problem;
  std::vector<KernelSource> kernels;
  std::size_t separate_bytes = 0;
  for (const Variant& variant : sweep_variants(problem, {}, target)) {
    if (refusal_of(problem, variant, target)) continue;
    kernels.push_back(
        timed_kernel(problem, variant, plan_storages(problem, variant, target), {}, cuda::dialect));
    separate_bytes += joined(kernels.back().definitions).size();
  }
  ASSERT_GE(kernels.size(), 8);
  const std::string program = program_source(cuda::dialect, kernels);
  EXPECT_LT(program.size(), separate_bytes / 2);

  const std::string together = cuda::compile_to_ptx(program, {}, "sm_90");
  for (const KernelSource& kernel : kernels) {
    const std::string alone =
        cuda::compile_to_ptx(program_source(cuda::dialect, {&kernel, 1}), {}, "sm_90");
    EXPECT_THAT(opcodes_of(alone, kernel.entry), testing::Contains("\tst.global.f32"));
    EXPECT_EQ(opcodes_of(together, kernel.entry), opcodes_of(alone, kernel.entry));
  }
}

}  // namespace
}  // namespace textune
