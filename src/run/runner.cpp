#include "run/runner.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <mutex>

#include "data/problem_data.hpp"
#include "run/fitted_problem.hpp"
#include "run/job.hpp"

namespace textune {
namespace {

/// A forked child has none of a driver's threads, so its first call would hang or crash.
bool is_forked_child() {
  static const pid_t first_user = getpid();
  return getpid() != first_user;
}

void refuse_forked_child() {
  if (!is_forked_child()) return;
  throw UnavailableError(
      "this process was forked from one that had opened a device; start it with \"spawn\"");
}

/// Has the device to itself for one of the Runner's calls, on the caller's stream.
class Visit {
 public:
  Visit(std::mutex& turn, Device& device, const Call& call)
      : lock_((refuse_forked_child(), turn)), device_(device) {
    try {
      device.enter(call.stream);
    } catch (...) {
      device.leave();
      throw;
    }
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    // After an error, the caller may free memory that queued work still reads.
    try {
      if (std::uncaught_exceptions() > exceptions_) device_.finish();
    } catch (const DeviceError&) {  // The first error is the one to report.
    }
    device_.leave();
  }

 private:
  std::scoped_lock<std::mutex> lock_;
  Device& device_;
  int exceptions_ = std::uncaught_exceptions();
};

/// A text that is equal for the calls that one Job serves.
std::string job_key(const Call& call, const KeptImages& kept,
                    std::span<const CallParameter> parameters) {
  std::string key;
  const auto add = [&](const auto& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const auto add_array = [&](const std::string& name, const ArrayView& array, bool is_image) {
    key += name;
    add(array.shape.size());
    std::ranges::for_each(array.shape, add);
    if (!is_image) return;
    std::ranges::for_each(array.strides_bytes, add);
    add(lead_bytes(array));
  };
  for (const auto& [name, array] : call.arrays) {
    const auto parameter = std::ranges::find(parameters, name, &CallParameter::name);
    add_array(name, array, parameter != parameters.end() && parameter->role == Role::image);
  }
  for (const auto& [name, image] : kept) add_array("&" + name, image->view, true);
  for (const auto& [name, numbers] : call.scalars) key += "=" + name;
  std::ranges::for_each(call.output_extent, add);
  return key;
}

bool touches_host(const Call& call) {
  const auto on_host = [](const auto& named) { return !named.second.on_device(); };
  return std::ranges::any_of(call.arrays, on_host) || std::ranges::any_of(call.outputs, on_host);
}

}  // namespace

struct Runner::State {
  using Images = std::map<std::string, KeptImage>;
  struct KeyedJob {
    Binding binding;
    std::string key;
    const Tuned* tuned;
    std::unique_ptr<Job> job;
  };

  void keep_image(const ArrayView& array, KeptImage& image) {
    const std::size_t size = array.memory().size();
    if (!image.buffer || image.view.memory().size() != size)
      image.buffer = device->allocate(round_up(static_cast<std::int64_t>(size), 16));
    image.view = array;
    image.view.device.clear();
    image.version = ++last_number;
    copy_in(*device, array, *image.buffer);
  }

  void load_tuned_image(const Input& input) {
    if (tuned_images.contains(input.name)) return;
    HostImage image = load_input(input, 0);
    for (int level = 0; level < std::ssize(image.levels); ++level)
      keep_image(level_view(image, level), tuned_images[level_name(input.name, level)]);
  }

  /// The images that the call doesn't bring.
  KeptImages kept_for(const Call& call, Binding binding) {
    KeptImages kept;
    const std::vector<Input>& inputs = cases[0].problem.inputs;
    for (std::size_t i = 0; i < inputs.size() && parameters[i].role == Role::image; ++i) {
      const std::string& name = inputs[i].name;
      if (call.arrays.contains(name)) continue;
      const bool is_bound = binding != 0 && bindings.at(binding).contains(name);
      if (!is_bound && (i == 0 || inputs[i].data.empty()))
        throw ArgumentTypeError(name + ": the input is missing; give its texels");
      if (!is_bound) load_tuned_image(inputs[i]);
      for (const auto& [level, image] : is_bound ? bindings.at(binding) : tuned_images) {
        if (level.substr(0, level.find('[')) == name) kept[level] = &image;
      }
    }
    return kept;
  }

  [[nodiscard]] const Tuned& nearest_case(const Call& call) const {
    const Input& first = cases[0].problem.inputs[0];
    if (parameters[0].role != Role::image) return cases[0];
    const Extent box = level_box(fitted_input(first, call.arrays).image);
    return *std::ranges::min_element(cases, {}, [&](const Tuned& each) {
      const Extent tuned = level_box(each.problem.inputs[0].image);
      return tuned == box ? -1 : std::abs(std::log(1.0 * volume(box) / volume(tuned)));
    });
  }

  /// Keeps the jobs that ran last, as long as they are few and small.
  void drop_old_jobs() {
    constexpr std::size_t most_jobs = 32;
    std::int64_t room_bytes =
        std::min<std::int64_t>(device->info().limits.memory_bytes / 8, 1 << 30);
    auto old = jobs.begin();
    for (std::size_t count = 1; old != jobs.end() && count < most_jobs; ++old, ++count) {
      // The user chose to keep a binding's texels.
      if (old->binding == 0) room_bytes -= old->job->size_bytes();
      if (room_bytes < 0 && count > 1) break;
    }
    jobs.erase(old, jobs.end());
  }

