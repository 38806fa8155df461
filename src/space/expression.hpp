#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace textune {

/// Arithmetic over named doubles: + - * / % ^, comparisons, && || ! (or `and`, `or`), ?: and
/// functions such as min, max, floor, ceil, abs, sqrt and log2. Threads may share one.
class Expression {
 public:
  /// Throws InputError with what is wrong and how to fix it. The caller adds the file and the key.
  explicit Expression(const std::string& text);

  [[nodiscard]] const std::vector<std::string>& variables() const;
  /// `values` holds a value for each of `variables()`, in the same order.
  [[nodiscard]] double evaluate(std::span<const double> values) const;

 private:
  struct Compiled;
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace textune
