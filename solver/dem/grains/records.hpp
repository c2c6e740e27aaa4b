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

// A clump has a record for each of its pebbles.
struct SphereRecord {
  Vec3 position, velocity, spin;
  double radius = 0;
  double id = 0, population = 0;  // these and the following belong to its grain
  double moisture = 0, pressure = 0, is_asleep = 0;
};

// A link of the force chains, from a sphere's centre to the other's centre or to the wall.
struct ForceRecord {
  Vec3 from, to;
  Vec3 force;       // N, on the first sphere
  double push = 0;  // N, the normal force, which a bridge can make negative
  double is_bridge = 0;
};

// The coarse-grained fields at one node.
struct CellRecord {
  Vec3 position, velocity;
  double packing = 0, pressure = 0;
  Sym3 stress;
};

// This rank's share of all the records.
struct Picture {
  std::vector<GrainRecord> grains;
  std::vector<SphereRecord> spheres;
  std::vector<ForceRecord> forces;
};

}  // namespace scree::grains
