// The points, lines and polygons of a vector file.
#pragma once

#include "scree/io/read/layer.hpp"
#include "scree/io/read/placement.hpp"

namespace scree::io::reading {

// Leaves out tables without geometry, such as the styles that QGIS stores.
std::vector<OGRLayer*> spatial_layers(GDALDataset& file);
OGRLayer& choose_layer(GDALDataset& file, const std::optional<std::string>& name);

struct Features {
  Layer layer;  // in the file's own numbers, with the first point of each ring repeated
  Box extent;
  std::string summary;  // of what was taken
};

// It is bad input if there are none.
Features read_features(OGRLayer& source, const std::optional<std::string>& where,
                       const std::vector<std::string>& wanted_fields, const Warn& warn);

Layer placed(Features features, const Placement& placement);

}  // namespace scree::io::reading
