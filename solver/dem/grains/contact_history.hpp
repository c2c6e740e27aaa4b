// The contact history: the springs of the open contacts, stored by the ids of their spheres. It
// carries them from one neighbour list to the next, between ranks, and into checkpoints.
#pragma once

#include "scree/physics/contact/spring_dashpot.hpp"
#include "scree/solver/core/device.hpp"

namespace scree::grains {

struct ContactHistory {
  int first = 0;
  int second = 0;  // the other sphere's id, or for a wall its block's id or kGround
  int is_bridged = 0;
  SpringHistory history;
  SpringDashpot spring;  // only for a pair
  Vec3 normal;           // only for a wall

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
  const int* starts;  // by id; for a sphere without history it may point anywhere
  int count, ids;

  template <class Visit>
  SCREE_INLINE void each_of(int id, const Visit& visit) const {
    if (id >= ids) return;
    for (int n = starts[id]; n < count && all[n].first == id; ++n) visit(all[n]);
  }
};

// The histories of one first sphere lie together.
class HistoryTable {
 public:
  // Returns room for a kernel to write at most so many. Then call keep() with their count, and with
  // a bound on the ids.
  ContactHistory* blank(int most);
  void keep(const Space& space, int count, int ids);
  // The histories may come in any order, and a pair's may come twice.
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
