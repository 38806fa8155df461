#include "backends/cuda/nvcc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <sstream>

#include "backends/cuda/driver.hpp"
#include "backends/search_paths.hpp"
#include "setup/device.hpp"

namespace textune::cuda {
namespace {

namespace fs = std::filesystem;

struct Printed {
  bool succeeded = false;
  std::string text;
};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> list(words.size() + 1);
  std::ranges::transform(words, list.begin(), [](std::string& word) { return word.data(); });
  return list;
}

/// Runs a program, without a shell, and collects both of its output streams.
Printed run_and_read(std::vector<std::string> words, const std::string& temporary_folder = "/tmp") {
  std::vector<std::string> variables{"TMPDIR=" + temporary_folder};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.emplace_back(*variable);
  }
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {false, std::strerror(errno)};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0].c_str(), &actions, nullptr,
                                null_terminated(words).data(), null_terminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text = error == 0 ? "" : std::strerror(error);
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;)
    text.append(chunk.data(), size);
  close(ends[0]);
  int status = 1;
  if (error == 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {status == 0, text};
}

bool is_plain_word(std::string_view word) {
  return std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("_-+=./", c) != nullptr;
  });
}

/// One run of nvcc, in a folder of its own. nvcc hands -I and -D to a shell and splits them at
/// commas, so awkward folders reach it as links, and awkward macros in a file.
class NvccJob {
 public:
  NvccJob() {
    std::error_code ignored;
    const fs::path parent = fs::temp_directory_path(ignored);
    folder_ = (parent.is_absolute() && is_plain_word(parent.native()) ? parent : "/tmp") /
              "textune-nvcc-XXXXXX";
    if (mkdtemp(folder_.data()) == nullptr) {
      throw UnavailableError(
          fmt::format("nvcc needs a temporary folder: {}; set TMPDIR", std::strerror(errno)));
    }
  }
  NvccJob(const NvccJob&) = delete;
  NvccJob& operator=(const NvccJob&) = delete;
  ~NvccJob() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string file(std::string_view name) const {
    return fmt::format("{}/{}", folder_, name);
  }

  std::string made_safe(const std::string& option) {
    if (is_plain_word(option)) return option;
    const std::string name = file(fmt::format("option{}_", ++count_));
    std::string value = option.substr(std::min<std::size_t>(option.size(), 2));
    if (option.starts_with("-I")) {
      std::error_code ignored;
      fs::create_directory_symlink(fs::absolute(value, ignored), name, ignored);
      links_[name] = value;
      return "-I" + name;
    }
    if (!option.starts_with("-D")) return option;
    if (value.find('=') == std::string::npos) value += "=1";
    std::ofstream(name) << "#define " << value.replace(value.find('='), 1, " ") << '\n';
    return "--pre-include=" + name;
  }

  [[nodiscard]] std::string without_own_paths(std::string text) const {
    const auto replace = [&](const std::string& from, const std::string& to) {
      for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    };
    for (const auto& [link, target] : links_) replace(link, target);
    replace(file(""), "");
    return text;
  }

 private:
  std::string folder_;
  int count_ = 0;
  std::map<std::string, std::string> links_;
};

Paths nvcc_candidates(const fs::path& nvrtc) {
  std::error_code ignored;
  if (const auto given = path_in("TEXTUNE_NVCC"); !given.empty())
    return {fs::absolute(fs::is_directory(given, ignored) ? given / "nvcc" : given, ignored)};
  // A toolkit's lib64 is a link to targets/PLATFORM/lib, and conda keeps NVRTC there too.
  const fs::path prefix = nvrtc.parent_path().parent_path();
  Paths folders{nvrtc.parent_path(), prefix / "bin"};
  if (prefix.parent_path().filename() == "targets")
    folders.push_back(prefix.parent_path().parent_path() / "bin");
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    folders.push_back(path_in(variable) / "bin");
  std::istringstream path(path_in("PATH").string());
  for (std::string folder; std::getline(path, folder, ':');) folders.emplace_back(folder);
  for (const auto& toolkit : starting_with("/usr/local", "cuda"))
    folders.push_back(toolkit / "bin");
  folders.emplace_back("/opt/cuda/bin");
  Paths candidates;
  for (const fs::path& folder : folders) {
    if (folder.is_absolute() && fs::exists(folder / "nvcc", ignored))
      candidates.push_back(folder / "nvcc");
  }
  return candidates;
}

