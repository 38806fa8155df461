#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstring>
#include <span>

#include "data/file_array.hpp"
#include "data/input_file.hpp"
#include "data/tiff_notes.hpp"

namespace textune {
namespace {

// Before version 4.5, libtiff has one error handler for the whole process.
thread_local std::string first_tiff_error;

void record_tiff_error(const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 200> message{};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  if (first_tiff_error.empty()) first_tiff_error = message.data();
  std::ranges::replace(first_tiff_error, '\n', ' ');
}

/// Sample `index` of a row in which samples of any width lie end to end, high bits first.
std::uint16_t packed_sample(const std::byte* row, std::int64_t index, int bits) {
  unsigned code = 0;
  for (std::int64_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
    code = code << 1 | (std::to_integer<unsigned>(row[bit / 8]) >> (7 - bit % 8) & 1);
  }
  return static_cast<std::uint16_t>(code);
}

/// A strip or a tile, of all channels or of one plane.
struct TiffBlock {
  std::int64_t x = 0;
  std::int64_t y = 0;
  int first_channel = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
  int channels = 0;
};

class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& file) : file_(file) {
    TIFFSetErrorHandler(record_tiff_error);
    TIFFSetWarningHandler(nullptr);
    first_tiff_error.clear();
    tiff_.reset(TIFFOpen(file.c_str(), "rm"));
    if (!tiff_) throw damaged();
  }

  /// Calls `visit` on each page but thumbnails and masks.
  void for_each_page(const auto& visit) {
    if (TIFFSetDirectory(tiff_.get(), 0) != 1) throw damaged();
    bool last_page = false;
    do {
      if ((tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
          0) {
        visit();
      }
      first_tiff_error.clear();
      last_page = TIFFLastDirectory(tiff_.get()) != 0;
    } while (!last_page && TIFFReadDirectory(tiff_.get()) == 1);
    if (!last_page) throw damaged();
  }

  [[nodiscard]] FileArray describe_page() const {
    const std::int64_t width = tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const std::int64_t height = tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    if (needs_colour_conversion()) return picture_array(height, width, 3, 8);
    const auto sample_format = tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const bool whole_bytes = bits() == 8 || bits() == 16 || bits() == 32 || bits() == 64;
    const bool is_unsigned = sample_format == SAMPLEFORMAT_UINT;
    const bool known = is_unsigned
                           ? whole_bytes || (bits() > 0 && bits() < 16)
                           : whole_bytes && (sample_format == SAMPLEFORMAT_INT ||
                                             (sample_format == SAMPLEFORMAT_IEEEFP && bits() > 8));
    if (!known || photometric() > PHOTOMETRIC_RGB) {
      throw file_error(file_,
                       "has {}-bit samples of format {} and photometric kind {}; convert it to "
                       "grey or RGB, in integers or floats",
                       bits(), sample_format, photometric());
    }
    FileArray page =
        picture_array(height, width, tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL), bits());
    if (!is_unsigned || bits() > 16) page.white = 0;
    if (sample_format == SAMPLEFORMAT_INT) page.kind = ChannelKind::signed_integer;
    if (sample_format == SAMPLEFORMAT_IEEEFP) page.kind = ChannelKind::floating;
    return page;
  }

