// Voronoi fracture: divides a solid into the parts that are nearest to each of some seeds.
#pragma once

#include <functional>

#include "scree/solver/geometry/solid_cell.hpp"

namespace scree {

struct VoronoiCells {
  std::vector<SolidCell> pieces;
  std::vector<Vec3> seeds;  // one for each piece
};

// Distances are measured after the symmetric map `stretch`, so cells are thin where it is long. A
// seed whose part would be thinner than `thinnest` is left out, and the others share that part.
// `progress` is called twice for each cell that is tried.
VoronoiCells voronoi_fracture(
    const SolidCell& whole, std::vector<Vec3> seeds, const Mat3& stretch, double thinnest,
    const std::function<void()>& progress = [] {});

}  // namespace scree
