// Sums the blocks' reactions into the probes of force and moment.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"
#include "scree/solver/dem/observers/load_probes.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::dem {

// Without a field of reactions in the set, both steps do nothing.
class BlockProbes : public LoadProbes {
 public:
  // The set outlives it.
  BlockProbes(BlockSet& set, const Scene& scene, const World& world)
      : LoadProbes(scene, world, "block_probes"),
        set_(set),
        first_fence_(scene.structure_of_line(0)),
        stems_(scene.structure_of_stems()) {}

  // Forgets the last step's reactions. A crowd does that itself, for the blocks that it moves.
  void begin_step(const Space& space, double dt, bool is_crowd) const;
  // It is collective over the ranks among which the blocks are divided.
  void end_step(const Space& space, double time, double dt, const Communicator& owners);

 private:
  BlockSet& set_;
  int first_fence_, stems_;  // their numbers as structures
  DualArray<Vec3> partial_sums_;
};

}  // namespace scree::dem