std::optional<Nvcc> ask_nvcc(const fs::path& path) {
  const std::string banner = run_and_read({path, "--version"}).text;
  std::istringstream release(banner.substr(std::min(banner.find("release "), banner.size())));
  std::string word;
  int major = 0;
  char dot = 0;
  int minor = 0;
  if (!(release >> word >> major >> dot >> minor)) return std::nullopt;
  Nvcc nvcc{path, 1000 * major + 10 * minor};
  std::istringstream list(run_and_read({path, "--list-gpu-arch"}).text);
  while (list >> word) {
    if (word.starts_with("compute_"))
      nvcc.architectures.push_back(static_cast<int>(std::strtol(&word[8], nullptr, 10)));
  }
  if (nvcc.architectures.empty()) return std::nullopt;
  std::ranges::sort(nvcc.architectures);
  return nvcc;
}

const std::optional<Nvcc>& nvcc_at(const fs::path& path) {
  static std::mutex mutex;
  static std::map<fs::path, std::optional<Nvcc>> asked;
  const std::scoped_lock lock(mutex);
  const auto [at, is_new] = asked.try_emplace(path);
  if (is_new) at->second = ask_nvcc(path);
  return at->second;
}

}  // namespace

MachineCode Nvcc::run(const std::string& source, const std::vector<std::string>& options, int sm,
                      bool to_ptx) const {
  NvccJob job;
  std::ofstream(job.file("kernel.cu"), std::ios::binary) << source;
  // --keep gives the intermediate files, which ptxas's errors name, the same names in every run.
  std::vector<std::string> words{path,
                                 to_ptx ? "--ptx" : "--cubin",
                                 fmt::format("--gpu-architecture=sm_{}", sm),
                                 "--disable-warnings",
                                 "-Wno-deprecated-gpu-targets",
                                 "--keep",
                                 "--keep-dir=" + job.file("."),
                                 "--output-file=" + job.file("code"),
                                 job.file("kernel.cu")};
  if (!to_ptx) words.emplace_back(report_option);
  for (const std::string& option : options) words.push_back(job.made_safe(option));
  const Printed log = run_and_read(words, job.file("."));
  std::ostringstream code;
  code << std::ifstream(job.file("code"), std::ios::binary).rdbuf();
  if (log.succeeded && !code.view().empty()) return {code.str(), log.text, sm};
  throw CompileError(log.text.empty() ? "nvcc made no code" : job.without_own_paths(log.text));
}

const Nvcc* find_nvcc(const fs::path& nvrtc, const std::function<bool(const Nvcc&)>& suits) {
  for (const auto& path : nvcc_candidates(nvrtc)) {
    if (const auto& nvcc = nvcc_at(path); nvcc && suits(*nvcc)) return &*nvcc;
  }
  return nullptr;
}

std::string nvcc_search_report(const fs::path& nvrtc) {
  std::set<std::string> findings;
  for (const auto& path : nvcc_candidates(nvrtc)) {
    std::error_code ignored;
    if (const auto& nvcc = nvcc_at(path)) {
      findings.insert(fmt::format("nvcc {} for sm_{} to sm_{}", version_text(nvcc->version),
                                  nvcc->architectures.front(), nvcc->architectures.back()));
    } else if (fs::exists(path, ignored)) {
      findings.insert(fmt::format("that {} doesn't run as nvcc does", path.string()));
    }
  }
  if (findings.empty()) findings.insert("none");
  const auto given = path_in("TEXTUNE_NVCC");
  return fmt::format("looked for nvcc {}, and found {}",
                     given.empty() ? "beside NVRTC, in CUDA_HOME and CUDA_PATH, on PATH, and in "
                                     "/usr/local/cuda* and /opt/cuda"
                                   : "at " + given.string() + " (TEXTUNE_NVCC)",
                     fmt::join(findings, " and "));
}

}  // namespace textune::cuda
