#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

// Makes a raster of the piece's highest ground at multiples of `spacing`, as an aerial survey
// would. Overhangs are lost, and so is up to one spacing at the boundary.
HeightField resample(const TerrainPiece& piece, double spacing);

}  // namespace scree
