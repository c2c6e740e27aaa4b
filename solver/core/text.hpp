// Builds messages. The solver uses no formatting library, so that it needs only Kokkos.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "scree/physics/vector.hpp"

namespace scree {

// Joins the parts, with reals to three digits.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(3);
  (out << ... << parts);
  return out.str();
}

// As "1 rank" or "2 ranks".
inline std::string counted(std::int64_t count, const char* noun) {
  return text(count, ' ', noun, count == 1 ? "" : "s");
}

// To the millimetre, however large the coordinates are.
inline std::string place_text(Vec3 place) {
  return text(std::fixed, '(', place.x, ", ", place.y, ", ", place.z, ')');
}

}  // namespace scree
