#pragma once

#include "scree/io/read/readers.hpp"

namespace scree::io::reading {

// A vertex at the centre of each cell that has a height, in metres; welded, and facing up.
TriangleMesh read_raster(const std::filesystem::path& file, const std::optional<std::string>& crs,
                         const Warn& warn);

}  // namespace scree::io::reading
