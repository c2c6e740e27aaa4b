// Points, lines and areas from GIS files, in the case's coordinates.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scree/io/read/georeference.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/area.hpp"

namespace scree::io {

// The names are those of the case's keys.
struct LayerOptions {
  std::optional<std::string> layer;  // needed where a file has several
  std::optional<std::string> where;  // picks features by their attributes, as "class = 3"
  std::optional<std::string> crs;    // replaces the file's own; "local" means the terrain's
  std::vector<std::int64_t> values;  // picks a raster's cells; if empty, those above 0
};

struct Layer {
  std::vector<Vec2> points;
  // For each of the wanted fields that the file has, its value at each point; NaN where it is null.
  std::map<std::string, std::vector<double>> point_fields;
  std::vector<Polyline> lines;
  Area area;
  // Likewise for each feature with lines or polygons.
  std::map<std::string, std::vector<double>> shape_fields;
};

// Never empty. A fault is bad input that names the file. Fields are wanted by the names of their
// quantities, and come in SI units (field_names.hpp).
Layer read_layer(const std::filesystem::path& file, const LayerOptions& options,
                 const Georeference& terrain, const std::vector<std::string>& wanted_fields,
                 const Warn& warn);

// The points (x, z) of a CSV file, in its order. Never empty.
Polyline read_profile(const std::filesystem::path& file);

}  // namespace scree::io
