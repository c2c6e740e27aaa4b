#include "scree/io/case/suggest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scree/io/read/edit_distance.hpp"

namespace scree::io {

std::string suggest(std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return "Define it.";
  name = name.substr(0, 100);
  const auto distance = [&](std::string_view other) { return reading::edit_distance(name, other); };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  if (2 * distance(nearest) <= std::max(name.size(), nearest.size())) {
    return fmt::format("Did you mean \"{}\"?", nearest);
  }
  return fmt::format("Choose from: {}.", fmt::join(known, ", "));
}

}  // namespace scree::io
