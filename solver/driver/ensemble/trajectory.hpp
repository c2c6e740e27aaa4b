// Takes the rows of the blocks' trajectories from a simulation.
#pragma once

#include "scree/solver/driver/simulation.hpp"

namespace scree {

// What points, water and grains have put on a block since the row before.
struct MeanLoad {
  Vec3 force, moment;  // N, and N m about its centre of mass
};

class TrajectorySampler {
 public:
  explicit TrajectorySampler(const Scene& scene);

  // Calls add(sample, load) for each block that has a row now. A fixed block has rows only where
  // something can load it.
  void sample(double time, std::span<const BlockRecord> blocks,
              const std::function<void(const Event&, const MeanLoad&)>& add);

  void save(Snapshot& snapshot) const;
  // Collective. From a checkpoint that has no rows' impulses, the first means count from its time.
  void restore(const SavedState& saved, const Simulation& simulation);

 private:
  struct Impulses {
    Vec3 linear, angular;

    static void serialize(auto& self, const auto& visit) {
      visit("impulse", self.linear);
      visit("angular_impulse", self.angular);
    }
  };

  void remember(double time, std::span<const BlockRecord> blocks);

  bool is_coupled_;
  double last_time_ = 0;
  std::vector<Impulses> last_;  // by id
};

}  // namespace scree
