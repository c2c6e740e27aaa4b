#pragma once

#include "scree/physics/tensor.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

struct MassProperties {
  double volume = 0;  // m3
  Vec3 centre;
  Mat3 inertia;  // m5, about the centre, for unit density
};

// Exact for the solid inside a closed, outward-wound mesh. One that holds nothing is bad input.
MassProperties mass_properties(const TriangleMesh& closed);

}  // namespace scree
