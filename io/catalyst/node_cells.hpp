#pragma once

#include "scree/io/catalyst/adaptor.hpp"
#include "scree/physics/vector.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::io::insitu {

// A hexahedron about each node of a lattice, with the node's data, since bare nodes cannot be
// sliced. Neighbours share their corners, and ranks agree on theirs to the bit. Collective.
Mesh cells_about(Mesh nodes, Vec3 spacing, const Communicator& ranks);

}  // namespace scree::io::insitu
