#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/fingerprint.hpp"
#include "space/sweep_tree.hpp"
#include "spec/keys.hpp"

namespace textune {

/// Numbers the combinations of a spec's sweeps, once its keys are normalised. Each value is read
/// once, however many combinations have it.
class Plan {
 public:
  explicit Plan(Field spec);

  [[nodiscard]] std::uint64_t combinations() const { return tree_.size(); }
  /// Fills `draft` with the settings of one combination. The draft then points into this plan.
  void fill(std::uint64_t index, Draft& draft) const;

  [[nodiscard]] bool has(Key key) const;
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_.value(); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// One key with all of its values.
  struct Axis {
    Key key;
    std::size_t input;
    Field field;
    /// The values, already read. If there are too many to keep, `fill` reads each as it is needed.
    std::vector<Setting> settings;
  };

  SweepTree add_section(Field& field, Section section, std::size_t input);
  SweepTree add_inputs(Field& field);
  SweepTree add_axis(Key key, std::size_t input, Field field);
  bool may_keep(const Axis& axis);
  void warn_of_clamping(Key key, const Setting& setting);

  std::vector<Axis> axes_;
  std::uint64_t kept_ = 0;
  Fingerprint fingerprint_;
  std::vector<std::string> warnings_;
  SweepTree tree_;
};

}  // namespace textune
