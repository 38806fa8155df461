#pragma once

#include <array>
#include <cstdint>

#include "model/pattern_geometry.hpp"
#include "reference/pattern_model.hpp"
#include "reference/patterns/rounded.hpp"

// What the patterns' models are made of. Each model repeats its kernel's arithmetic in `Rounded`.
namespace textune {

PatternModel stream_model(const Problem& problem, const ProblemData& data);
PatternModel stencil_model(const Problem& problem, const ProblemData& data);
PatternModel warp_model(const Problem& problem, const ProblemData& data);
PatternModel remap_model(const Problem& problem, const ProblemData& data);
PatternModel lookup_model(const Problem& problem, const ProblemData& data);
PatternModel backproject_model(const Problem& problem, const ProblemData& data);
PatternModel raymarch_model(const Problem& problem, const ProblemData& data);
PatternModel patch_model(const Problem& problem, const ProblemData& data);
PatternModel footprint_model(const Problem& problem, const ProblemData& data);
PatternModel trace_model(const Problem& problem, const ProblemData& data);

using RoundedPoint = std::array<Rounded, 3>;
RoundedPoint as_floats(const Extent& position);

/// Makes a tap at `at`, and drops the axes that the image doesn't have.
Tap tap_at(ImageType type, const RoundedPoint& at, std::int64_t layer, const Rounded& weight);
/// A tap at the centre of a texel, which may lie outside the image. `texel[2]` is the slice.
Tap texel_tap(const Input& input, const Extent& texel, const Rounded& weight);

/// The layer that an output's slice reads.
std::int64_t layer_of_slice(ImageType type, std::int64_t slice);

/// Maps an index along one axis to a coordinate, in float32 as the kernel does.
struct AxisMap {
  float unit = 1;
  float origin = 0;
  Rounded operator()(const Rounded& index) const { return index * unit + origin; }
};
/// Splits a transform that only scales and shifts into a map for each axis.
std::array<AxisMap, 3> axis_maps(const Transform& transform);
/// Appends the maps to the model's fields, as x_unit, x0, y_unit, y0, z_unit and z0.
void add_axis_fields(PatternModel& model, const std::array<AxisMap, 3>& maps);

/// One row of a matrix, as the kernel holds it.
struct MatrixRow {
  float x = 0;
  float y = 0;
  float z = 0;
  float constant = 0;
  [[nodiscard]] Rounded of_xy(const RoundedPoint& p) const {
    return x * p[0] + (y * p[1] + constant);
  }
  [[nodiscard]] Rounded of_xyz(const RoundedPoint& p) const {
    return x * p[0] + (y * p[1] + (z * p[2] + constant));
  }
};
using Matrix = std::array<MatrixRow, 4>;
Matrix as_floats(const Transform& transform);

/// Appends the matrix's rows for x, y and the divisor w to the table, as 12 floats.
void append_projection(std::vector<float>& table, const Matrix& matrix);

/// Maps texels of a cube's face to a direction.
Transform face_to_direction(int face, std::int64_t side);
/// Returns `turn` * face_to_direction * `to_face` for each face, and appends the x, y and constant
/// columns of those matrices to the model's table.
std::vector<Matrix> add_face_matrices(PatternModel& model, const Transform& turn, std::int64_t side,
                                      const Transform& to_face);

/// Gives the same random numbers as the generator in kernels/patterns/shared.h.
class KernelRandom {
 public:
  KernelRandom(std::int32_t seed, const Extent& position);
  /// Returns a whole number in [-range, range).
  [[nodiscard]] float current() const;
  float next();
  /// Returns the next number, scaled to [-1, 1).
  double next_share() { return next() / range; }
  static constexpr float range = 0x1p23F;

 private:
  std::uint32_t state_;
};
std::int32_t kernel_seed(const Problem& problem);

}  // namespace textune
