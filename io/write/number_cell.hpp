// A number as a cell of a table.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <concepts>
#include <string>

namespace scree::io {

// With the fewest digits that read back exactly. A missing value has the one spelling that the
// manual gives: a NaN may have a sign, which not every reader takes.
std::string number_cell(std::floating_point auto value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "nan";
}

}  // namespace scree::io
