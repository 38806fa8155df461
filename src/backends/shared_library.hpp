#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace textune {

/// A library opened at run time. It is never closed: drivers keep threads and exit handlers.
class SharedLibrary {
 public:
  /// On failure, this returns nothing and sets `why_not` to the loader's message.
  static std::optional<SharedLibrary> open(const std::string& name, std::string& why_not);
  /// Whether `why_not`, from `open`, means that the file is missing and not that it is broken.
  static bool is_absent(const std::string& name, const std::string& why_not);
  /// Says that the library is installed but fails to load, why, and what may help.
  static std::string describe_failure(const std::string& name, const std::string& why_not);
  /// Opens the running program itself, with the libraries that were preloaded into it.
  static SharedLibrary this_process();

  /// The file that the loader chose.
  [[nodiscard]] std::filesystem::path path() const;

  /// Leaves `function` null, and returns false, where the library lacks it.
  template <class Function>
  bool find(const char* name, Function*& function) const {
    function = reinterpret_cast<Function*>(address_of(name));
    return function != nullptr;
  }

  /// Throws UnavailableError where the library lacks it.
  template <class Function>
  void require(const char* name, Function*& function) const {
    if (!find(name, function)) throw_missing(name);
  }

 private:
  SharedLibrary(void* handle, std::string name) : handle_(handle), name_(std::move(name)) {}
  [[nodiscard]] void* address_of(const char* symbol) const;
  [[noreturn]] void throw_missing(const char* symbol) const;

  void* handle_;
  std::string name_;
};

}  // namespace textune
