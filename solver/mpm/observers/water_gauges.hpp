// Reads the water's pressure or its surface from the points, as the grid would see them.
#pragma once

#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::mpm {

class WaterGauge {
 public:
  WaterGauge(const Probe& probe, const World& world, GridGeometry spacing);

  // Collective.
  double read(const Space& space, const Points& points, Vec3 gravity,
              const Communicator& ranks) const;

 private:
  bool is_of_surface_;
  Vec3 place_;
  double height_;  // m, of that place in the user's coordinates
  GridGeometry spacing_;
  double room_ = 0;  // m3 of its surroundings that the boundary leaves free
};

}  // namespace scree::mpm
