// The parts of add_fills that have files of their own. `key` is that of the fill's table.
#pragma once

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/point_file.hpp"

namespace scree::io {

// Makes the fill a layer with the depths of a raster.
void lay_depths(const Case& input, const std::string& key, const std::filesystem::path& file,
                const Georeference& place, const Warn& warn, const Scene& scene, Fill& fill);

// Makes it the points that the case's fill with this index takes from a file.
void give_points(const Case& input, std::size_t index, const Georeference& place, const Warn& warn,
                 const Scene& scene, Fill& fill);
// What a file of points may hold: the arrays of the results, and the variables of every law.
std::vector<PointArray> known_point_arrays();

// It is empty if the inflow has none.
Hydrograph hydrograph_of(const Case& input, const std::string& key, const InflowEntry& entry);

}  // namespace scree::io
