// Builds messages. The solver uses no formatting library, so that it needs only Kokkos.
#pragma once

#include <sstream>
#include <string>

namespace scree {

// Joins the parts, with reals to three digits.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(3);
  (out << ... << parts);
  return out.str();
}

}  // namespace scree
