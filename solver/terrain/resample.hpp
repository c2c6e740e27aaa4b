#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

// A raster of the piece's highest ground at multiples of `spacing`, as a survey from above would
// give it. Overhangs are lost, and up to one spacing at its rim.
HeightField resample(const TerrainPiece& piece, double spacing);

}  // namespace scree
