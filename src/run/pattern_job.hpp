#pragma once

#include "run/placed_array.hpp"
#include "run/staging.hpp"

namespace textune {

/// A built-in pattern's table and output, for the calls that have one set of shapes.
class PatternJob {
 public:
  /// `problem` is `tuned` as `call` fits it, and must outlive this. Throws InputError.
  PatternJob(Device& device, KernelPool& kernels, const Problem& tuned, const Problem& problem,
             const Call& call);

  [[nodiscard]] const PatternModel& model() const { return model_; }
  [[nodiscard]] std::vector<OutputArray> outputs() const { return {output_}; }
  void run(const Staging& staging, const Call& call);

 private:
  [[nodiscard]] ProblemData given_tables(const Call& call) const;
  void model_given_map(const Call& call);
  void load_table(const ProblemData& data);
  const Buffer& table_for(const Call& call);

  Device& device_;
  KernelPool& kernels_;
  const Problem& problem_;
  std::vector<std::string> given_;  ///< These tables come with each call.
  PatternModel model_;              ///< It keeps only its fields.
  OutputArray output_;
  std::unique_ptr<Buffer> table_;
  PlacedArray placed_map_{device_};
  PlacedArray placed_output_{device_};
};

}  // namespace textune
