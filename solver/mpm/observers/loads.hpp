// The forces and moments of points on the terrain, the domain's faces, fences and stems.
#pragma once

#include "scree/solver/core/interval_mean.hpp"
#include "scree/solver/mpm/water/node_sums.hpp"

namespace scree::mpm {

// What a probe of a load measures, about the local origin.
struct LoadRegion {
  Box box;  // empty for a probe of anything else
  int structure;
  Vec3 centre;  // of the moment
};

// Forces in N on each node of the grid's tiles. Either may be null.
struct NodeLoads {
  const Vec3* on_boundary = nullptr;
  const Vec3* on_stems = nullptr;
};

class Loads {
 public:
  Loads(const Scene& scene, const World& world, GridGeometry spacing);

  bool empty() const { return !any_; }
  // For each probe, the box of the nodes that can act on it.
  Array<Box> reaches() const { return reaches_.device(); }

  // Without water: adds what the boundary conditions are about to take from the momenta.
  void add_reactions(const Space& space, Grid& grid, double dt);
  // Adds the loads of nodes to those of this step. The world is the one that has held them.
  void add_nodes(const Space& space, const Grid& grid, const WorldView& world, NodeLoads forces);
  // Collective. Adds the points' contacts to the step that ends at this time, and that to the
  // means.
  void end_step(const Space& space, const Points& points, const Grid& grid,
                const Communicator& ranks, double time, double dt);

  // The mean force or moment since the last row.
  Vec3 mean(int probe) const { return gauges_[probe].load.mean; }
  // The greatest of those forces on a structure, in N.
  double peak_on(int structure) const;

  void save(Snapshot& snapshot) const { snapshot.add_all<Gauge>("probes", gauges_); }
  void restore(const SavedState& saved);

 private:
  struct Gauge {
    bool is_moment;
    IntervalMean load;
    double peak = 0;

    static void serialize(auto& self, const auto& visit) {
      IntervalMean::serialize(self.load, visit);
      visit("peaks", self.peak, kMayBeAbsent);
    }
  };

  std::vector<Gauge> gauges_;
  DualArray<LoadRegion> regions_;
  DualArray<Box> reaches_;
  bool any_;
  int stems_;        // the number of that structure
  double interval_;  // s, between rows
  water::NodeSums sums_;
  std::int64_t version_ = -1;  // of the grid that their tiles were found in
  std::vector<dem::Wrench> step_loads_;
};

}  // namespace scree::mpm
