// At a size that was not tuned, an emitted header must give its kernel the fields and the table
// that textune itself would, whose results the judge checks.
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "backends/opencl/backend.hpp"
#include "emit/header.hpp"
#include "model/pattern_shapes.hpp"
#include "space/variants.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

struct FitRow {
  const char* name;
  const char* type;
  const char* pattern;
  bool makes_table = false;
  const char* file_parameter = nullptr;  ///< The pattern reads the user's table from it.
  const char* units = nullptr;
};

struct SizedPattern {
  Problem problem;
  ProblemData data;
};

SizedPattern sized_pattern(const FitRow& row, bool normalized, int grown) {
  const std::string spec = fmt::format(
      R"({{"image": {{"type": "{}"}}, "pattern": {}, "sampler": {{"normalized": {}, "centre": {}}}}})",
      row.type, row.pattern, normalized, normalized ? 0 : 0.5);
  SizedPattern sized{Spec::parse(spec, row.name).problems(nullptr)[0].problem};
  Problem& problem = sized.problem;
  Image& image = problem.inputs[0].image;
  for (int axis = 0; axis < dimensions(image.type); ++axis)
    image.extent[axis] = 16 + grown * (is_cube(image.type) ? 21 : 21 - 8 * axis);
  if (has_layers(image.type)) image.layers = 2 + grown;
  image.levels = std::min(image.levels, 2);
  const std::string& name = problem.pattern.name;
  const std::int64_t slices = name == "raymarch" || name == "patch" ? 1
                              : name == "backproject"               ? 4 + grown
                                                                    : level_box(image)[2];
  problem.output.box = {8 + 3 * grown, 8 - grown, slices};
  if (row.file_parameter == nullptr) return sized;

  problem.pattern.parameters[row.file_parameter] = "own.npy";
  if (row.units != nullptr) problem.pattern.parameters["units"] = row.units;
  Table& table = sized.data.tables[row.file_parameter];
  const std::int64_t rows = image.type == ImageType::d2 ? 2 : 3;
  table.shape = name == "trace" ? std::vector{volume(problem.output.box), std::int64_t{2},
                                              std::ssize(trace_columns(problem))}
                                : std::vector{level_box(image)[view_axis(problem)], rows, rows + 1};
  for (std::int64_t k = 0; k < table.shape[0] * table.shape[1] * table.shape[2]; ++k)
    table.values.push_back(static_cast<double>(k * 37 % 101) / 32 + 0.125);
  return sized;
}

/// What tests/emit/fitted.h prints with a header that was tuned on `tuned_on`.
std::string fitted_by_header(const FitRow& row, const SizedPattern& tuned_on,
                             const SizedPattern& used) {
  const DeviceInfo target = opencl::backend.modest_device();
  const Tuned tuned{.problem = tuned_on.problem,
                    .variant = complete_variant(tuned_on.problem, {}, target),
                    .measured_on = target,
                    .target = target,
                    .model = pattern_model(tuned_on.problem, tuned_on.data)};
  const std::string path = fmt::format("{}textune-fitted-{}", testing::TempDir(), getpid());
  std::vector<double> given{0};
  if (row.file_parameter != nullptr) given = used.data.tables.at(row.file_parameter).values;
  std::ofstream(path + ".cpp") << fmt::format(
      "{}\nconst int in[] = {{{}}}, out[] = {{{}}};\nconst float numbers[] = {{{}}}, *given = {};\n"
      "{}\n#include \"tests/emit/fitted.h\"\n",
      emitted_header({tuned}, opencl::header_language, {"tuned"}),
      fmt::join(level_box(used.problem.inputs[0].image), ", "),
      fmt::join(used.problem.output.box, ", "), fmt::join(given, ", "),
      row.file_parameter != nullptr ? "numbers" : "nullptr",
      row.makes_table ? "#define MAKES_TABLE" : "");
  const std::string command =
      fmt::format("c++ -std=c++11 -Wall -Werror -I. '{0}.cpp' -o '{0}' && '{0}' > '{0}.raw'", path);
  EXPECT_EQ(std::system(command.c_str()), 0);
  std::ostringstream printed;
  printed << std::ifstream(path + ".raw", std::ios::binary).rdbuf();
  for (const char* suffix : {"", ".cpp", ".raw"}) std::filesystem::remove(path + suffix);
  return printed.str();
}

