#include "model/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace textune {
namespace {

constexpr std::size_t longest_shown = 60;

/// Counts the insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string folded(std::string_view name) {
  std::string plain;
  for (const char letter : name) {
    if (letter == '_' || letter == '-' || letter == ' ') continue;
    plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return plain;
}

bool same_name(std::string_view a, std::string_view b) { return a == b || folded(a) == folded(b); }

std::string suggestion(std::string_view unknown, std::span<const std::string_view> known) {
  if (known.empty()) return "leave it out";
  const std::string given = folded(unknown.substr(0, longest_shown));
  std::string_view nearest;
  std::size_t least = std::min<std::size_t>(given.size() / 2, 2 + given.size() / 8) + 1;
  for (const std::string_view name : known) {
    const std::size_t distance = edit_distance(given, folded(name));
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  if (!nearest.empty()) return fmt::format("did you mean \"{}\"?", nearest);
  if (known.size() == 1) return fmt::format("use {}", known.front());
  return fmt::format("use {} or {}", fmt::join(known.first(known.size() - 1), ", "), known.back());
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_shown);
  const auto inside_a_character = [&] { return (text[length] & 0xc0) == 0x80; };
  while (length > 0 && length < text.size() && inside_a_character()) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

}  // namespace textune