  [[nodiscard]] std::string description() const {
    const char* text = nullptr;
    TIFFGetField(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
    return text == nullptr ? "" : text;
  }

  /// MetaMorph keeps one entry for each slice in a tag of its own.
  [[nodiscard]] std::int64_t metamorph_slices() const {
    constexpr ttag_t slice_table = 33629;
    std::uint32_t count = 0;
    void* entries = nullptr;
    if (TIFFFindField(tiff_.get(), slice_table, TIFF_ANY) == nullptr) return 1;
    return TIFFGetField(tiff_.get(), slice_table, &count, &entries) == 1 ? count : 1;
  }

  /// Throws unless the file can hold that many slices, each stored like this page and after it.
  void check_following(std::int64_t slices) const {
    const std::uint32_t last = TIFFNumberOfStrips(tiff_.get()) - 1;
    const bool plain = tag<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                       TIFFIsTiled(tiff_.get()) == 0 && !needs_colour_conversion();
    if (!plain) {
      throw file_error(file_, "describes {} slices in one page; save a page for each slice",
                       slices);
    }
    const auto bytes = static_cast<double>(stored_page_bytes());
    const auto start = static_cast<double>(TIFFGetStrileOffset(tiff_.get(), 0));
    const auto end = static_cast<double>(TIFFGetStrileOffset(tiff_.get(), last) +
                                         TIFFGetStrileByteCount(tiff_.get(), last));
    // A page directory among those bytes shows that they are not texels.
    const auto directory = static_cast<double>(TIFFCurrentDirOffset(tiff_.get()));
    const double stop = start + bytes * static_cast<double>(slices);
    if (end != start + bytes || stop > static_cast<double>(file_bytes(file_)) ||
        (directory >= start && directory < stop)) {
      throw file_error(
          file_, "is truncated: it describes {} slices, and holds fewer; write it again", slices);
    }
  }

  /// Reads this page, or the slice that lies `following` places after it and has no page.
  void read_page(const FileArray& stack, std::byte* page, std::int64_t following) const {
    if (needs_colour_conversion()) return read_as_rgb(stack, page);
    const bool planar = tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
    TiffBlock block{.width = tiled ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : stack.shape[2],
                    .height = tiled ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                                    : std::min<std::int64_t>(
                                          tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), stack.shape[1]),
                    .channels = planar ? 1 : static_cast<int>(stack.shape[3])};
    const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff_.get()) : TIFFStripSize(tiff_.get());
    if (block_bytes <= 0 || block.width < 1 || block.height < 1) throw damaged();
    if (tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
      throw file_error(file_, "keeps a volume in one page; save a page for each slice");
    }
    check_host_memory(block_bytes, file_.string());
    Bytes buffer(static_cast<std::size_t>(block_bytes));
    std::uint32_t index = 0;
    for (; block.first_channel < stack.shape[3]; block.first_channel += block.channels) {
      for (block.y = 0; block.y < stack.shape[1]; block.y += block.height) {
        for (block.x = 0; block.x < stack.shape[2]; block.x += block.width) {
          const tmsize_t read = following > 0
                                    ? read_following(index, following, buffer)
                                    : (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                                          tiff_.get(), index, buffer.data(), block_bytes);
          ++index;
          place(block, {buffer.data(), static_cast<std::size_t>(std::max<tmsize_t>(read, 0))},
                stack, page);
        }
      }
    }
  }

 private:
  template <class T>
  [[nodiscard]] T tag(ttag_t name, T value = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), name, &value);
    return value;
  }
  [[nodiscard]] int bits() const { return tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE); }
  [[nodiscard]] int photometric() const {
    return tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  }
  [[nodiscard]] bool needs_colour_conversion() const {
    return photometric() == PHOTOMETRIC_PALETTE || photometric() == PHOTOMETRIC_YCBCR;
  }

  [[nodiscard]] InputError damaged() const {
    return file_error(file_, "is a truncated or damaged TIFF file ({}); write it again",
                      first_tiff_error.empty() ? "data is missing" : first_tiff_error);
  }

  [[nodiscard]] std::uint64_t stored_page_bytes() const {
    std::uint64_t bytes = 0;
    for (std::uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff_.get()); ++strip) {
      bytes += TIFFGetStrileByteCount(tiff_.get(), strip);
    }
    return bytes;
  }

  tmsize_t read_following(std::uint32_t strip, std::int64_t following, Bytes& buffer) const {
    const std::uint64_t at =
        TIFFGetStrileOffset(tiff_.get(), strip) + following * stored_page_bytes();
    const tmsize_t read =
        ::pread(TIFFFileno(tiff_.get()), buffer.data(), buffer.size(), static_cast<off_t>(at));
    const int size = bits() % 8 == 0 ? bits() / 8 : 1;
    for (tmsize_t i = 0; TIFFIsByteSwapped(tiff_.get()) != 0 && i + size <= read; i += size) {
      std::reverse(buffer.begin() + i, buffer.begin() + i + size);
    }
    return read;
  }

  void place(const TiffBlock& block, std::span<const std::byte> data, const FileArray& stack,
             std::byte* page) const {
    const int sample_bits = bits();
    const int size = stack.element_bytes;
    const std::int64_t row_bytes = ceil_div(block.width * block.channels * sample_bits, 8);
    const std::int64_t rows = std::min(block.height, stack.shape[1] - block.y);
    const std::int64_t samples = std::min(block.width, stack.shape[2] - block.x) * block.channels;
    if (std::ssize(data) < rows * row_bytes) throw damaged();
    const bool inverted = photometric() == PHOTOMETRIC_MINISWHITE && stack.white != 0;
    const std::int64_t step = stack.shape[3] / block.channels * size;
    for (std::int64_t y = 0; y < rows; ++y) {
      const std::byte* from = data.data() + y * row_bytes;
      const std::int64_t texel = (block.y + y) * stack.shape[2] + block.x;
      std::byte* to = page + (texel * stack.shape[3] + block.first_channel) * size;
      if (sample_bits % 8 == 0 && step == size && !inverted) {
        std::memcpy(to, from, static_cast<std::size_t>(samples * size));
        continue;
      }
      for (std::int64_t i = 0; i < samples; ++i) {
        std::uint64_t code = sample_bits % 8 == 0 ? 0 : packed_sample(from, i, sample_bits);
        if (sample_bits % 8 == 0) std::memcpy(&code, from + i * size, size);
        if (inverted && block.first_channel + i % block.channels == 0) {
          code = static_cast<std::uint64_t>(stack.white) - code;
        }
        std::memcpy(to + i * step, &code, size);
      }
    }
  }

  void read_as_rgb(const FileArray& stack, std::byte* page) const {
    check_host_memory(stack.shape[1] * stack.shape[2] * 4, file_.string());
    std::vector<std::uint32_t> colours(static_cast<std::size_t>(stack.shape[1] * stack.shape[2]));
    // Asking for the file's own orientation keeps the rows in their stored order.
    if (TIFFReadRGBAImageOriented(tiff_.get(), static_cast<std::uint32_t>(stack.shape[2]),
                                  static_cast<std::uint32_t>(stack.shape[1]), colours.data(),
                                  tag<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 1) {
      throw damaged();
    }
    for (std::size_t i = 0; i < colours.size(); ++i) std::memcpy(page + 3 * i, &colours[i], 3);
  }

  const std::filesystem::path& file_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace

FileArray read_tiff(const std::filesystem::path& file, ReadPart part) {
  TiffFile tiff(file);
  FileArray stack;
  std::vector<std::string> descriptions;
  tiff.for_each_page([&] {
    const FileArray page = tiff.describe_page();
    descriptions.push_back(tiff.description());
    if (descriptions.size() == 1) stack = page;
    if (page.shape != stack.shape || page.kind != stack.kind || page.white != stack.white ||
        page.element_bytes != stack.element_bytes) {
      throw file_error(file,
                       "page {} differs from page 1 in size or sample type; a stack's pages "
                       "must agree",
                       descriptions.size());
    }
  });
  if (descriptions.empty()) throw file_error(file, "holds only thumbnails; save the full picture");
  const TiffStack noted = read_tiff_notes(descriptions, stack, file);
  std::int64_t slices_in_page = descriptions.size() == 1 ? noted.slices : 1;
  if (descriptions.size() == 1) {
    tiff.for_each_page([&] {
      slices_in_page = std::max(slices_in_page, tiff.metamorph_slices());
      if (slices_in_page > 1) tiff.check_following(slices_in_page);
    });
  }
  stack.shape[0] = std::ssize(descriptions) * slices_in_page;
  stack.pages_may_be_channels = noted.are_channels;
  const std::int64_t bytes = array_bytes(stack, file);
  check_host_memory(bytes, file.string());
  if (part == ReadPart::header) return stack;

  const auto page_bytes = static_cast<std::size_t>(bytes / stack.shape[0]);
  stack.elements.reserve(static_cast<std::size_t>(bytes));
  tiff.for_each_page([&] {
    for (std::int64_t following = 0; following < slices_in_page; ++following) {
      stack.elements.resize(stack.elements.size() + page_bytes);
      tiff.read_page(stack, &stack.elements[stack.elements.size() - page_bytes], following);
    }
  });
  return stack;
}

}  // namespace textune
