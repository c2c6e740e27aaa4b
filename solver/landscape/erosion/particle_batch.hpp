// One batch of particles, and what they need to know besides the ground's form.
#pragma once

#include "scree/solver/landscape/erosion/flow.hpp"
#include "scree/solver/landscape/erosion/sediment_budget.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree::erosion {

struct ParticleBatch {
  // Tells of nodata and water. Under any form but the layers, it is as the erosion found it.
  landscape::LayerStacksView land;
  landscape::PerSolid hardness;
  landscape::LayerMaterial deposit;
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
  PlanIndexView area;
  Vec3 velocity;
  double spread, load;

  std::uint64_t seed;
  // This rank's particles are first, first + stride and so on.
  std::int64_t first, stride;
  int count;
  Array<SedimentBudget> budgets;
};

// What a terrain answers, and how it takes volume:
//
//   Contact sound(point)      how far the ground is, which need be right only within a cell of it
//   double top(column)        of the ground
//   each_site(hit, visit)     calls visit(Site) for the places that can give, or take, volume
//   book(site, ticks)         notes a gain or a loss there, for the end of the batch
struct GroundDistance {
  double distance = kInfinity;
  Vec3 normal{0, 0, 1};
};

// From a function that is 0 on the surface and grows into the open.
SCREE_INLINE GroundDistance distance_from(double value, Vec3 gradient) {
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
SCREE_INLINE double hardness_at(const ParticleBatch& batch, int column, int level) {
  if (level < batch.land.grid.floor) return kInfinity;
  const landscape::LayerMaterial material = batch.land.material_at(column, level);
  return batch.hardness[is_solid(material) ? material : batch.deposit];
}

}  // namespace scree::erosion
