// Probes that read the state of points: the mean stress in a box, and tracers.
#pragma once

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// All are collective, take places about the local origin, and return a probe's columns.

// The solids' stress, packing and rate of shear, averaged over the volume of the points in a box.
// Compression is positive, as in the same probe of grains.
std::vector<double> stress_in(const Space& space, const Points& points, GridGeometry spacing,
                              const Box& box, const Communicator& ranks);

// The id of the solid point that is nearest to a place, or of any point if there is no solid.
double nearest_point(const Space& space, const Points& points, Vec3 place,
                     const Communicator& ranks);

// They are NaN once the point has exited.
std::vector<double> tracer_state(const Space& space, const Points& points, double id,
                                 const Communicator& ranks);

}  // namespace scree::mpm
