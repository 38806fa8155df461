#include "data/array_writing.hpp"

#include <png.h>
#include <sys/mman.h>
#include <tiffio.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "data/input_file.hpp"
#include "model/array_shape.hpp"
#include "model/spelling.hpp"

namespace textune {
namespace {

static_assert(std::endian::native == std::endian::little);

enum class Container { npy, tiff, png, netpbm };

Container container_of(const std::filesystem::path& file) {
  const std::string extension = folded(file.extension().string());
  // A pipe or a device, such as /dev/stdout, has no extension.
  if (extension == ".npy" || extension.empty()) return Container::npy;
  if (extension == ".tif" || extension == ".tiff") return Container::tiff;
  if (extension == ".png") return Container::png;
  if (extension == ".pgm" || extension == ".ppm" || extension == ".pnm") return Container::netpbm;
  throw file_error(file, "can't be written as {}; name it .npy, .png, .tif, .pgm or .ppm",
                   file.extension().string());
}

int channels_of_picture(const FileArray& array) {
  return array.shape.size() == 3 ? static_cast<int>(std::min<std::int64_t>(array.shape[2], 5)) : 1;
}

std::string_view text_of_elements(const FileArray& array) {
  return {reinterpret_cast<const char*>(array.elements.data()), array.elements.size()};
}

std::string npy_contents(const FileArray& array) {
  const char kind = array.kind == ChannelKind::floating         ? 'f'
                    : array.kind == ChannelKind::signed_integer ? 'i'
                                                                : 'u';
  std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   kind, array.element_bytes, numpy_shape(array.shape));
  // The elements start at a multiple of 64 bytes, after 10 of preamble and the header's newline.
  header.resize(round_up(std::ssize(header) + 11, 64) - 11, ' ');
  header += '\n';
  return fmt::format("\x93NUMPY\x01{}{}{}{}{}", '\0', static_cast<char>(header.size() % 256),
                     static_cast<char>(header.size() / 256), header, text_of_elements(array));
}

FileArray picture_codes(const FileArray& floats, Scalar sampled, std::int64_t& clamped) {
  sampled = decoded_scalar(sampled);
  const ScalarTraits& source = traits(sampled);
  const bool is_small = source.kind != ChannelKind::floating && source.bytes <= 2;
  const double white = is_small && !source.normalized ? source.max_code() : 1;
  const Format format{sampled == Scalar::srgb8        ? Scalar::srgb8
                      : is_small && source.bytes == 2 ? Scalar::unorm16
                                                      : Scalar::unorm8,
                      channels_of_picture(floats)};
  FileArray codes{.shape = floats.shape, .element_bytes = traits(format.scalar).bytes};
  const std::int64_t pixels = floats.shape[0] * floats.shape[1];
  codes.elements.resize(pixels * block_bytes(format));
  const double rounding = 0.5 / traits(format.scalar).max_code();
  Texel texel{};
  for (std::int64_t i = 0; i < pixels; ++i) {
    for (int c = 0; c < format.channels; ++c) {
      texel[c] = element_at(floats, i * format.channels + c) / white;
      if (!(texel[c] >= -rounding && texel[c] <= 1 + rounding)) ++clamped;
    }
    encode(format, texel, &codes.elements[i * block_bytes(format)]);
  }
  return codes;
}

std::string png_contents(const FileArray& codes, const std::filesystem::path& file) {
  struct Encoder {
    png_structp png;
    png_infop info = png_create_info_struct(png);
    ~Encoder() { png_destroy_write_struct(&png, &info); }
  };
  const auto fail = [](png_structp png, png_const_charp message) {
    throw file_error(*static_cast<const std::filesystem::path*>(png_get_error_ptr(png)),
                     "can't be written as PNG ({}); name it .npy", message);
  };
  Encoder encoder{png_create_write_struct(
      PNG_LIBPNG_VER_STRING, const_cast<std::filesystem::path*>(&file), fail, nullptr)};
  if (encoder.info == nullptr) throw std::bad_alloc();
  std::string contents;
  const auto append = [](png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
  };
  png_set_write_fn(encoder.png, &contents, append, [](png_structp) {});
  constexpr std::array colours{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGBA};
  png_set_IHDR(encoder.png, encoder.info, codes.shape[1], codes.shape[0], 8 * codes.element_bytes,
               colours.at(channels_of_picture(codes) - 1), PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(encoder.png, encoder.info);
  png_set_swap(encoder.png);
  const std::size_t row_bytes = codes.elements.size() / codes.shape[0];
  for (std::size_t at = 0; at < codes.elements.size(); at += row_bytes)
    png_write_row(encoder.png, reinterpret_cast<png_const_bytep>(&codes.elements[at]));
  png_write_end(encoder.png, nullptr);
  return contents;
}

std::string netpbm_contents(FileArray codes) {
  swap_byte_order(codes);
  return fmt::format("P{}\n{} {}\n{}\n{}", channels_of_picture(codes) == 1 ? 5 : 6, codes.shape[1],
                     codes.shape[0], codes.element_bytes == 1 ? 255 : 65535,
                     text_of_elements(codes));
}

/// libtiff seeks as it writes, so it is given a file in memory.
std::string tiff_contents(FileArray& array, const std::filesystem::path& file) {
  const bool is_big = array.elements.size() >= std::size_t{1} << 31;
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(
      TIFFFdOpen(memfd_create("tiff", MFD_CLOEXEC), file.c_str(), is_big ? "w8" : "w"), TIFFClose);
  const auto require = [&](bool holds) {
    if (!holds) throw file_error(file, "can't be written as TIFF; name it .npy");
  };
  require(tiff != nullptr);
  const int channels = channels_of_picture(array);
  const int sample_format = array.kind == ChannelKind::floating         ? SAMPLEFORMAT_IEEEFP
                            : array.kind == ChannelKind::signed_integer ? SAMPLEFORMAT_INT
                                                                        : SAMPLEFORMAT_UINT;
  for (const auto& [tag, value] : std::initializer_list<std::pair<int, std::int64_t>>{
           {TIFFTAG_IMAGEWIDTH, array.shape[1]},
           {TIFFTAG_IMAGELENGTH, array.shape[0]},
           {TIFFTAG_ROWSPERSTRIP, array.shape[0]},
           {TIFFTAG_SAMPLESPERPIXEL, channels},
           {TIFFTAG_BITSPERSAMPLE, 8 * array.element_bytes},
           {TIFFTAG_SAMPLEFORMAT, sample_format},
           {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
           {TIFFTAG_PHOTOMETRIC, channels > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
    TIFFSetField(tiff.get(), tag, static_cast<std::uint32_t>(value));
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (channels % 2 == 0) TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, 1, &alpha);
  require(TIFFWriteEncodedStrip(tiff.get(), 0, array.elements.data(), std::ssize(array.elements)) >
          0);
  require(TIFFWriteDirectory(tiff.get()) == 1);
  const int descriptor = TIFFFileno(tiff.get());
  std::string contents(lseek(descriptor, 0, SEEK_END), '\0');
  for (ssize_t done = 0, count = 0; done < std::ssize(contents); done += count) {
    count = pread(descriptor, &contents[done], contents.size() - done, done);
    require(count > 0);
  }
  return contents;
}

}  // namespace

void check_array_file(const FileArray& array, const std::filesystem::path& file) {
  const Container container = container_of(file);
  if (container == Container::npy) return;
  const int channels = channels_of_picture(array);
  if (array.shape.size() < 2 || array.shape.size() > 3 || channels > 4 ||
      (container == Container::netpbm && channels % 2 == 0)) {
    throw file_error(file, "such a picture can't hold an output of shape {}; name it .npy",
                     numpy_shape(array.shape));
  }
  if (container == Container::tiff || array.kind == ChannelKind::floating ||
      (array.kind == ChannelKind::unsigned_integer && array.element_bytes <= 2))
    return;
  throw file_error(file, "such a picture can't hold {}; name it .npy or .tif", element_name(array));
}

std::string array_file_contents(FileArray array, const std::filesystem::path& file, Scalar sampled,
                                std::vector<std::string>& warnings) {
  check_array_file(array, file);
  const Container container = container_of(file);
  if (container == Container::npy) return npy_contents(array);
  if (container == Container::tiff) return tiff_contents(array, file);
  std::int64_t clamped = 0;
  if (array.kind == ChannelKind::floating) array = picture_codes(array, sampled, clamped);
  if (clamped > 0) {
    warnings.push_back(fmt::format(
        "{}: {} values are NaN or lie outside black to white, and are clamped; .npy or .tif would "
        "keep them",
        file.string(), clamped));
  }
  return container == Container::png ? png_contents(array, file)
                                     : netpbm_contents(std::move(array));
}

}  // namespace textune
