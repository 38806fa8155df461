// Reads KTX 2 files. An index gives the place of each level, which holds layers, faces and then
// slices.

#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "data/texture_file.hpp"

namespace textune {
namespace {

struct KtxHeader {
  std::array<char, 12> magic;
  std::uint32_t format, type_bytes, width, height, depth, layers, faces, levels, supercompression;
  std::array<std::uint32_t, 8> other_parts;
};
static_assert(sizeof(KtxHeader) == 80);

struct KtxLevel {
  std::uint64_t offset_bytes, size_bytes, inflated_bytes;
};

enum Supercompression : std::uint32_t { not_supercompressed, basis_lz, zstandard, deflate_stream };

/// Vulkan numbers its plain formats in runs: one for each count of channels, with a place for each
/// type.
std::optional<FileTexel> plain_ktx_texel(std::uint32_t number) {
  using enum Scalar;
  using Run = std::vector<std::optional<Scalar>>;
  const Run of_8_bits{unorm8, snorm8, {}, {}, u8, i8, srgb8};
  const Run of_16_bits{unorm16, snorm16, {}, {}, u16, i16, f16};
  const Run of_32_bits{u32, i32, f32};
  if (number >= 9 && number <= 57) {
    // The runs are R, RG, RGB, BGR, RGBA, BGRA, and RGBA as one word.
    const std::uint32_t run = (number - 9) / 7;
    const std::optional<Scalar> scalar = of_8_bits[(number - 9) % 7];
    const int channels = std::array{1, 2, 3, 3, 4, 4, 4}[run];
    // Vulkan decodes the second of two sRGB channels, which in textune is alpha.
    if (!scalar || (scalar == srgb8 && channels == 2)) return {};
    const Format format{*scalar, channels};
    return run == 3 || run == 5 ? FileTexel::blue_first(format, channels) : FileTexel{format};
  }
  for (const auto& [first, run] :
       {std::pair{70U, of_16_bits}, {98U, of_32_bits}, {110U, Run{{}, {}, f64}}}) {
    const std::size_t place = number - first;
    if (number >= first && place < 4 * run.size() && run[place % run.size()])
      return FileTexel{{*run[place % run.size()], static_cast<int>(place / run.size()) + 1}};
  }
  return {};
}

FileTexel ktx_texel(const KtxHeader& header, const std::filesystem::path& file) {
  using enum Scalar;
  const std::uint32_t number = header.format;
  if (number == 0 || header.supercompression == basis_lz)
    refuse_mobile_compression(file, "Basis Universal");
  if (const auto plain = plain_ktx_texel(number)) return *plain;
  if (number == 64 || number == 122 || number == 123)
    return {format_of(number == 64 ? rgb10a2 : number == 122 ? rg11b10f : rgb9e5, 1)};
  // BC1 comes twice, without alpha and with it.
  constexpr std::array blocks{bc1, bc1_srgb,   bc1, bc1_srgb,   bc2,  bc2_srgb,    bc3, bc3_srgb,
                              bc4, bc4_signed, bc5, bc5_signed, bc6h, bc6h_signed, bc7, bc7_srgb};
  if (number >= 131 && number <= 146) return {format_of(blocks[number - 131], 1)};
  if (number >= 147 && number <= 156) refuse_mobile_compression(file, "ETC2");
  if ((number >= 157 && number <= 184) || number / 1000 == 1000066 || number / 1000 == 1000288)
    refuse_mobile_compression(file, "ASTC");
  throw file_error(file, "holds Vulkan format {}, which is not supported; convert it to RGBA",
                   number);
}

/// Inflates one level as it is read.
class InflatedLevel {
 public:
  InflatedLevel(std::FILE* stream, const KtxLevel& level, bool is_zstandard,
                const std::filesystem::path& file)
      : stream_(stream),
        left_bytes_(level.size_bytes),
        file_(file),
        zstandard_(is_zstandard ? ZSTD_createDStream() : nullptr) {
    if (!is_zstandard) inflateInit(&zlib_);
  }
  InflatedLevel(const InflatedLevel&) = delete;
  InflatedLevel& operator=(const InflatedLevel&) = delete;
  ~InflatedLevel() {
    ZSTD_freeDStream(zstandard_);
    inflateEnd(&zlib_);
  }

  std::size_t read(std::byte* into, std::size_t count) {
    ZSTD_outBuffer out{into, count, 0};
    while (out.pos < count && !has_ended_ && step(out)) {
    }
    return out.pos;
  }

