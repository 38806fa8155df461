#include "cli/command_line.hpp"

#include <algorithm>
#include <fstream>
#include <regex>

namespace textune {

Words own_command_line() {
  Words words;
  std::ifstream typed("/proc/self/cmdline");
  for (std::string word; std::getline(typed, word, '\0');) words.push_back(word);
  return words;
}

std::string shell_line(const Words& words) {
  static const std::regex plain(R"([\w./:=%,+@-]+)");
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += std::regex_match(word, plain)
                ? word
                : "'" + std::regex_replace(word, std::regex("'"), R"('\'')") + "'";
  }
  return line;
}

void set_option(Words& words, const std::string& option, const std::string& value) {
  if (const auto flag = std::ranges::find(words, option); flag != words.end())
    words.erase(flag, flag + 2);
  std::erase_if(words, [&](const std::string& word) { return word.starts_with(option + "="); });
  words.insert(words.end(), {option, value});
}

}  // namespace textune
