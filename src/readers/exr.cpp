#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/input_file.hpp"
#include "data/library_readers.hpp"

namespace textune {
namespace {

/// Takes the colour or the grey with its alpha, or else every channel in the order of their names.
std::vector<std::string> exr_channels(const Imf::ChannelList& list,
                                      std::vector<std::string>& rest) {
  for (auto channel = list.begin(); channel != list.end(); ++channel)
    rest.emplace_back(channel.name());
  const bool has_colour = list.findChannel("R") != nullptr;
  const bool has_grey = list.findChannel("Y") != nullptr && list.findChannel("X") == nullptr;
  if (!has_colour && !has_grey) return std::exchange(rest, {});
  std::vector<std::string> taken;
  for (const char letter : std::string_view(has_colour ? "RGBA" : "YA")) {
    if (std::erase(rest, std::string(1, letter)) > 0) taken.emplace_back(1, letter);
  }
  return taken;
}

FileArray read_exr_part(const std::filesystem::path& file, ReadPart part) {
  Imf::MultiPartInputFile input(file.c_str(), 0);
  const Imf::Header& header = input.header(0);
  const Imath::Box2i window = header.dataWindow();
  std::vector<std::string> left_out;
  const std::vector<std::string> names = exr_channels(header.channels(), left_out);
  if (names.size() > max_channels || header.channels().findChannel("RY") != nullptr)
    throw file_error(file, "holds {}; save it as RGB",
                     names.size() > max_channels ? "too many channels" : "luminance and chroma");
  if (input.parts() > 1) left_out.emplace_back("its later parts");
  if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL)
    left_out.emplace_back("its smaller levels");
  Imf::PixelType type = header.channels()[names.at(0)].type;
  for (const std::string& name : names) {
    if (header.channels()[name].type != type) type = Imf::FLOAT;
  }
  FileArray array{.shape = {1, std::int64_t{window.max.y} - window.min.y + 1,
                            std::int64_t{window.max.x} - window.min.x + 1, std::ssize(names)},
                  .kind = type == Imf::UINT ? ChannelKind::unsigned_integer : ChannelKind::floating,
                  .element_bytes = type == Imf::HALF ? 2 : 4,
                  .is_picture = true,
                  .left_out = fmt::format("{}", fmt::join(left_out, ", ")),
                  .is_deflated = true};
  const std::int64_t size_bytes = array_bytes(array, file);
  check_host_memory(size_bytes, file.string());
  if (!input.partComplete(0)) throw file_error(file, "is truncated; write it again");
  if (part == ReadPart::header) return array;
  // The elements grow band by band, so that a damaged file fails before it takes much memory.
  array.elements.reserve(size_bytes);
  const std::size_t texel_bytes = names.size() * array.element_bytes;
  const std::size_t row_bytes = texel_bytes * array.shape[2];
  Imf::FrameBuffer frame;
  for (std::size_t c = 0; c < names.size(); ++c)
    frame.insert(names[c], Imf::Slice::Make(type, array.elements.data() + c * array.element_bytes,
                                            window, texel_bytes, row_bytes));
  Imf::InputPart picture(input, 0);
  picture.setFrameBuffer(frame);
  for (std::int64_t row = 0; row < array.shape[1];) {
    const std::int64_t end = std::min(row + 256, array.shape[1]);
    array.elements.resize(end * row_bytes);
    picture.readPixels(static_cast<int>(window.min.y + row),
                       static_cast<int>(window.min.y + end - 1));
    row = end;
  }
  return array;
}

}  // namespace

extern "C" void textune_read_exr(const std::filesystem::path& file, ReadPart part,
                                 FileArray& array) try {
  array = read_exr_part(file, part);
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw file_error(file,
                   "is truncated, damaged or not a flat picture (OpenEXR says: {}); write it again",
                   error.what());
}

}  // namespace textune
