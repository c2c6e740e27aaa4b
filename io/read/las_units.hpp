// What a LAS file's numbers mean in metres.
#pragma once

#include <string>

#include "scree/physics/vector.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {

// The bytes of the records, which are empty if the file lacks them.
struct LasCrs {
  std::string geo_keys, wkt;
  bool prefers_wkt = false;
};

// The metres in a unit of each axis. `extent` bounds the points in the file's own numbers. Units
// that cannot be converted are bad input.
Vec3 las_units(const LasCrs& crs, const Box& extent, const Warn& warn);

}  // namespace scree::io::reading
