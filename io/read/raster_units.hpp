// What a raster's numbers mean in metres.
#pragma once

#include <optional>
#include <string>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"

class GDALDataset;

namespace scree::io::reading {

struct RasterUnits {
  Georeference place;       // what its numbers are taken to mean
  std::string label;        // the CRS that it states, or the case's, right or wrong
  double height = 1;        // m in a unit of height
  bool is_assumed = false;  // as neither the file nor the case names a CRS
};

// `extent` bounds the cells in the file's own numbers, and `crs` replaces the file's own. Units
// that cannot be converted are bad input.
RasterUnits raster_units(GDALDataset& raster, const Box& extent,
                         const std::optional<std::string>& crs, const Warn& warn);

// Once the extent has its heights, they tell of degrees in a raster that names no CRS.
void refuse_hidden_degrees(const RasterUnits& units, const Box& extent);

// For a mesh, which is always in metres.
Georeference mesh_place(const std::optional<std::string>& crs, const Box& extent, const Warn& warn);

}  // namespace scree::io::reading
