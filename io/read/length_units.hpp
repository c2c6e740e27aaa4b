#pragma once

#include <optional>
#include <string_view>

namespace scree::io::reading {

// The length of a unit that is named in lower case.
inline std::optional<double> metres_in(std::string_view unit) {
  if (unit == "m" || unit.starts_with("metre") || unit.starts_with("meter")) return 1;
  if (unit == "cm" || unit.starts_with("centimet")) return 0.01;
  if (unit == "mm" || unit.starts_with("millimet")) return 0.001;
  if (unit == "in" || unit.starts_with("inch")) return 0.0254;
  if (unit == "ft" || unit == "foot" || unit == "feet" || unit == "international foot")
    return 0.3048;
  if (unit == "ftus" || unit == "us-ft" || unit == "foot_us" || unit.starts_with("us survey f"))
    return 1200.0 / 3937;
  return std::nullopt;
}

}  // namespace scree::io::reading