  /// The stream's checksum comes after its last byte.
  void check_end() {
    std::byte extra{};
    if (read(&extra, 1) != 0 || !has_ended_) throw damaged("it doesn't end with its level");
  }

 private:
  [[nodiscard]] InputError damaged(std::string_view why) const {
    return file_error(file_, "its supercompressed data is damaged ({}); write it again", why);
  }

  /// Returns whether it got any further.
  bool step(ZSTD_outBuffer& out) {
    if (in_.pos == in_.size) {
      in_ = {buffer_.data(),
             std::fread(buffer_.data(), 1, std::min<std::uint64_t>(buffer_.size(), left_bytes_),
                        stream_),
             0};
      left_bytes_ -= in_.size;
    }
    const std::size_t before = in_.pos + out.pos;
    if (zstandard_ != nullptr) {
      const std::size_t status = ZSTD_decompressStream(zstandard_, &out, &in_);
      if (ZSTD_isError(status) != 0) throw damaged(ZSTD_getErrorName(status));
      has_ended_ = status == 0 && in_.pos == in_.size && left_bytes_ == 0;
    } else {
      zlib_.next_in = buffer_.data() + in_.pos;
      zlib_.avail_in = static_cast<uInt>(in_.size - in_.pos);
      zlib_.next_out = static_cast<Bytef*>(out.dst) + out.pos;
      zlib_.avail_out = static_cast<uInt>(out.size - out.pos);
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        throw damaged(zError(status));
      in_.pos = in_.size - zlib_.avail_in;
      out.pos = out.size - zlib_.avail_out;
      has_ended_ = status == Z_STREAM_END;
    }
    return in_.pos + out.pos > before;
  }

  std::FILE* stream_;
  std::uint64_t left_bytes_;
  const std::filesystem::path& file_;
  ZSTD_DStream* zstandard_;
  z_stream zlib_{};
  std::array<Bytef, 1 << 16> buffer_;
  ZSTD_inBuffer in_{};
  bool has_ended_ = false;
};

void check_level_place(const KtxLevel& level, int number, std::uint64_t needed, bool is_deflated,
                       const std::filesystem::path& file) {
  const auto size = static_cast<std::uint64_t>(file_bytes(file));
  if (level.offset_bytes > size || level.size_bytes > size - level.offset_bytes)
    throw file_error(file, "is truncated: its level {} lies past its end; write it again", number);
  // Neither kind of supercompression shrinks data by more than this.
  constexpr std::uint64_t best_ratio = 1 << 15;
  if (is_deflated ? level.inflated_bytes == needed && needed / best_ratio <= level.size_bytes
                  : level.size_bytes == needed)
    return;
  throw file_error(
      file, "its header claims {} bytes for level {}, which the level doesn't hold; write it again",
      needed, number);
}

}  // namespace

FileArray read_ktx2(const std::filesystem::path& file, ReadPart part) {
  const InputStream stream = open_input(file);
  const auto header = read_texture_header<KtxHeader>(stream.get(), file);
  const FileTexel texel = ktx_texel(header, file);
  if (header.supercompression > deflate_stream) {
    throw file_error(file, "has supercompression {}, which is not supported; use Zstandard or none",
                     header.supercompression);
  }
  if (header.faces != 1 && header.faces != 6)
    throw file_error(file, "its header describes {} faces; write it again", header.faces);
  FileArray array = texture_array(file, texel.format, header.width, header.height, header.depth,
                                  header.layers, header.faces == 6, header.levels);
  array.is_deflated = header.supercompression != not_supercompressed;
  const Image image = array.texture.value();
  std::vector<KtxLevel> index;
  for (int level = 0; level < image.levels; ++level) {
    index.push_back(read_texture_header<KtxLevel>(stream.get(), file));
    check_level_place(index.back(), level, texel.bytes_in_file(level_box(image, level)),
                      array.is_deflated, file);
  }
  if (part == ReadPart::header) return array;
  const std::vector<Bytes*> levels = reserve_levels(array);
  for (int level = 0; level < image.levels; ++level) {
    std::fseek(stream.get(), static_cast<long>(index[level].offset_bytes), SEEK_SET);
    const Extent box = level_box(image, level);
    if (!array.is_deflated) {
      append_texels(bytes_from(stream.get()), texel, box, *levels[level], file);
      continue;
    }
    InflatedLevel inflated(stream.get(), index[level], header.supercompression == zstandard, file);
    append_texels(std::bind_front(&InflatedLevel::read, &inflated), texel, box, *levels[level],
                  file);
    inflated.check_end();
  }
  return array;
}

}  // namespace textune
