#include "run/call_files.hpp"

#include <algorithm>
#include <cstring>

#include "data/holes.hpp"
#include "data/json_text.hpp"
#include "data/kernel_buffers.hpp"
#include "data/problem_data.hpp"
#include "spec/spec.hpp"

namespace textune {
namespace {

/// The input that a spec would make of these files, given the tuned type and format.
Input input_from_files(const Input& tuned, const std::vector<std::string>& files,
                       const std::function<void(const std::string&)>& say) {
  const bool exists = std::filesystem::exists(files[0]);
  const std::optional<FileArray> first =
      exists ? read_array(files[0], ReadPart::header, {.is_image = true}) : std::nullopt;
  if (exists && !first) {  // Raw bytes don't tell their size, so they have the tuned one.
    Input raw = tuned;
    raw.data = files;
    return raw;
  }
  JsonMembers image;
  image.text("type", name_of(tuned.image.type)).text("format", to_string(tuned.image.format));
  if (first && first->texture && files.size() == 1 && tuned.image.levels == 1)
    image.plain("levels", 1);
  if (const auto axis = tuned.channel_axis; axis && first && !first->is_picture &&
                                            *axis < std::ssize(first->shape) &&
                                            first->shape[*axis] == tuned.image.format.channels)
    image.plain("channel_axis", *axis);
  std::vector<Override> overrides;
  overrides.reserve(files.size());
  for (const std::string& file : files) overrides.push_back({"data", file, "--data"});
  const std::string text =
      JsonMembers().raw("image", image.object()).text("pattern", "stream").object();
  Spec spec = Spec::parse(text, "the tuned problem", ".", overrides);
  spec.on_reading(say);
  return spec.problems(nullptr)[0].problem.inputs[0];
}

Bytes table_elements(const Table& table, ElementType type) {
  const Format format{type.bytes == 4 ? Scalar::f32 : Scalar::f64};
  Bytes bytes(table.values.size() * type.bytes);
  Texel number{};
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    number[0] = table.values[i];
    encode(format, number, &bytes[i * type.bytes]);
  }
  return bytes;
}

}  // namespace

void CallFiles::read_image(const Input& tuned, const std::vector<std::string>& files, Call& call) {
  const Input input = input_from_files(tuned, files, say_);
  files_.insert(files_.end(), input.data.begin(), input.data.end());
  HostImage& image = images_.emplace_back(load_input(input, 0));
  for (int level = 0; level < std::ssize(image.levels); ++level)
    call.arrays[level_name(tuned.name, level)] = level_view(image, level);
  if (tuned.sampler.skip_zero_weights || !data_has_holes(input)) return;
  warnings_.push_back(fmt::format(
      "{} holds NaN or infinities, and was tuned without sampler.skip_zero_weights, so they spread "
      "even to outputs that give them no weight; tune with that key or on such data",
      files[0]));
}

void CallFiles::read(const CallParameter& parameter, const std::vector<std::string>& files,
                     Call& call) {
  const std::string& name = parameter.name;
  if (parameter.role == Role::image)
    return read_image(*std::ranges::find(tuned_.inputs, name, &Input::name), files, call);
  if (files.size() > 1) throw InputError(name + ": several files are given; give one");
  if (parameter.role == Role::scalar || parameter.role == Role::out)
    throw InputError(name + (parameter.role == Role::out ? ": it is an output; name it with -o"
                                                         : ": it is a scalar; give it with --set"));
  files_.push_back(files[0]);
  ElementType type = parameter.type;
  if (tuned_.kernel) {
    const auto leaves = tuned_.kernel->leaves();
    const Format format = (*std::ranges::find(leaves, name, &KernelArgument::name))->format;
    tables_.push_back(initial_contents(
        tuned_, {.name = name, .kind = ArgumentKind::in, .format = format, .data = files[0]}));
  } else {
    if (parameter.role == Role::table) type.bytes = 8;
    tables_.push_back(table_elements(load_table(files[0]), type));
  }
  call.arrays[name] = dense_host_view(tables_.back().data(), type, table_shape(files[0]));
}

}  // namespace textune
