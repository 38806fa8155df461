#include <fmt/ranges.h>
#include <zip.h>

#include <memory>

#include "data/input_file.hpp"
#include "data/library_readers.hpp"

namespace textune {

extern "C" void textune_read_npz(const std::filesystem::path& file, ReadPart part,
                                 FileArray& array) {
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
      zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive)
    throw file_error(file, "is a zip archive that is truncated or damaged; save it again");
  std::vector<std::string> names;
  zip_stat_t entry{};
  for (zip_uint64_t i = 0; zip_stat_index(archive.get(), i, 0, &entry) == 0; ++i) {
    const std::string_view name = entry.name;
    if (!name.ends_with(".npy")) {
      throw file_error(file,
                       "is a zip archive of other things than NumPy's arrays, as a .pt file is; "
                       "load the one array that you mean, and write that with numpy.save");
    }
    names.emplace_back(name.substr(0, name.size() - 4));
  }
  if (names.size() != 1) {
    throw file_error(file,
                     "holds {} arrays ({}); save the one that you mean by itself, as in "
                     "numpy.save(PATH, numpy.load(FILE)[NAME])",
                     names.size(), fmt::join(names, ", "));
  }
  zip_stat_index(archive.get(), 0, 0, &entry);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
      zip_fopen_index(archive.get(), 0, 0), zip_fclose);
  const auto read = [&](std::byte* into, std::size_t count) {
    const zip_int64_t got = stream ? zip_fread(stream.get(), into, count) : -1;
    if (got >= 0) return static_cast<std::size_t>(got);
    throw file_error(file, "its array can't be unpacked ({}); save it again",
                     stream ? zip_file_strerror(stream.get()) : zip_strerror(archive.get()));
  };
  array = read_npy_stream(read, static_cast<std::int64_t>(entry.size), file, part);
  array.is_deflated = true;
  // A read past the end compares the checksum.
  if (std::byte extra{}; part == ReadPart::all) read(&extra, 1);
}

}  // namespace textune
