// What the contacts remember, by the spheres' ids. It outlasts the lists, and is what moves between
// ranks and into checkpoints.
#pragma once

#include "scree/physics/contact/spring.hpp"
#include "scree/solver/core/device.hpp"

namespace scree::grains {

struct Memory {
  int first = 0;
  int second = 0;  // a sphere, or else what a wall belongs to
  int is_bridged = 0;
  Stretch stretch;
  Spring spring;  // of a pair
  Vec3 normal;    // of a wall

  static void each_saved(auto& self, const auto& visit) {
    visit("first", self.first);
    visit("second", self.second);
    visit("is_bridged", self.is_bridged);
    visit("stretch", self.stretch);
    visit("spring", self.spring);
    visit("normal", self.normal);
  }
};

struct Recall {
  const Memory* all;
  const int* starts;  // by id; one that has no memories may point anywhere
  int count, ids;

  template <class Visit>
  SCREE_INLINE void each_of(int id, const Visit& visit) const {
    if (id >= ids) return;
    for (int n = starts[id]; n < count && all[n].first == id; ++n) visit(all[n]);
  }
};

// Those of one first sphere lie together.
class Memories {
 public:
  // For a kernel to fill, with at most so many. Then call keep().
  Memory* blank(int most);
  void keep(const Space& space, int count, int ids);
  // They may come in any order, and twice.
  void replace(const Space& space, std::vector<Memory> memories, int ids);

  std::vector<Memory> on_host() const;
  Recall view() const {
    return {all_.data(), starts_.data(), count_, static_cast<int>(starts_.size())};
  }

 private:
  Array<Memory> all_;
  Array<int> starts_;
  int count_ = 0;
};

}  // namespace scree::grains
