// The arrays behind a View, and the way that their contacts take to another rank or a checkpoint.
#pragma once

#include "scree/solver/dem/blocks/block_set.hpp"
#include "scree/solver/dem/crowd/state.hpp"

namespace scree::crowd {

// All that lasts of some blocks' contacts.
struct Luggage {
  struct Owner {
    int id = 0, pair_count = 0;
    Footing footing;

    static void each_saved(auto& self, const auto& visit) {
      visit("id", self.id);
      visit("pair_count", self.pair_count);
      Footing::each_saved(self.footing, visit);
    }
  };

  std::vector<Owner> owners;
  std::vector<Pair> pairs;  // in the order of their owners
};

class Stores {
 public:
  explicit Stores(rigid::BlockSet& set) : set_(set) {}

  // For all the blocks that there now are, with so many pairs each.
  void make_room(const Space& space, int slots);
  int slots() const { return slots_; }
  // Until the next make_room().
  View view(double step) const;

  Luggage pack(const Space& space, std::span<const int> ids) const;
  void unpack(const Space& space, const Luggage& luggage);

  std::span<Mover> movers_on_host(const Space& space) {
    return std::span(movers.to_host(space)).subspan(1);
  }

  Mirrored<Ball> balls;
  Mirrored<Mover> movers;  // from kGround on
  Mirrored<int> changed;   // likewise
  Mirrored<int> stirs, heard;

 private:
  rigid::BlockSet& set_;
  Array<Stance> stances_;
  Array<Twist> ways_;
  Array<Company> companies_;
  Array<Footing> footings_;
  Array<Pair> pairs_;
  int stride_ = 0, slots_ = 0;
};

}  // namespace scree::crowd
