// Finds the open sheets of a terrain's mesh that a block can get behind, and gives them a back.
//
// The ground is an open sheet too, but all that lies behind it is solid. A sheet is two-sided if
// its rim stands in the air over other ground, as that of a wall, a roof or a ramp does, if it
// spans other ground from side to side, or if it is upright throughout.
#pragma once

#include <span>
#include <vector>

#include "scree/solver/terrain/terrain_view.hpp"

namespace scree {

// `fronts` are the mesh's facets, with their neighbours linked. Sets their `sheet` and `back`, and
// returns the backs, of which the first has the number -2, the next -3, and so on. `floor` is the
// domain if its floor is closed, or else empty.
std::vector<Facet> add_back_faces(const TerrainView& terrain, std::span<Facet> fronts,
                                  const Box& floor);

}  // namespace scree
