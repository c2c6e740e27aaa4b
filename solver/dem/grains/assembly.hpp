// The soft-sphere discrete element method (Cundall and Strack 1979) for a scene's grains.
#pragma once

#include <memory>

#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/core/timings.hpp"
#include "scree/solver/dem/grains/records.hpp"
#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree {
class World;
}
namespace scree::dem {
class Blocks;
}

namespace scree::grains {

struct AssemblyState;

// Every call is collective unless it says otherwise. The state has the same bits on any number of
// ranks and threads, because forces are summed in fixed point and no result depends on when a
// neighbour list was built.
class Assembly {
 public:
  // All arguments but the scene must outlive the assembly.
  Assembly(const Scene& scene, const World& world, dem::Blocks& blocks, const Communicator& ranks,
           Timings& timings);
  ~Assembly();
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  // Call either start() or restore() before anything else.
  void start();
  void restore(const SavedState& saved, double time, double last_dt);
  void save(Snapshot& snapshot) const;

  // Computes the forces and moves the grains. It adds to the blocks' loads, so it precedes their
  // step.
  void step(double time, double dt);
  // Follows the blocks' step. It updates the ghosts, the lists, insertion and sleep.
  void follow(double time, double dt);

  // These three are not collective.
  double longest_step() const;
  bool at_rest() const;
  Vec3 cell_edges() const;

  GrainStats stats() const;
  // Moments and heights are about the world's origin.
  Totals totals() const;
  std::vector<double> probes() const;
  // These two return this rank's share.
  Picture picture() const;
  std::vector<CellRecord> cells() const;

 private:
  std::unique_ptr<AssemblyState> state_;
};

}  // namespace scree::grains
