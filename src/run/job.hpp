#pragma once

#include <deque>
#include <optional>
#include <variant>

#include "emit/header.hpp"
#include "run/kernel_job.hpp"
#include "run/pattern_job.hpp"

namespace textune {

/// A copy of an image in device memory, which stays as it is from call to call.
struct KeptImage {
  ArrayView view;  ///< This gives the copy's shape and strides. Its memory must not be read.
  std::unique_ptr<Buffer> buffer;
  std::uint64_t version = 0;  ///< No other contents of any kept image have this number.
};
using KeptImages = std::map<std::string, const KeptImage*>;

/// All that one tuned case needs on the device, for the calls that have one set of shapes.
class Job {
 public:
  /// `call` must also hold the views of the kept images. `tuned` must outlive this. Throws
  /// InputError.
  Job(Device& device, KernelPool& kernels, const Tuned& tuned, const Call& call);

  [[nodiscard]] const std::vector<OutputArray>& outputs() const { return outputs_; }
  /// Roughly how much device memory this holds.
  [[nodiscard]] std::int64_t size_bytes() const;
  /// Brings the storage up to date with the images that are new, and launches. It returns why plain
  /// global loads stood in for the tuned variant, or an empty text if they didn't.
  std::string run(const Call& call, const KeptImages& kept);

 private:
  /// One input as the last call gave it. The two counts change with its texels and its buffer.
  struct Feed {
    std::vector<PlacedArray> levels;
    std::optional<DeviceSource> source;
    std::uint64_t kept_version = 0;
    std::uint64_t changes = 0;
    std::uint64_t moves = 0;
  };
  /// A staging, with each feed's counts as they were at its last update.
  struct Staged : Staging {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> seen;
  };

  [[nodiscard]] std::string objection_to_winner() const;
  void feed(std::size_t input, const Call& call, const KeptImages& kept);
  [[nodiscard]] Staged stage(const Variant& variant);
  /// Returns false, and launches nothing, if the data would take the variant past its error limit.
  bool launch(Staged& staged, const Call& call);

  Device& device_;
  KernelPool& kernels_;
  const Tuned& tuned_;
  Problem problem_;
  std::optional<PatternJob> pattern_;
  std::optional<KernelJob> kernel_;
  std::vector<OutputArray> outputs_;
  std::string objection_;  ///< This says why the tuned variant can't serve these shapes, if so.
  std::deque<Feed> feeds_;
  std::optional<Staged> winner_;
  std::optional<Staged> fallback_;
};

}  // namespace textune
