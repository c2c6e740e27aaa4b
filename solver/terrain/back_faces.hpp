// Finds the sheets, or open meshes, that a block can get behind, and gives them back faces.
//
// The ground is an open mesh too, but all that lies behind it is solid. A sheet is two-sided if its
// boundary stands in the air over other ground, as that of a wall, a roof or a ramp does, if it
// spans other ground from side to side, or if it is vertical throughout.
#pragma once

#include <span>
#include <vector>

#include "scree/solver/terrain/terrain_view.hpp"

namespace scree {

// `fronts` are the mesh's facets, with their neighbours linked. This sets their `sheet` and `back`,
// and returns the back faces, which are numbered -2, -3 and so on. `floor` is the domain if its
// floor is closed, and otherwise empty.
std::vector<Facet> add_back_faces(const TerrainView& terrain, std::span<Facet> fronts,
                                  const Box& floor);

}  // namespace scree
