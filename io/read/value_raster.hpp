// A raster of anything but heights, such as thicknesses or velocities.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io {

struct ValueRaster {
  PlanGrid grid;                           // in metres
  std::vector<std::vector<double>> bands;  // NaN on nodata
};

// Its first bands, up to so many. It must be in the terrain's CRS, if both name one. A fault is bad
// input that names the file.
ValueRaster read_value_raster(const std::filesystem::path& file, int most_bands,
                              const Georeference& terrain, const Warn& warn);

// If the raster and the terrain name different systems, as "in A, but the terrain in B".
std::optional<std::string> crs_difference(const std::filesystem::path& file,
                                          const Georeference& terrain);

}  // namespace scree::io
