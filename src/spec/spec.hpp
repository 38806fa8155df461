#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/device_info.hpp"
#include "model/problem.hpp"

namespace textune {

/// One value that replaces the spec's. `value` is JSON, or plain text such as 1024x768.
struct Override {
  std::string key;  ///< The path of the spec's key, such as "image.extent".
  std::string value;
  std::string flag;  ///< The flag that an error message blames, such as "--extent".
};

struct SpecProblem {
  Problem problem;
  /// The spec's `variant` object, with one entry for each combination of its sweeps. The list is
  /// empty if the spec has no such object.
  std::vector<Pins> pins;
};

/// A spec's distinct problems, in order. Each is built on demand, so the list is cheap to copy.
class SpecProblems {
 public:
  struct Index;
  explicit SpecProblems(std::shared_ptr<const Index> index) : index_(std::move(index)) {}

  [[nodiscard]] std::size_t size() const;
  SpecProblem operator[](std::size_t position) const;
  /// How many combinations of swept values a constraint ruled out.
  [[nodiscard]] std::uint64_t filtered() const;
  /// How many combinations were left out because they mean the same as an earlier one.
  [[nodiscard]] std::uint64_t repeated() const;

  struct Iterator {
    const SpecProblems* problems;
    std::size_t position;
    SpecProblem operator*() const { return (*problems)[position]; }
    Iterator& operator++() { return ++position, *this; }
    bool operator==(const Iterator&) const = default;
  };
  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] Iterator end() const { return {this, size()}; }

 private:
  std::shared_ptr<const Index> index_;
};

/// A spec says what to measure. It is cheap to copy, and throws InputError for bad input.
class Spec {
 public:
  struct Parsed;

  /// `name` is a JSON file, a built-in suite, a pattern, or "-" for standard input.
  static Spec load(const std::string& name, const std::vector<Override>& overrides = {});
  /// Messages call the text `name`, and its relative paths start from `folder`.
  static Spec parse(std::string_view text, const std::string& name,
                    const std::filesystem::path& folder = ".",
                    const std::vector<Override>& overrides = {});

  [[nodiscard]] const std::string& name() const;
  /// A hash, in 16 hex digits, of the content, the overrides, and the size and time of each file
  /// that they name. Comments, spacing and the spec's own file name don't count.
  [[nodiscard]] std::string hash() const;
  /// Each warning is one line for standard error.
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  /// The absolute path of every file and folder that the spec and its flags name.
  [[nodiscard]] const std::set<std::string>& files() const;
  /// The user's kernel in the first combination of the sweeps, or null if that has none.
  [[nodiscard]] const UserKernel* kernel() const;
  /// Whether a variant that the spec allows may read a texture. In doubt, the answer is yes.
  [[nodiscard]] bool may_read_textures() const;
  /// How many combinations the swept values make, before any is ruled out.
  [[nodiscard]] std::uint64_t combinations() const;

  /// Checks and counts every problem now, so that indexing can't fail later. There is always at
  /// least one. Default sizes follow `device`, and a problem too large for its memory is refused.
  /// Without a device, sizes are those of a CPU.
  [[nodiscard]] SpecProblems problems(const DeviceInfo* device) const;
  /// `problems` will call the listener with each line that tells the user how a data file is read.
  void on_reading(std::function<void(const std::string&)> listener) {
    on_reading_ = std::move(listener);
  }

 private:
  explicit Spec(std::shared_ptr<const Parsed> parsed) : parsed_(std::move(parsed)) {}
  std::shared_ptr<const Parsed> parsed_;
  std::function<void(const std::string&)> on_reading_;
};

std::vector<std::string> suite_names();

}  // namespace textune
