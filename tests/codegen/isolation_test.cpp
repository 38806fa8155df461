#include "codegen/isolation.hpp"

#include <gmock/gmock.h>

namespace textune {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr auto plain_kernel = "__kernel void run(__global int* out) { out[0] = min(1, 2); }\n";

TEST(Isolation, RenamesOnlyWhatIsDeclaredOutsideAllBrackets) {
  const std::string text =
      isolated(
          std::string("__constant int size = sizeof(int), twice[2] = {1, 2};\n") + plain_kernel,
          "run", "run_1")
          .value_or("");
  for (const char* renaming : {"run run_1\n", "size size_run_1\n", "twice twice_run_1\n"})
    EXPECT_THAT(text, HasSubstr(std::string("#define ") + renaming));
  for (const char* name : {"out", "min", "sizeof", "int", "void"})
    EXPECT_THAT(text, Not(HasSubstr(std::string("#define ") + name + " ")));
}

TEST(Isolation, RefusesATextWhoseCopiesCouldAffectEachOtherUnnoticed) {
  for (const std::string line :
       {"#include <shared.h>\n", "#pragma OPENCL FP_CONTRACT OFF\n", "# pragma pack(1)\n",
        "_Pragma(\"pack(1)\")\n", "#ifndef run\n#endif\n",
        "#define PACKED _Pragma(\"pack(1)\")\nPACKED\n",
        "__attribute__((overloadable)) float min(float3 a) { return a.x; }\n"}) {
    EXPECT_FALSE(isolated(line + plain_kernel, "run", "run_1")) << line;
    EXPECT_TRUE(isolated("/*\n" + line + "*/" + plain_kernel, "run", "run_1")) << line;
  }
}

}  // namespace
}  // namespace textune
