// The pairs of spheres that are near each other, and their contacts.
#pragma once

#include "scree/solver/dem/spheres/memory.hpp"
#include "scree/solver/dem/spheres/pair_law.hpp"
#include "scree/solver/dem/spheres/store.hpp"

namespace scree::grains {

struct PairsView {
  Pair* pairs;
  Contact* contacts;
  int count;

  // Calls visit(effect, contact, is_bridged) if the pair has any, and changes nothing.
  template <class Visit>
  SCREE_INLINE void look_at(const StoreView& store, int n, const Visit& visit) const {
    const Ball &a = store.spheres[pairs[n].first], &b = store.spheres[pairs[n].second];
    Bond bond = pairs[n].bond;
    if (a.is_gone() || b.is_gone() || !may_act(store.rules, a, b, bond)) return;
    Contact contact = bond == Bond::kNone ? Contact{{}, store.rules.spring(a, b)} : contacts[n];
    Effect effect = dry_effect(meeting_of(store.rules, a, b), contact.spring, 0, contact.stretch);
    effect.force -= pull_of(store.rules, a, b, effect.overlap, bond) * effect.normal;
    if (bond != Bond::kNone) visit(effect, contact, bond == Bond::kBridged);
  }

  SCREE_INLINE static bool may_act(const Rules& rules, const Ball& a, const Ball& b, Bond bond,
                                   double margin = 0) {
    const double apart = norm_squared(rules.period.shortest(a.position - b.position));
    return (static_cast<int>(apart < square(a.radius + b.radius + margin)) |
            static_cast<int>(bond)) != 0;
  }
};

// A list holds until two spheres may have closed the skin between them. It has all the pairs in
// which one of this rank's own spheres takes part. No result depends on when it is made.
class Pairs {
 public:
  // Before the spheres change places.
  void remember(const Space& space, const StoreView& store, int ids);
  Memories& memories() { return memories_; }
  void list(const Space& space, const StoreView& store, const Lattice& lattice);

  // After a list, or after any sphere's state has changed.
  void skip_sleepers(const Space& space, const StoreView& store);
  // After each step, with the farthest that any sphere has moved in it.
  void note_stride(double stride) { stride_ = stride, margin_left_ -= 2 * stride; }
  // Adds to the spheres' loads. Sets `crushed` to 1 plus the id of any that is pressed too deep.
  void push(const Space& space, const StoreView& store, double step, int* crushed);

  PairsView view() const { return {pairs_.data(), contacts_.data(), count_}; }

  // A copy of a sphere in the order of the cells.
  struct Entry {
    Vec3 position;
    double radius;
    int index, id;
  };

 private:
  Memories memories_;
  Array<int> cells_, cell_starts_, row_starts_;
  Array<Entry> entries_;
  Array<Pair> found_, pairs_;
  Array<Contact> contacts_;
  Selection active_;
  // For each active batch, its pairs that were within a margin of acting when last sifted.
  Array<std::uint8_t> close_;
  Array<int> close_counts_;
  double stride_ = 0, margin_left_ = 0;  // m
  int count_ = 0;
  int row_room_ = 128;
};

}  // namespace scree::grains
