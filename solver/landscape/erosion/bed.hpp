// A bed is the ground in one of the forms that particles can erode: layers, heights or voxels.
#pragma once

#include <memory>

#include "scree/solver/landscape/erosion/flow.hpp"
#include "scree/solver/landscape/erosion/sediment_budget.hpp"
#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree::erosion {

using landscape::Column, landscape::ColumnGrid, landscape::LayerMaterial, landscape::LayerStacks,
    landscape::LayerStacksView;

// Gains and losses of height in ticks, which are applied at the end of a batch. Each bed has its
// own numbering of the slots. Sums of integers are the same in any order.
using VolumeChanges = Array<std::int64_t>;

// What the particles of one batch need to know, besides the bed.
struct ParticleBatch {
  // Gives nodata and water. Unless the bed is the layers, this is the land before the erosion.
  LayerStacksView land;
  landscape::PerSolid hardness;
  LayerMaterial deposit;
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
  VolumeChanges changes;
};

// In kernels, each bed is a view that holds the `batch`, and has three functions:
//
// - signed_distance(point) returns a GroundDistance, which need be right only within a cell.
// - top(column) returns the height of the highest ground, in m.
// - each_site(hit, visit) calls visit(Site) for the places that can give, or take, volume.

struct GroundDistance {
  double distance = kInfinity;
  Vec3 normal{0, 0, 1};
};

// A first-order distance, from a level set function that is positive in the open.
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
  int lever = 0;  // if not 0, the next slot sums the change times this
};

// The hardness of the land before the erosion. What was open then must be deposit now.
SCREE_INLINE double hardness_at(const ParticleBatch& batch, int column, int level) {
  if (level < batch.land.grid.floor) return kInfinity;
  const LayerMaterial material = batch.land.material_at(column, level);
  return batch.hardness[is_solid(material) ? material : batch.deposit];
}

// The ground in one of its forms. Its state is `stacks` and `values`.
struct Bed {
  LayerStacks stacks;
  LayerMaterial deposit;
  Array<int> values;

  Bed(LayerStacks start, LayerMaterial deposited) : stacks(std::move(start)), deposit(deposited) {}
  virtual ~Bed() = default;

  virtual std::size_t slot_count() const { return values.size(); }
  // Runs this rank's particles, which add to the batch's changes.
  virtual void erode(const ParticleBatch& batch) const = 0;
  // The most by which the changes would move the ground anywhere, in ticks.
  virtual std::int64_t greatest_move(const VolumeChanges& changes) const = 0;
  // The changes are summed over all ranks. They may be overwritten.
  virtual void apply(const VolumeChanges& changes) = 0;
  virtual LayerStacks as_stacks() const { return stacks; }
};

// The greatest magnitude. With a period, the last slot of each period is passed over.
std::int64_t greatest_in(const VolumeChanges& changes, int period = 0);

std::unique_ptr<Bed> layer_bed(const LayerStacks& stacks, LayerMaterial deposit);
std::unique_ptr<Bed> height_bed(const LayerStacks& stacks, LayerMaterial deposit);
// Makes voxels, binary voxels or a distance field, from the floor up to the height `top`.
std::unique_ptr<Bed> voxel_bed(const LayerStacks& stacks, LayerMaterial deposit, Form form,
                               double top);
double voxel_count(const ColumnGrid& grid, double top);

}  // namespace scree::erosion
