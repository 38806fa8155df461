#include "data/tiff_notes.hpp"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "data/input_file.hpp"
#include "model/array_shape.hpp"

namespace textune {
namespace {

constexpr std::string_view hyperstack_way_out =
    "write its array with numpy.save, and give the axis of its channels as image.channel_axis";

std::optional<std::int64_t> count_after(const std::string& description, std::string_view key) {
  const std::size_t at = description.find(key);
  if (at == std::string::npos) return std::nullopt;
  return std::strtoll(description.c_str() + at + key.size(), nullptr, 10);
}

TiffStack imagej_stack(const std::string& description, std::int64_t pages,
                       const std::filesystem::path& file) {
  const std::int64_t images = count_after(description, "\nimages=").value_or(pages);
  for (const std::string_view key : {"\nchannels=", "\nslices=", "\nframes="}) {
    const std::int64_t count = count_after(description, key).value_or(1);
    if (count == images || count == 1) continue;
    throw file_error(file, "is an ImageJ hyperstack, with {}{} in {} images; {}", key.substr(1),
                     count, images, hyperstack_way_out);
  }
  return {images, count_after(description, "\nchannels=") == images};
}

/// The pages must run along one axis. The other axes may lie in other files of the set.
TiffStack ome_stack(const std::string& description, std::int64_t pages,
                    const std::filesystem::path& file) {
  const std::int64_t slices = count_after(description, "SizeZ=\"").value_or(1);
  const std::int64_t channels = count_after(description, "SizeC=\"").value_or(1);
  const std::int64_t times = count_after(description, "SizeT=\"").value_or(1);
  if (pages == 1 || slices == pages || times == pages) return {pages};
  if (channels == pages) return {pages, true};
  throw file_error(file,
                   "is an OME hyperstack, with {} slices, {} channels and {} times in {} pages; {}",
                   slices, channels, times, pages, hyperstack_way_out);
}

/// tifffile notes an array's shape, and spreads all its leading axes over the pages.
TiffStack shaped_stack(const nlohmann::json& note, std::int64_t pages, const FileArray& page,
                       const std::filesystem::path& file) {
  std::vector<std::int64_t> shape;
  for (const auto& length : note["shape"]) {
    if (length.is_number_integer() && length > 1) shape.push_back(length);
  }
  const std::size_t page_axes = squeezed(page.shape).size();
  if (shape.size() <= page_axes) return {pages};
  if (shape.size() > page_axes + 1) {
    throw file_error(file, "is a hyperstack, with more than one axis across its pages; {}",
                     hyperstack_way_out);
  }
  const auto axes = note.find("axes");
  // Pages past the first array's are further arrays, and stack as any pages do.
  return {std::max(shape.front(), pages), axes != note.end() && *axes == "CYX"};
}

}  // namespace

TiffStack read_tiff_notes(std::span<const std::string> descriptions, const FileArray& page,
                          const std::filesystem::path& file) {
  const std::int64_t pages = std::ssize(descriptions);
  const std::string& first = descriptions.front();
  const auto hides_slices = [](const std::string& description) {
    return description.find("\"truncated\": true") != std::string::npos;
  };
  if (pages > 1 && std::ranges::any_of(descriptions, hides_slices)) {
    throw file_error(file, "holds several stacks; save each in a file of its own");
  }
  const auto note = nlohmann::json::parse(first, nullptr, false);
  TiffStack stack{pages};
  if (first.starts_with("ImageJ=")) {
    stack = imagej_stack(first, pages, file);
  } else if (count_after(first, "SizeZ=\"")) {
    stack = ome_stack(first, pages, file);
  } else if (note.contains("shape") && note["shape"].is_array()) {
    stack = shaped_stack(note, pages, page, file);
  }
  if (stack.slices == pages || (pages == 1 && stack.slices > 1)) return stack;
  throw file_error(file, "describes {} slices, but has {} pages; write it again", stack.slices,
                   pages);
}

}  // namespace textune
