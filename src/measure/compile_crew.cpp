#include "measure/compile_crew.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "data/kernel_buffers.hpp"
#include "model/error.hpp"
#include "setup/kernel_pool.hpp"
#include "space/storage_plan.hpp"

namespace textune {
namespace {

/// A first launch that takes longer is a slow kernel or a hang, and neither gains from the crew.
constexpr double first_launch_s = 10;

/// A generous guess at what one worker holds: a compiler, and copies of the data in several
/// storages.
std::int64_t bytes_for_each_worker(const Problem& problem) {
  constexpr std::int64_t compiler_bytes = std::int64_t{512} << 20;
  constexpr std::int64_t copies = 8;
  std::int64_t bytes = output_bytes(problem);
  for (const Input& input : problem.inputs) bytes += source_plan(input.image).size_bytes;
  for (const KernelArgument* argument :
       problem.kernel ? problem.kernel->leaves() : std::vector<const KernelArgument*>()) {
    if (argument->has_contents())
      bytes += buffer_elements(problem, *argument) * block_bytes(argument->format);
  }
  return compiler_bytes + copies * bytes;
}

/// The variants that are still to be launched. Each process compiles a share of them as one program
/// and launches those, and then takes over what is left of the others' shares.
class Shares {
 public:
  Shares(std::string problem, std::vector<std::string> variants, std::size_t count)
      : problem_(std::move(problem)), shares_(count) {
    // Like variants cost alike, so dealing them out in order gives even shares.
    std::ranges::sort(variants);
    for (std::size_t i = 0; i < variants.size(); ++i)
      shares_[i % count].variants.push_back(variants[i]);
  }

  /// Returns false if the worker was lost.
  bool work_through(WorkerProcess& worker, std::size_t own) {
    const auto ask = [&](RequestKind kind, std::vector<std::string> variants) {
      return !worker.ask(
          {kind, problem_, std::move(variants)}, [](const Reply&) {}, first_launch_s);
    };
    if (!ask(RequestKind::compile, shares_[own].variants)) return false;
    while (const std::optional<std::string> variant = take(own)) {
      if (!ask(RequestKind::prime, {*variant})) return false;
    }
    return true;
  }

 private:
  struct Share {
    std::vector<std::string> variants;
    bool is_compiled = false;
  };

  std::optional<std::string> take(std::size_t own) {
    const std::scoped_lock lock(mutex_);
    shares_[own].is_compiled = true;
    const auto on_offer = [](const Share& share) {
      return share.is_compiled ? share.variants.size() : 0;
    };
    Share& from = on_offer(shares_[own]) > 0 ? shares_[own]
                                             : *std::ranges::max_element(shares_, {}, on_offer);
    if (on_offer(from) == 0) return {};
    std::string variant = std::move(from.variants.back());
    from.variants.pop_back();
    return variant;
  }

  std::string problem_;
  std::vector<Share> shares_;
  std::mutex mutex_;
};

}  // namespace

std::size_t CompileCrew::most_processes(const Problem& problem) const {
  if (!options_.shares_compiles || backend_of(device_).dialect.compiles_in_parallel) return 1;
  const std::int64_t room = device_.limits.memory_bytes / bytes_for_each_worker(problem);
  return std::clamp<std::size_t>(room, 1, compile_jobs());
}

bool CompileCrew::prime(WorkerProcess& worker, const Problem& problem, const Request& request) {
  const std::size_t most = most_processes(problem);
  if (request.problem == troubled_problem_) return true;
  std::vector<std::string> unseen;
  const auto note = [&](const Reply& reply) {
    if (reply.member) unseen.push_back(request.variants.at(*reply.member));
  };
  if (worker.ask(request, note)) {
    troubled_problem_ = request.problem;
    return false;
  }
  // A new process takes as long to start as a few kernels take to compile.
  const std::size_t count =
      std::min({most, unseen.size(), std::max(helpers_.size() + 1, (unseen.size() + 1) / 2)});
  if (count < 2) return true;

  Shares shares(request.problem, std::move(unseen), count);
  std::vector<std::future<bool>> helping;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    // A worker dies with the thread that started it, so this thread starts them all.
    const bool starts = i == helpers_.size();
    WorkerProcess& helper = starts ? helpers_.emplace_back(options_, device_.id) : helpers_[i];
    helping.push_back(std::async(std::launch::async, [&helper, &shares, i, starts] {
      try {
        return !(starts && helper.await_start()) && shares.work_through(helper, i + 1);
      } catch (const std::runtime_error&) {
        return false;  // The device may admit only one process.
      }
    }));
  }
  const bool worker_lives = shares.work_through(worker, 0);
  bool all_live = true;
  for (std::future<bool>& help : helping) all_live = help.get() && all_live;
  if (!all_live) helpers_.clear();
  if (!all_live || !worker_lives) troubled_problem_ = request.problem;
  return worker_lives;
}

}  // namespace textune
