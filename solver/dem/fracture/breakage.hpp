// Breaks a damaged block into Voronoi fragments, whose seeds gather where the damage is.
#pragma once

#include "scree/solver/scene/fracture_map.hpp"

namespace scree {

struct Fragment {
  Shape shape;  // in the block's axes, with its place in the block as `given_centre`
  FractureMap damage;
  bool is_damaged;  // a damaged fragment of a fixed block comes loose
};

struct Breakage {
  std::vector<Fragment> fragments;  // none if it is too thin to break
  Vec3 spin;                        // of them all as one body, in the block's axes
};

// The fragments have the block's volume, centre and angular momentum, and no more kinetic energy.
Breakage break_up(const Shape& shape, const FractureMap& damage, Vec3 spin, double time);

}  // namespace scree
