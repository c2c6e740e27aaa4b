// The shapes that grains can have.
#pragma once

#include "scree/solver/scene/granular.hpp"

namespace scree::grains {

// Weighs the union of any spheres, and brings it to unit size and into its principal axes.
Clump clump_of(std::vector<Pebble> pebbles);

Clump tetrahedron();
// A straight row, so many times as long as it is thick.
Clump elongated(double aspect);
// At most so many spheres, each of which fills as much as it can of what the others leave.
Clump fitted_to(const TriangleMesh& closed, int spheres);

}  // namespace scree::grains