class FittedPattern : public testing::TestWithParam<std::tuple<FitRow, bool>> {};

TEST_P(FittedPattern, IsWhatTuningAtThatSizeWouldGive) {
  const auto& [row, normalized] = GetParam();
  const SizedPattern used = sized_pattern(row, normalized, 1);
  const PatternModel model = pattern_model(used.problem, used.data);
  // A cube's kernel takes its geometry from the table, and leaves these fields unread.
  const bool reads_fields =
      !is_cube(used.problem.inputs[0].image.type) || row.file_parameter != nullptr;
  std::vector<PatternField> expected = model.fields;
  for (std::size_t k = 0; row.makes_table && k < model.table.size(); ++k)
    expected.push_back({fmt::format("table[{}]", k), model.table[k]});

  const std::string printed = fitted_by_header(row, sized_pattern(row, normalized, 0), used);
  ASSERT_EQ(printed.size(), 4 * expected.size());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    std::visit(
        [&](auto wanted) {
          if (!reads_fields && k < model.fields.size() && std::is_same_v<decltype(wanted), float>)
            return;
          auto got = wanted;
          std::memcpy(&got, &printed[4 * k], sizeof got);
          const double size = std::abs(static_cast<double>(wanted));
          EXPECT_NEAR(got, wanted, 1e-5 * size + (expected[k].name.ends_with("unit") ? 0 : 1e-6))
              << expected[k].name;
        },
        expected[k].value);
  }
}

const std::vector<FitRow> fit_rows{
    {"Stencil", "3d", R"({"name": "stencil", "shift": [0.25, 0.5, -1.5]})"},
    {"WarpOfLayers", "2d_array", R"({"name": "warp", "scale": 0.7, "shift": [1, -2]})"},
    {"WarpOfARow", "1d", R"({"name": "warp"})"},
    {"WarpOfAVolume", "3d", R"({"name": "warp", "axis": [1, 2, 3]})"},
    {"Homography", "2d", R"({"name": "warp", "matrix": [1, 0.1, 2, -0.2, 1, 3, 0.01, 0.02, 1]})"},
    {"WarpOfCubes", "cube_array", R"({"name": "warp", "scale": 0.7, "shift": 1})", true},
    {"CubeByMatrix", "cube", R"({"name": "warp", "matrix": [0, 1, 0, 1, 0, 0.5, 0, 0, 1]})", true},
    {"RemapByOffsets", "3d", R"({"name": "remap", "mode": "offsets"})"},
    {"RemapOfLayers", "2d_array", R"({"name": "remap"})"},
    {"Lookup", "2d", R"({"name": "lookup", "reads": "dependent"})", true},
    {"ConeBeam", "2d_array", R"({"name": "backproject", "arc": 200})", true},
    {"ParallelBeam", "3d", R"({"name": "backproject", "beam": "parallel", "view_axis": "y"})",
     true},
    {"OwnProjections", "2d_array", R"({"name": "backproject"})", true, "projections"},
    {"OwnFanBeam", "2d", R"({"name": "backproject"})", true, "projections"},
    {"Raymarch", "3d", R"({"name": "raymarch", "step": 0.7})"},
    {"Patch", "2d_array", R"({"name": "patch"})"},
    {"Footprint", "2d", R"({"name": "footprint"})"},
    {"FootprintOfACube", "cube", R"({"name": "footprint"})", true},
    {"Trace", "2d_array", R"({"name": "trace", "level_from": "lod"})", true, "coordinates"},
    {"TraceOfAGrid", "2d", R"({"name": "trace", "level_from": "gradients"})", true, "coordinates",
     "grid_sample_aligned"},
};

INSTANTIATE_TEST_SUITE_P(Patterns, FittedPattern,
                         testing::Combine(testing::ValuesIn(fit_rows), testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param).name) +
                                  (std::get<1>(test.param) ? "Normalized" : "InTexels");
                         });

}  // namespace
}  // namespace textune
