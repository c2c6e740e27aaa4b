// The parts of add_fills that have files of their own. `key` is that of the fill's table.
#pragma once

#include "scree/io/case/loaded_case.hpp"

namespace scree::io {

// Makes the fill a layer with the depths of a raster.
void lay_depths(const Case& input, const std::string& key, const std::filesystem::path& file,
                const Georeference& place, const Warn& warn, const Scene& scene, Fill& fill);

}  // namespace scree::io
