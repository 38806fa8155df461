#include "harness.hpp"
#include "results/export.hpp"
#include "results/results.hpp"

namespace textune {

void parse_fuzzed(std::string_view bytes) {
  const Results results = parse_results(std::string(bytes), "fuzzed");
  for (const Case& measured : results.cases) {
    const Case again = read_back([&] { return parse_case(to_json_text(measured)); });
    require(again.id == measured.id && again.samples_ms == measured.samples_ms,
            "a case survives printing");
  }
  const auto formats = all_of<ExportFormat>();
  require(!exported(results, formats[bytes.size() % formats.size()]).empty(),
          "an export has a body");
}

}  // namespace textune
