// Points with attributes from a CSV file. GDAL's own reader takes no title, UTF-16 or units, and
// passes over a bad coordinate without naming its line.
#pragma once

#include <vector>

#include "scree/io/read/gdal.hpp"

namespace scree::io::reading {

struct TableLayer {
  GDALDatasetUniquePtr points;  // one layer, in memory
  std::optional<double> unit;   // m, if the header gives one for x and y
  bool is_utf8;
};

// The wanted fields must hold numbers.
TableLayer read_table(const std::filesystem::path& file,
                      const std::vector<std::string>& wanted_fields);

// The columns x and z, in metres.
std::vector<Vec2> read_profile_table(const std::filesystem::path& file);

}  // namespace scree::io::reading
