// A change map in three dimensions, for cliffs and overhangs that no raster shows.
#pragma once

#include "scree/io/write/vtkhdf.hpp"
#include "scree/postproc/hazard/lying.hpp"

namespace scree::hazard {

// The terrain's meshes, unless it is not this rank's to `give` them. At each vertex, `change` is
// how much thicker the blocks lie along its normal than at the start.
FieldSet change_grid(const Scene& scene, std::span<const BlockRecord> blocks, bool gives);

}  // namespace scree::hazard
