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

/// Drops the axes that the image doesn't have.
Tap tap_at(ImageType type, const RoundedPoint& at, std::int64_t layer, const Rounded& weight);
/// A tap at the centre of a texel, which may lie outside. `texel[2]` is the slice.
Tap texel_tap(const Input& input, const Extent& texel, const Rounded& weight);

/// The layer that an output's slice reads.
std::int64_t layer_of_slice(ImageType type, std::int64_t slice);

/// index * unit + origin
struct AxisMap {
  float unit = 1;
  float origin = 0;
  Rounded operator()(const Rounded& index) const { return index * unit + origin; }
};
/// The diagonal and the offsets of `transform`.
std::array<AxisMap, 3> axis_maps(const Transform& transform);
/// As x_unit, x0, y_unit, y0, z_unit, z0.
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

/// The rows for u, v and w, as 12 floats.
void append_projection(std::vector<float>& table, const Matrix& matrix);

/// From texels of a cube's face to a direction.
Transform face_to_direction(int face, std::int64_t side);
/// For each face, `turn` * face_to_direction * `to_face`. Adds their x, y and constant columns to
/// the model's table.
std::vector<Matrix> add_face_matrices(PatternModel& model, const Transform& turn, std::int64_t side,
                                      const Transform& to_face);

/// The generator of kernels/patterns/shared.h.
class KernelRandom {
 public:
  KernelRandom(std::int32_t seed, const Extent& position);
  /// A whole number in [-range, range).
  [[nodiscard]] float current() const;
  float next();
  /// In [-1, 1).
  double next_share() { return next() / range; }
  static constexpr float range = 0x1p23F;

 private:
  std::uint32_t state_;
};
std::int32_t kernel_seed(const Problem& problem);

}  // namespace textune
