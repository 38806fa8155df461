// The library reads the header. It would also read the voxels, but turns NaN into 0 as it does.

#include <nifti2_io.h>
#include <zlib.h>

#include <cmath>
#include <cstring>
#include <map>
#include <memory>

#include "data/input_file.hpp"
#include "data/library_readers.hpp"
#include "readers/volume_shape.hpp"

namespace textune {
namespace {

FileArray nifti_array(const nifti_image& image, const std::filesystem::path& file) {
  using enum ChannelKind;
  // Each type has a kind and a count of channels.
  static const std::map<int, std::pair<ChannelKind, int>> types{
      {DT_UINT8, {unsigned_integer, 1}},  {DT_INT8, {signed_integer, 1}},
      {DT_UINT16, {unsigned_integer, 1}}, {DT_INT16, {signed_integer, 1}},
      {DT_UINT32, {unsigned_integer, 1}}, {DT_INT32, {signed_integer, 1}},
      {DT_UINT64, {unsigned_integer, 1}}, {DT_INT64, {signed_integer, 1}},
      {DT_FLOAT32, {floating, 1}},        {DT_FLOAT64, {floating, 1}},
      {DT_COMPLEX64, {floating, 2}},      {DT_COMPLEX128, {floating, 2}},
      {DT_RGB24, {unsigned_integer, 3}},  {DT_RGBA32, {unsigned_integer, 4}}};
  if (!types.contains(image.datatype)) {
    throw file_error(file, "holds {}, which is not supported; save it as float32",
                     nifti_datatype_string(image.datatype));
  }
  const auto [kind, channels] = types.at(image.datatype);
  FileArray array{
      .kind = kind, .element_bytes = image.nbyper / channels, .white = channels > 2 ? 255.0 : 0};
  set_volume_shape(array, {&image.dim[1], &image.dim[1 + image.ndim]}, channels);
  return array;
}

/// Reads the numbers a piece at a time, so that they are never all held twice.
Bytes scaled_voxels(const ReadBytes& read, const nifti_image& image, FileArray piece,
                    const FileArray& scaled, const std::filesystem::path& file) {
  const Format format{scaled.element_bytes == 8 ? Scalar::f64 : Scalar::f32};
  const auto read_scaled = [&](std::byte* into, std::size_t size_bytes) {
    piece.elements.resize(size_bytes / scaled.element_bytes * piece.element_bytes);
    const std::size_t count =
        read(piece.elements.data(), piece.elements.size()) / piece.element_bytes;
    if (image.byteorder != nifti_short_order()) swap_byte_order(piece);
    Texel value{};
    for (std::size_t i = 0; i < count; ++i) {
      value[0] = element_at(piece, i) * image.scl_slope + image.scl_inter;
      encode(format, value, into + i * scaled.element_bytes);
    }
    return count * scaled.element_bytes;
  };
  return read_claimed(read_scaled, array_bytes(scaled, file), file);
}

}  // namespace

extern "C" void textune_read_nifti(const std::filesystem::path& file, ReadPart part,
                                   FileArray& array) {
  nifti_set_debug_level(0);
  const std::unique_ptr<nifti_image, void (*)(nifti_image*)> image(
      nifti_image_read(file.c_str(), 0), nifti_image_free);
  if (!image)
    throw file_error(file,
                     "has no whole NIfTI header; write it again, and name it .nii or .nii.gz");
  const FileArray stored = array = nifti_array(*image, file);
  const bool is_scaled = stored.white == 0 && image->scl_slope != 0 &&
                         (image->scl_slope != 1 || image->scl_inter != 0);
  if (is_scaled) {
    array.kind = ChannelKind::floating;
    array.element_bytes = std::max(stored.element_bytes, 4);
  }
  array.is_deflated = nifti_is_gzfile(image->iname) != 0;
  const std::int64_t stored_bytes = array_bytes(stored, file);
  if (const std::int64_t held = file_bytes(image->iname) - image->iname_offset;
      !array.is_deflated && held < stored_bytes) {
    throw file_error(
        file, "is truncated: its header claims {} bytes of voxels, and it has {}; write it again",
        stored_bytes, std::max<std::int64_t>(held, 0));
  }
  check_host_memory(array_bytes(array, file), file.string());
  if (part == ReadPart::header) return;
  // zlib reads a file that isn't compressed as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(image->iname, "rbe"), gzclose);
  gzseek(stream.get(), image->iname_offset, SEEK_SET);
  const auto read = [&](std::byte* into, std::size_t count) {
    const int got = gzread(stream.get(), into, static_cast<unsigned>(count));
    int status = Z_OK;
    gzerror(stream.get(), &status);
    if (status == Z_OK) return static_cast<std::size_t>(std::max(got, 0));
    throw file_error(file, "is {}; write it again",
                     status == Z_BUF_ERROR ? "truncated" : "damaged");
  };
  array.elements = is_scaled ? scaled_voxels(read, *image, stored, array, file)
                             : read_claimed(read, stored_bytes, file);
  if (!is_scaled && image->byteorder != nifti_short_order()) swap_byte_order(array);
  // A read past the end compares the checksum.
  std::byte extra{};
  read(&extra, 1);
}

}  // namespace textune
