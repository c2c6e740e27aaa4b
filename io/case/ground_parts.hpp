// Divides a mosaic among the grounds of its tiles.
#pragma once

#include "scree/io/read/readers.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::io {

// Collective. A piece for each mark under `count`, which may have no triangle. Together they are
// the same surface. The first stays a raster if the whole is one, and a triangle on a seam goes to
// the highest mark among its corners. `marks` has one for each cell of `grid`.
std::vector<TerrainPiece> parts_by_mark(const TerrainPiece& whole, const PlanGrid& grid,
                                        const TileMark* marks, std::size_t count,
                                        const Communicator& ranks);

}  // namespace scree::io
