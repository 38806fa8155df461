// Tells what kind of file a data file is, and hands it to its reader or refuses it.
#include <algorithm>
#include <array>
#include <cstring>

#include "data/file_array.hpp"
#include "data/input_file.hpp"
#include "data/library_readers.hpp"

namespace textune {
namespace {

using namespace std::string_view_literals;

/// A kind of file that no reader takes. Its bytes are not texels, whatever it is named.
struct ForeignKind {
  std::string_view name;
  std::string_view way_out;
  std::string_view extensions;  ///< Each is followed by a space.
  std::array<std::string_view, 3> signatures;
  std::size_t signature_at = 0;
};

constexpr std::string_view as_png = "save the picture as PNG";
constexpr std::string_view as_npy = "load its array in Python, and write that with numpy.save";
constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view as_blocks =
    "of the compressed formats only BC1 to BC7 are supported, so convert it to a DDS or KTX2 file "
    "of those, or save its texels as PNG";

// clang-format off
constexpr auto foreign_kinds = std::to_array<ForeignKind>({
    {"a KTX 1 texture", "convert it to KTX2", ".ktx ", {"\xabKTX 11"}},
    {"an ASTC texture", as_blocks, ".astc ", {"\x13\xab\xa1\x5c"}},
    {"an ETC or PVR texture", as_blocks, ".pvr .pkm ", {"PVR\x03", "PKM "}},
    {"a Basis texture", as_blocks, ".basis ", {}},
    {"a PFM picture", as_npy, ".pfm ", {"PF\n", "Pf\n"}},
    {"a PAM picture", as_png, ".pam ", {"P7\nWIDTH", "P7\nHEIGHT", "P7\n#"}},
    {"a GIF picture", as_png, ".gif ", {"GIF87a", "GIF89a"}},
    {"a WebP picture", as_png, ".webp ", {"WEBPVP8"}, 8},
    {"a BMP picture", as_png, ".bmp ", {}},
    {"a TGA picture", as_png, ".tga ", {}},
    {"a QOI picture", as_png, ".qoi ", {"qoif"}},
    {"a Photoshop picture", as_png, ".psd ", {"8BPS\0"sv}},
    {"a JPEG 2000 picture", as_png, ".jp2 .j2k ", {"\0\0\0\x0cjP  "sv, "\xff\x4f\xff\x51\0"sv}},
    {"a JPEG XL picture", as_png, ".jxl ", {"\0\0\0\x0cJXL "sv}},
    {"a HEIF or AVIF picture, or a video", as_png, ".heic .avif .mp4 ", {"ftyp"}, 4},
    {"a DICOM file", as_npy, ".dcm ", {"DICM"}, 128},
    {"a MetaImage volume", as_npy, ".mha .mhd ", {"ObjectType =", "NDims ="}},
    {"an MRC volume", as_npy, ".mrc ", {"MAP D", "MAP \x11\x11"}, 208},
    {"a VTK file", as_npy, ".vtk .vti ", {"# vtk DataFile", "<VTKFile"}},
    {"a VDB volume", as_npy, ".vdb .nvdb ", {" BDV\0\0\0\0"sv, "NanoVDB"}},
    {"a FITS file", as_npy, ".fits ", {"SIMPLE  ="}},
    {"an HDF5 or NetCDF file", as_npy, ".h5 .hdf5 .nc ", {"\x89HDF\r\n", "CDF\x01\0"sv, "CDF\x02\0"sv}},
    {"a MATLAB file", as_npy, ".mat ", {"MATLAB "}},
    {"a safetensors file", as_npy, ".safetensors ", {"\0\0\0\0{\""sv}, 4},
    {"a Python pickle", as_npy, ".pkl .pickle ",
     {"\x80\x02\x8a\x0a\x6c\xfc", "\x80\x02" "cnumpy", "\x80\x03" "cnumpy"}},
    {"a Python pickle", as_npy, "", {"\x8c\x15numpy.core", "\x8c\x16numpy._core", "\x8c\x13numpy._core"}, 11},
    {"a zip archive", as_npy, ".zip .pt .pth ", {}},
    {"a compressed file", unpack, ".gz .xz .zst .7z ",
     {"\xfd" "7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf\x27\x1c"}},
    {"a compressed file", unpack, ".bz2 ", {"1AY&SY"}, 4},
    {"a tar archive", unpack, ".tar ", {"ustar"}, 257},
    {"a Git LFS pointer", "fetch the file itself with git lfs pull", "", {"version https://git-lfs"}},
    {"a document", "name a file of texels", ".pdf .html .xml ", {"%PDF-", "<?xml ", "<!DOCTYPE "}},
});
// clang-format on

/// Enough for every signature above.
std::string first_bytes(const std::filesystem::path& file) {
  std::string start(512, '\0');
  start.resize(std::fread(start.data(), 1, start.size(), open_input(file).get()));
  return start;
}

std::string lower_extension(const std::filesystem::path& file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return extension;
}

bool is_listed(const std::string& extension, std::string_view extensions) {
  return extension.size() > 1 && extensions.find(extension + " ") != std::string_view::npos;
}

/// Texels could begin with a signature of two or three bytes by chance, so more must agree.
std::string extension_by_short_signature(std::string_view start, std::int64_t bytes) {
  if (start.size() < 14) return "";
  std::uint32_t size = 0;
  std::memcpy(&size, start.data() + 2, sizeof size);
  if (start.starts_with("BM") && size == bytes) return ".bmp";
  const bool deflated =
      start.starts_with("\x1f\x8b\x08") && (start[3] & 0xe0) == 0 && (start[8] & ~6) == 0;
  return deflated ? ".gz" : "";
}

bool has_at(std::string_view start, std::size_t at, std::string_view signature) {
  return start.substr(std::min(at, start.size())).starts_with(signature);
}

void refuse_foreign(const std::filesystem::path& file, std::string_view start) {
  const auto refuse_if = [&](const auto& matches) {
    const auto* kind = std::ranges::find_if(foreign_kinds, matches);
    if (kind == foreign_kinds.end()) return;
    throw file_error(file, "is {}, which can't be read; {}", kind->name, kind->way_out);
  };
  refuse_if([&](const ForeignKind& kind) {
    return std::ranges::any_of(kind.signatures, [&](std::string_view signature) {
      return !signature.empty() && has_at(start, kind.signature_at, signature);
    });
  });
  for (const std::string& extension :
       {extension_by_short_signature(start, file_bytes(file)), lower_extension(file)}) {
    refuse_if([&](const ForeignKind& kind) { return is_listed(extension, kind.extensions); });
  }
}

/// Reads the kinds that have a long signature, or one inside gzip.
std::optional<FileArray> read_signed_kind(const std::filesystem::path& file, std::string_view start,
                                          ReadPart part) {
  if (start.starts_with("\x93NUMPY")) return read_npy(file, part);
  if (start.starts_with("\x89PNG\r\n")) return read_png(file, part);
  if (start.starts_with("DDS |\0\0\0"sv)) return read_dds(file, part);
  if (start.starts_with("\xabKTX 20\xbb")) return read_ktx2(file, part);
  if (start.starts_with("v/1\x01")) return read_by_library("exr", "OpenEXR", file, part);
  if (start.starts_with("PK\x03\x04")) return read_by_library("npz", "libzip", file, part);
  if (start.starts_with("NRRD000") || file.extension() == ".nhdr")
    return read_by_library("nrrd", "Teem", file, part);
  if (start.starts_with("#?RADIANCE") || start.starts_with("#?RGBE"))
    return read_by_library("radiance", "stb_image", file, part);
  const bool is_nifti = has_at(start, 344, "n+1\0"sv) || has_at(start, 344, "ni1\0"sv) ||
                        has_at(start, 4, "n+2\0\r\n"sv) || has_at(start, 4, "ni2\0\r\n"sv) ||
                        (lower_extension(file) == ".gz" && lower_extension(file.stem()) == ".nii");
  if (is_nifti) return read_by_library("nifti", "nifti_clib", file, part);
  return std::nullopt;
}

using ArrayReader = FileArray (*)(const std::filesystem::path&, ReadPart);

/// For JPEG, TIFF and Netpbm, whose signatures are short.
ArrayReader picture_reader(std::string_view start) {
  if (start.starts_with("\xff\xd8\xff")) return read_jpeg;
  for (const auto signature : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(signature)) return read_tiff;
  }
  const bool is_netpbm = start.size() > 2 && start[0] == 'P' && start[1] >= '1' &&
                         start[1] <= '6' && " \t\r\n#"sv.find(start[2]) != std::string_view::npos;
  return is_netpbm ? read_netpbm : nullptr;
}

/// Whether more than a picture's first bytes are right, as they would not be by chance.
bool goes_on_as_picture(const std::filesystem::path& file, std::string_view start) {
  const std::string_view label = start.substr(std::min<std::size_t>(6, start.size()), 4);
  if (picture_reader(start) == read_jpeg && (label == "JFIF" || label == "Exif")) return true;
  if (start.starts_with("II*\0\x08\0\0\0"sv) || start.starts_with("MM\0*\0\0\0\x08"sv)) return true;
  try {
    picture_reader(start)(file, ReadPart::header);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool is_text_of_numbers(std::string_view start) {
  return start.find_first_not_of("0123456789+-.eE,; \t\r\n") == std::string_view::npos &&
         start.find_first_of("0123456789") != std::string_view::npos &&
         start.find_first_of(",; \t\n") != std::string_view::npos && start.size() >= 16;
}

}  // namespace

bool is_csv_name(const std::filesystem::path& file) {
  return is_listed(lower_extension(file), ".csv .tsv .txt ");
}

std::optional<FileArray> read_array(const std::filesystem::path& file, ReadPart part,
                                    const ArrayUse& use) {
  if (is_csv_name(file)) return read_csv_array(file, use);
  if (file_bytes(file) == 0) throw file_error(file, "is empty; write it again");
  const std::string extension = lower_extension(file);
  const std::string start = first_bytes(file);
  if (auto array = read_signed_kind(file, start, part)) return array;
  if (const ArrayReader reader = picture_reader(start)) {
    const bool named_raw = is_listed(extension, ".raw .bin .dat ");
    if (!named_raw || goes_on_as_picture(file, start)) return reader(file, part);
  }
  refuse_foreign(file, start);
  if (is_listed(extension,
                ".npy .png .jpg .jpeg .pbm .pgm .ppm .pnm .tif .tiff .btf .dds "
                ".ktx2 .exr .nii .nrrd .nhdr .npz ")) {
    throw file_error(
        file,
        "is truncated, or does not start as a {} file does; write it again, or name it .raw if "
        "it holds bare texels",
        extension);
  }
  if (extension != ".raw" && is_text_of_numbers(start)) {
    throw file_error(file,
                     "holds numbers as text; name it .csv or .txt, or name it .raw if those "
                     "bytes are texels");
  }
  return std::nullopt;
}

}  // namespace textune