  KeyedJob& job_for(const Call& call, Binding binding, const KeptImages& kept) {
    std::string key = job_key(call, kept, parameters);
    const auto found = std::ranges::find_if(
        jobs, [&](const KeyedJob& each) { return each.binding == binding && each.key == key; });
    if (found != jobs.end()) {
      jobs.splice(jobs.begin(), jobs, found);
      return jobs.front();
    }
    drop_old_jobs();
    Call whole = call;
    for (const auto& [name, image] : kept) whole.arrays[name] = image->view;
    const Tuned& tuned = nearest_case(whole);
    return jobs.emplace_front(KeyedJob{binding, std::move(key), &tuned,
                                       std::make_unique<Job>(*device, *kernels, tuned, whole)});
  }

  std::unique_ptr<Device> device;
  std::mutex turn;
  std::vector<std::string> warnings;
  std::vector<Tuned> cases;
  std::vector<CallParameter> parameters;
  std::optional<KernelPool> kernels;
  std::uint64_t last_number = 0;  ///< Bindings and versions are numbered from this.
  Images tuned_images;
  std::map<Binding, Images> bindings;
  std::list<KeyedJob> jobs;  ///< The one that ran last comes first.
};

Runner::Runner(const Results& results, const RunnerRequest& request)
    : state_(std::make_unique<State>()) {
  // Back ends find and probe their devices once for the whole process.
  static std::mutex opening;
  refuse_forked_child();
  const std::scoped_lock lock(opening);
  State& state = *state_;
  state.device = open_device_for(results, request);
  state.cases = choose_cases(results, request, state.device->info(), state.warnings);
  state.parameters = call_parameters(state.cases[0].problem);
  state.kernels.emplace(*state.device, 1, DiskCache::from_environment());
}

Runner::~Runner() {
  // The parent's objects are not the child's to free.
  if (is_forked_child()) std::ignore = state_.release();
  if (!state_) return;
  try {
    const Visit visit(state_->turn, *state_->device, {});
    state_->jobs.clear();
    state_->bindings.clear();
    state_->tuned_images.clear();
    state_->kernels.reset();
  } catch (const std::exception&) {  // A device that has failed frees what it can.
  }
}

const DeviceInfo& Runner::device() const { return state_->device->info(); }
const std::vector<Tuned>& Runner::cases() const { return state_->cases; }
const std::vector<CallParameter>& Runner::parameters() const { return state_->parameters; }
const std::vector<std::string>& Runner::warnings() const { return state_->warnings; }

std::vector<OutputArray> Runner::outputs_of(const Call& call, Binding binding) {
  check_call(parameters(), call, device().id);
  const Visit visit(state_->turn, *state_->device, call);
  return state_->job_for(call, binding, state_->kept_for(call, binding)).job->outputs();
}

RunReport Runner::run(const Call& call, Binding binding) {
  check_call(parameters(), call, device().id);
  const Visit visit(state_->turn, *state_->device, call);
  const KeptImages kept = state_->kept_for(call, binding);
  const State::KeyedJob& chosen = state_->job_for(call, binding, kept);
  RunReport report{chosen.tuned->case_id, chosen.job->run(call, kept)};
  if (call.waits || touches_host(call)) state_->device->finish();
  return report;
}

Runner::Binding Runner::keep(const Call& call, Binding binding) {
  check_call(parameters(), call, device().id);
  for (const auto& [name, array] : call.arrays) {
    const auto parameter = std::ranges::find(parameters(), name, &CallParameter::name);
    if (parameter != parameters().end() && parameter->role != Role::image)
      throw ArgumentTypeError(name + ": only images are bound; give it with each call");
  }
  for (const Input& input : cases()[0].problem.inputs) {
    if (call.arrays.contains(input.name)) fitted_input(input, call.arrays);
  }
  const Visit visit(state_->turn, *state_->device, call);
  if (binding == 0) binding = ++state_->last_number;
  State::Images& images = state_->bindings[binding];
  const auto is_laid_out_alike = [](const auto& kept, const auto& given) {
    return kept.first == given.first && kept.second.view.shape == given.second.shape &&
           kept.second.view.strides_bytes == given.second.strides_bytes;
  };
  if (!std::equal(images.begin(), images.end(), call.arrays.begin(), call.arrays.end(),
                  is_laid_out_alike)) {
    state_->jobs.remove_if([&](const State::KeyedJob& job) { return job.binding == binding; });
    images.clear();
  }
  for (const auto& [name, array] : call.arrays) state_->keep_image(array, images[name]);
  if (call.waits) state_->device->finish();
  return binding;
}

std::pair<Runner::Binding, std::uintptr_t> Runner::allocate(std::int64_t size_bytes) {
  const Visit visit(state_->turn, *state_->device, {});
  auto buffer = state_->device->allocate(size_bytes);
  const std::uintptr_t address = state_->device->handle_of(*buffer);
  const Binding binding = ++state_->last_number;
  state_->bindings[binding][""].buffer = std::move(buffer);
  return {binding, address};
}

void Runner::release(Binding binding) noexcept try {
  const Visit visit(state_->turn, *state_->device, {});
  state_->jobs.remove_if([&](const State::KeyedJob& job) { return job.binding == binding; });
  state_->bindings.erase(binding);
} catch (const std::exception&) {  // The Runner's end frees the rest.
}

}  // namespace textune
