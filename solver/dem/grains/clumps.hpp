// The shapes of grains, as clumps of overlapping spheres (the multi-sphere method).
#pragma once

#include "scree/solver/scene/granular.hpp"

namespace scree::grains {

// Finds the mass properties of a union of spheres by sampling, and returns the clump at unit size
// in its principal axes.
Clump clump_of(std::vector<Pebble> pebbles);

Clump tetrahedron();
// A straight row of spheres, `aspect` times as long as it is thick.
Clump elongated(double aspect);
// Fills a mesh greedily with at most so many spheres. Each covers the most of what is still empty.
Clump fitted_to(const TriangleMesh& closed, int spheres);

}  // namespace scree::grains
