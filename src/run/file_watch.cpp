#include "run/file_watch.hpp"

#include "data/input_file.hpp"
#include "results/named_files.hpp"

namespace textune {
namespace {

std::filesystem::file_time_type time_written(const std::string& path) {
  std::error_code gone;
  return std::filesystem::last_write_time(path, gone);
}

}  // namespace

FileWatch::FileWatch(const std::vector<FileRecord>& files) {
  for (const FileRecord& file : files) files_.push_back({file, time_written(file.path)});
}

void FileWatch::check() {
  for (auto& [file, written] : files_) {
    const auto now = time_written(file.path);
    if (now == written) continue;
    if (record_files({file.path}) != std::vector{file}) {
      throw file_error(file.path,
                       "changed during the run, whose samples would be of two versions; run it "
                       "again, and leave the file alone until it ends");
    }
    written = now;
  }
}

}  // namespace textune
