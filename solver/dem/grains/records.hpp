// What results show of grains, in the user's coordinates. Stress is positive in compression.
#pragma once

#include <cstdint>
#include <vector>

#include "scree/physics/tensor.hpp"

namespace scree::grains {

// Counted over all ranks.
struct GrainStats {
  std::int64_t placed = 0, present = 0, exited = 0, awake = 0;
  std::int64_t steps = 0;  // grains times the steps that each took awake
  std::int64_t contacts = 0, bridges = 0;
  double mean_overlap = 0, most_overlap = 0;  // over the smaller sphere's diameter
  double water = 0, exited_water = 0;         // kg
};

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
