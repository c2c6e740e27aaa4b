// What the contacts remember, by the spheres' ids. It outlasts the lists, and is what moves between
// ranks and into checkpoints.
#pragma once

#include "scree/physics/contact/spring_dashpot.hpp"
#include "scree/solver/core/device.hpp"

namespace scree::grains {

struct ContactHistory {
  int first = 0;
  int second = 0;  // a sphere, or else what a wall belongs to
  int is_bridged = 0;
  SpringHistory history;
  SpringDashpot spring;  // of a pair
  Vec3 normal;           // of a wall

  static void serialize(auto& self, const auto& visit) {
    visit("first", self.first);
    visit("second", self.second);
    visit("is_bridged", self.is_bridged);
    visit("stretch", self.history);
    visit("spring", self.spring);
    visit("normal", self.normal);
  }
};

struct HistoryView {
  const ContactHistory* all;
  const int* starts;  // by id; one that has no memories may point anywhere
  int count, ids;

  template <class Visit>
  SCREE_INLINE void each_of(int id, const Visit& visit) const {
    if (id >= ids) return;
    for (int n = starts[id]; n < count && all[n].first == id; ++n) visit(all[n]);
  }
};

// Those of one first sphere lie together.
class HistoryTable {
 public:
  // For a kernel to fill, with at most so many. Then call keep().
  ContactHistory* blank(int most);
  void keep(const Space& space, int count, int ids);
  // They may come in any order, and twice.
  void replace(const Space& space, std::vector<ContactHistory> histories);

  std::vector<ContactHistory> on_host() const;
  HistoryView view() const {
    return {all_.data(), starts_.data(), count_, static_cast<int>(starts_.size())};
  }

 private:
  Array<ContactHistory> all_;
  Array<int> starts_;
  int count_ = 0;
};

}  // namespace scree::grains
