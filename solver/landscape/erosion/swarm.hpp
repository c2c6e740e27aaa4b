// One batch of particles, and what they need to know besides the ground's form.
#pragma once

#include "scree/solver/landscape/erosion/flow.hpp"
#include "scree/solver/landscape/erosion/ledger.hpp"
#include "scree/solver/landscape/layers/stacks.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree::erosion {

struct Swarm {
  // Tells of nodata and water. Under any form but the layers, it is as the erosion found it.
  land::Layers land;
  land::BySolid hardness;
  land::Stuff deposit;
  int skin;        // ticks
  double ceiling;  // m; what rises above it has left

  ParticleLaw law;
  double least_radius, most_radius, life;
  Vec3 gravity;
  bool is_submerged;
  FlowView flow;
  double gusts, shelter_gradient;

  Box start;
  bool starts_on_ground, starts_with_flow;
  PlanIndex area;
  Vec3 velocity;
  double spread, load;

  std::uint64_t seed;
  // This rank's particles are first, first + stride and so on.
  std::int64_t first, stride;
  int count;
  Array<Ledger> ledgers;
};

// What a terrain answers, and how it takes volume:
//
//   Contact sound(point)      how far the ground is, which need be right only within a cell of it
//   double top(column)        of the ground
//   each_site(hit, visit)     calls visit(Site) for the places that can give, or take, volume
//   book(site, ticks)         notes a gain or a loss there, for the end of the batch
struct Contact {
  double distance = kInfinity;
  Vec3 normal{0, 0, 1};
};

// From a function that is 0 on the surface and grows into the open.
SCREE_INLINE Contact contact_from(double value, Vec3 gradient) {
  const double steepness = norm(gradient);
  if (steepness < 1e-9) return {copysign(kInfinity, value)};
  return {value / steepness, gradient / steepness};
}

struct Hit {
  Vec3 point, normal;
  double radius;
  bool detaches;
};

struct Site {
  int slot;
  double weight, hardness;
  int level = 0;
};

// As the erosion found it. What was open then has been deposited since.
SCREE_INLINE double hardness_at(const Swarm& swarm, int column, int level) {
  if (level < swarm.land.grid.floor) return kInfinity;
  const land::Stuff stuff = swarm.land.stuff_at(column, level);
  return swarm.hardness[is_solid(stuff) ? stuff : swarm.deposit];
}

}  // namespace scree::erosion
