// The chosen cells of a raster.
#pragma once

#include <cstdint>
#include <span>

#include "scree/io/read/placement.hpp"

namespace scree::io::reading {

// In the file's own numbers, and cropped. It is bad input if no cell is chosen.
Mask read_mask(GDALDataset& raster, std::span<const std::int64_t> values, const Warn& warn);

Mask placed(Mask mask, const Placement& placement);

}  // namespace scree::io::reading
