// What results show of grains, in the user's coordinates. Stress is positive in compression.
#pragma once

#include <vector>

#include "scree/physics/tensor.hpp"

namespace scree::grains {

struct GrainRecord {
  Vec3 position, velocity;
  double volume = 0, mass = 0;
  Sym3 moment;  // the stress from its contacts, times its volume
};

// A clump has one for each of its spheres.
struct SphereRecord {
  Vec3 position, velocity, spin;
  double radius = 0;
  double id = 0, population = 0;  // of its grain, as are the rest
  double moisture = 0, pressure = 0, is_asleep = 0;
};

// From a sphere's centre to the other's, or to the wall.
struct ForceRecord {
  Vec3 from, to;
  Vec3 force;       // on the first
  double push = 0;  // its part along the line, which a bridge can make negative
  double is_bridge = 0;
};

// The grains about a node of a lattice.
struct CellRecord {
  Vec3 position, velocity;
  double packing = 0, pressure = 0;
  Sym3 stress;
};

// This rank's share.
struct Picture {
  std::vector<GrainRecord> grains;
  std::vector<SphereRecord> spheres;
  std::vector<ForceRecord> forces;
};

}  // namespace scree::grains
