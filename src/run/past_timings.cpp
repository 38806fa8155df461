#include "run/past_timings.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "data/input_file.hpp"
#include "run/best.hpp"
#include "space/problem_id.hpp"
#include "spec/problem_json.hpp"
#include "spec/variant_json.hpp"

namespace textune {
namespace {

std::vector<std::string> traits_of(const std::string& id) {
  std::vector<std::string> traits;
  std::istringstream parts(id);
  for (std::string part; std::getline(parts, part, '/');) traits.push_back(part);
  return traits;
}

/// How many traits only one of the two has. The first, the pattern, counts for several.
std::ptrdiff_t unlikeness(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto shared = std::ranges::count_if(
      a, [&](const std::string& trait) { return std::ranges::count(b, trait) > 0; });
  const bool same_pattern = !a.empty() && !b.empty() && a.front() == b.front();
  return std::ssize(a) + std::ssize(b) - 2 * shared + (same_pattern ? 0 : 6);
}

}  // namespace

void PastTimings::read(const std::filesystem::path& results_file) {
  Results results = read_results(results_file);
  std::map<std::pair<std::string, std::string>, std::vector<Case>> cases;
  for (Case& one : results.cases) cases[{one.device, one.problem_id}].push_back(std::move(one));
  std::map<std::string, std::string> names;
  for (const DeviceRecord& device : results.devices) names[device.info.id] = device.info.name;
  try {
    for (const Best& best : results.best) {
      add(best, cases[{best.device, best.problem_id}], names[best.device]);
    }
  } catch (const InputError& error) {
    throw file_error(results_file, "{}", error.what());
  }
}

void PastTimings::add(const Best& best, std::span<const Case> cases,
                      const std::string& device_name) {
  Record record{traits_of(best.problem_id), device_name};
  if (cases.empty()) return;
  const Problem problem = parse_problem(cases.front().problem);
  for (const std::string& id : {best.case_id, best.global}) {
    const auto named = std::ranges::find(cases, id, &Case::id);
    if (named != cases.end()) record.winners.push_back(parse_variant(problem, named->variant));
  }
  for (const Case& measured : cases) {
    // What one device or error limit rules out says nothing of how fast it would be elsewhere.
    if (measured.status == Status::unsupported || measured.status == Status::over_error) continue;
    const bool has_cost = !measured.samples_ms.empty() &&
                          (measured.status == Status::ok || measured.status == Status::dropped);
    record.timings.push_back(
        {parse_variant(problem, measured.variant),
         has_cost ? std::optional(objective_ms(problem, measured)) : std::nullopt});
  }
  const std::scoped_lock lock(mutex_);
  records_.push_back(std::move(record));
}

Lessons PastTimings::lessons_for(const Problem& problem, const std::string& device_name) const {
  constexpr std::size_t most_problems = 3;
  constexpr int other_device_penalty = 3;
  const std::vector<std::string> traits = traits_of(problem_id(problem));
  const std::scoped_lock lock(mutex_);
  // Of equally similar problems the latest comes first, since it started from the others' winners.
  std::vector<std::pair<std::ptrdiff_t, std::ptrdiff_t>> order;
  for (const Record& record : records_) {
    const int penalty = record.device_name == device_name ? 0 : other_device_penalty;
    order.emplace_back(unlikeness(traits, record.traits) + penalty, -std::ssize(order));
  }
  std::ranges::sort(order);
  order.resize(std::min(most_problems, order.size()));
  Lessons lessons;
  for (const auto& [distance, minus_place] : order) {
    const Record& record = records_[-minus_place];
    std::ranges::copy(record.winners, std::back_inserter(lessons.winners));
    lessons.timings.push_back(record.timings);
  }
  return lessons;
}

}  // namespace textune
