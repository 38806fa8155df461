#include <teem/nrrd.h>

#include <memory>
#include <mutex>
#include <sstream>

#include "data/input_file.hpp"
#include "data/library_readers.hpp"
#include "readers/volume_shape.hpp"

namespace textune {
namespace {

/// Teem reports a chain of calls, of which the last line has the cause.
InputError nrrd_error(const std::filesystem::path& file) {
  const std::unique_ptr<char, void (*)(void*)> report(biffGetDone(NRRD), std::free);
  std::string_view text = report.get();
  while (text.ends_with('\n')) text.remove_suffix(1);
  text.remove_prefix(text.rfind('\n') + 1);
  text.remove_prefix(std::min(text.find(": ") + 2, text.size()));
  return file_error(file, "is truncated or damaged ({}); write it again", text);
}

/// People type detached headers, and Teem takes none with a blank line, a space at a line's end or
/// no last newline.
int load_nrrd_header(const std::filesystem::path& file, Nrrd& nrrd, NrrdIoState& io) {
  if (file.extension() != ".nhdr") return nrrdLoad(&nrrd, file.c_str(), &io);
  std::istringstream typed(read_text_file(file, 1 << 24));
  std::string header;
  for (std::string line; std::getline(typed >> std::ws, line);)
    header += line.substr(0, line.find_last_not_of(" \t\r") + 1) + '\n';
  const InputStream stream(fmemopen(header.data(), header.size(), "r"));
  io.path = airStrdup(std::filesystem::absolute(file).parent_path().c_str());
  return nrrdRead(&nrrd, stream.get(), &io);
}

FileArray nrrd_array(const Nrrd& nrrd, const std::filesystem::path& file) {
  if (nrrd.type == nrrdTypeBlock)
    throw file_error(file, "holds blocks of no type; save it as numbers");
  FileArray array{.kind = nrrdTypeIsIntegral[nrrd.type] == 0   ? ChannelKind::floating
                          : nrrdTypeIsUnsigned[nrrd.type] != 0 ? ChannelKind::unsigned_integer
                                                               : ChannelKind::signed_integer,
                  .element_bytes = static_cast<int>(nrrdElementSize(&nrrd))};
  std::vector<std::int64_t> sides;
  for (unsigned axis = 0; axis < nrrd.dim; ++axis)
    sides.push_back(static_cast<std::int64_t>(nrrd.axis[axis].size));
  const int kind = nrrd.axis[0].kind;
  const bool has_channels =
      nrrd.dim > 1 &&
      (kind == nrrdKindUnknown ? nrrd.dim == 4 && sides[0] <= 4 : nrrdKindIsDomain(kind) == 0);
  set_volume_shape(array, {sides.begin() + (has_channels ? 1 : 0), sides.end()},
                   has_channels ? sides[0] : 1);
  return array;
}

}  // namespace

extern "C" void textune_read_nrrd(const std::filesystem::path& file, ReadPart part,
                                  FileArray& array) {
  // Teem keeps its errors in one place for the whole process.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  nrrdStateVerboseIO = 0;
  const std::unique_ptr<Nrrd, Nrrd* (*)(Nrrd*)> nrrd(nrrdNew(), nrrdNuke);
  const std::unique_ptr<NrrdIoState, NrrdIoState* (*)(NrrdIoState*)> io(nrrdIoStateNew(),
                                                                        nrrdIoStateNix);
  // The data is read apart from the header, straight into the array.
  io->skipData = io->keepNrrdDataFileOpen = AIR_TRUE;
  if (load_nrrd_header(file, *nrrd, *io) != 0) throw nrrd_error(file);
  const InputStream data(io->dataFile);
  if (!data)
    throw file_error(file, "names several data files; list those as the spec's data instead");
  array = nrrd_array(*nrrd, file);
  array.is_deflated = io->encoding != nrrdEncodingRaw;
  const std::int64_t size_bytes = array_bytes(array, file);
  const long start = std::ftell(data.get());
  std::fseek(data.get(), 0, SEEK_END);
  const std::int64_t held = std::ftell(data.get()) - start;
  std::fseek(data.get(), start, SEEK_SET);
  // gzip shrinks nothing more than 1032 times, and text has a letter or more for each number.
  const std::int64_t best_ratio = io->encoding == nrrdEncodingRaw     ? 1
                                  : io->encoding == nrrdEncodingBzip2 ? 1 << 26
                                                                      : 1032;
  if (held < size_bytes / best_ratio) {
    throw file_error(
        file, "is truncated: its header claims {} bytes of voxels, and it has {}; write it again",
        size_bytes, held);
  }
  check_host_memory(size_bytes, file.string());
  if (part == ReadPart::header) return;
  array.elements.resize(size_bytes);
  if (io->encoding->read(data.get(), array.elements.data(), nrrdElementNumber(nrrd.get()),
                         nrrd.get(), io.get()) != 0)
    throw nrrd_error(file);
  if (io->encoding->endianMatters != 0 && io->endian == airEndianBig) swap_byte_order(array);
}

}  // namespace textune
