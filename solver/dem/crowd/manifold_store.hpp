// The arrays behind a View, and the way that their contacts take to another rank or a checkpoint.
#pragma once

#include "scree/solver/dem/crowd/state.hpp"
#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::crowd {

// All that lasts of some blocks' contacts.
struct MigrationBuffer {
  struct Owner {
    int id = 0, pair_count = 0;
    GroundManifold footing;

    static void serialize(auto& self, const auto& visit) {
      visit("id", self.id);
      visit("pair_count", self.pair_count);
      GroundManifold::serialize(self.footing, visit);
    }
  };

  std::vector<Owner> owners;
  std::vector<PairManifold> pairs;  // in the order of their owners
};

class ManifoldStore {
 public:
  explicit ManifoldStore(dem::BlockSet& set) : set_(set) {}

  // For all the blocks that there now are, with so many pairs each.
  void ensure_capacity(const Space& space, int slots);
  int slots() const { return slots_; }
  // Until the next ensure_capacity().
  View view(double dt) const;

  MigrationBuffer pack(const Space& space, std::span<const int> ids) const;
  void unpack(const Space& space, const MigrationBuffer& luggage);

  std::span<SolverBody> movers_on_host(const Space& space) {
    return std::span(movers.to_host(space)).subspan(1);
  }

  DualArray<BoundingSphere> balls;
  DualArray<SolverBody> movers;  // from kGround on
  DualArray<int> changed;        // likewise
  DualArray<int> wake_levels, heard;

 private:
  dem::BlockSet& set_;
  Array<BodyFrame> stances_;
  Array<Twist> ways_;
  Array<Neighbourhood> companies_;
  Array<GroundManifold> footings_;
  Array<PairManifold> pairs_;
  int stride_ = 0, slots_ = 0;
};

}  // namespace scree::crowd
