#include "emit/as_written_source.hpp"

#include <fmt/format.h>

#include "codegen/user_kernel_source.hpp"
#include "data/input_file.hpp"
#include "data/user_source.hpp"
#include "emit/emission.hpp"
#include "model/fingerprint.hpp"

namespace textune {
namespace {

/// The compiler reads some of these files itself, so the source alone wouldn't show an edit.
std::string hash_of_files(const UserSource& source) {
  Fingerprint hash;
  for (const std::string& file : source.files) hash.add(read_text_file(file, 1 << 30));
  return fmt::format("// {:016x}\n", hash.value());
}

}  // namespace

KernelSource as_written_source(const Problem& problem, const Variant& variant,
                               const std::vector<StoragePlan>& plans,
                               const HeaderLanguage& language) {
  const UserKernel& kernel = problem.kernel.value();
  const UserSource user = load_user_source(kernel);
  Renaming values;
  for (const auto& [name, value] : named_macros(kernel, variant, user.text))
    values[name] = value.macro();
  KernelSource source{.alone = true,
                      .options = options_for(kernel, language.dialect),
                      .launched = renamed(kernel.entry, values)};
  Tuned timed;
  timed.problem = problem;
  timed.variant = variant;
  timed.kernel_text = user.text;
  const Emission emission = timed_emission(timed, plans, language);
  source.scopes = language.has_namespaces ? emission.variants[0].scopes : emission.input_scopes();
  const std::string text = language.timed_program(emission, source) + hash_of_files(user);
  source.entry =
      fmt::format("{}_{:010x}", kernel.entry.substr(0, kernel.entry.find_first_of(":<, -")),
                  Fingerprint().add(text, source.options).value() >> 24);
  source.definitions = {{source.entry, text}};
  source.isolate(language.dialect);
  return source;
}

}  // namespace textune
