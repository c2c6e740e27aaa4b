// What a raster's numbers mean in metres.
#pragma once

#include <optional>
#include <string>

#include "scree/physics/vector.hpp"
#include "scree/solver/errors.hpp"

class GDALDataset;

namespace scree::io::reading {

// Metres for each unit of x, y and height. `extent` bounds the cells in the file's own numbers, and
// `crs` replaces the file's own. Units that cannot be converted are bad input.
Vec3 raster_units(GDALDataset& raster, const Box& extent, const std::optional<std::string>& crs,
                  const Warn& warn);

}  // namespace scree::io::reading
