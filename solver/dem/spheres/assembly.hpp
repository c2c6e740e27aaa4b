// The grains of a scene, in motion.
#pragma once

#include <memory>

#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/core/timings.hpp"
#include "scree/solver/dem/spheres/records.hpp"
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

// All is collective that does not say otherwise. The state has the same bits on any number of
// ranks and threads.
class Assembly {
 public:
  // All but the scene outlive it.
  Assembly(const Scene& scene, const World& world, dem::Blocks& blocks, const Communicator& ranks,
           Timings& timings);
  ~Assembly();
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  // One of these two comes first.
  void start();
  void restore(const SavedState& saved, double time, double last_dt);
  void save(Snapshot& snapshot) const;

  // Before the blocks' step, to whose loads it adds.
  void step(double time, double dt);
  // After it.
  void follow(double time, double dt);

  // Not collective.
  double longest_step() const;
  bool at_rest() const;
  Vec3 cell_edges() const;

  GrainStats ledger() const;
  // About the world's origin.
  Totals totals() const;
  std::vector<double> probes() const;
  // This rank's shares.
  Picture picture() const;
  std::vector<CellRecord> cells() const;

 private:
  std::unique_ptr<AssemblyState> state_;
};

}  // namespace scree::grains
