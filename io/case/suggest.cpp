#include "scree/io/case/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace scree::io {
namespace {

// Levenshtein's, without regard to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return "Define it.";
  name = name.substr(0, 100);
  const auto distance = [&](std::string_view other) { return edit_distance(name, other); };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  if (2 * distance(nearest) <= std::max(name.size(), nearest.size())) {
    return fmt::format("Did you mean \"{}\"?", nearest);
  }
  return fmt::format("Choose from: {}.", fmt::join(known, ", "));
}

}  // namespace scree::io
