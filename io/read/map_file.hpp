// Reads one of Scree's own maps again.
#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "scree/io/read/georeference.hpp"

namespace scree::io {

struct MapFile {
  RasterFrame frame;
  double unit = 1;                            // m in a unit of the CRS that it states
  std::vector<std::pair<int, double>> cells;  // without nodata, and without 0 unless that is kept
};

// A fault is bad input that names the file.
MapFile read_map(const std::filesystem::path& file, bool keeps_zeros = false);

}  // namespace scree::io
