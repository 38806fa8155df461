#include <algorithm>

#include "harness.hpp"
#include "space/problem_id.hpp"
#include "spec/problem_json.hpp"
#include "spec/spec.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  // Paths start from tests/fuzz/seeds, and the fuzzer is kept from finding its way out of there.
  for (const std::string_view way_out : {"\"/", "\"\\", "..", "\\u002", "-I"}) {
    if (bytes.find(way_out) != std::string_view::npos) return;
  }
  // What follows a vertical tab is a --set flag.
  std::vector<Override> overrides;
  if (const auto flag = bytes.find('\v'); flag != std::string_view::npos) {
    const std::string_view assignment = bytes.substr(flag + 1);
    const auto equals = assignment.find('=');
    if (equals == std::string_view::npos || assignment.find('/') != std::string_view::npos) return;
    overrides.push_back({std::string(assignment.substr(0, equals)),
                         std::string(assignment.substr(equals + 1)), "--set"});
    bytes = bytes.substr(0, flag);
  }
  const Spec spec = Spec::parse(bytes, "fuzzed", ".", overrides);
  require(spec.hash().size() == 16, "a hash has 16 digits");
  // A few bytes can ask for millions of problems, which is slow and finds nothing new.
  if (spec.combinations() > 200) return;
  const SpecProblems problems = spec.problems(nullptr);
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < std::min<std::size_t>(problems.size(), 4); ++i) {
    const Problem problem = read_back([&] { return problems[i].problem; });
    require(read_back([&] { return parse_problem(to_json_text(problem)); }) == problem,
            "a problem survives printing");
    ids.push_back(problem_id(problem));
    require(std::ranges::count(ids, ids.back()) == 1, "distinct problems have distinct ids");
  }
}

}  // namespace textune
