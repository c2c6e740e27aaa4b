// The pairs of spheres that are near each other, and their contacts.
#pragma once

#include "scree/solver/dem/spheres/contact_history.hpp"
#include "scree/solver/dem/spheres/grain_store.hpp"
#include "scree/solver/dem/spheres/pair_law.hpp"

namespace scree::grains {

struct VerletView {
  Pair* pairs;
  ContactState* contacts;
  int count;

  // Calls visit(effect, contact, is_bridged) if the pair has any, and changes nothing.
  template <class Visit>
  SCREE_INLINE void inspect(const StoreView& store, int n, const Visit& visit) const {
    const Sphere &a = store.spheres[pairs[n].first], &b = store.spheres[pairs[n].second];
    PairState state = pairs[n].state;
    if (a.is_gone() || b.is_gone() || !may_act(store.params, a, b, state)) return;
    ContactState contact =
        state == PairState::kNone ? ContactState{{}, store.params.spring(a, b)} : contacts[n];
    ContactForce effect =
        dry_contact_force(kinematics_of(store.params, a, b), contact.spring, 0, contact.history);
    effect.force -= update_bridge(store.params, a, b, effect.overlap, state) * effect.normal;
    if (state != PairState::kNone) visit(effect, contact, state == PairState::kBridged);
  }

  SCREE_INLINE static bool may_act(const Parameters& params, const Sphere& a, const Sphere& b,
                                   PairState state, double margin = 0) {
    const double apart = norm_squared(params.period.minimum_image(a.position - b.position));
    return (static_cast<int>(apart < square(a.radius + b.radius + margin)) |
            static_cast<int>(state)) != 0;
  }
};

// A list holds until two spheres may have closed the skin between them. It has all the pairs in
// which one of this rank's own spheres takes part. No result depends on when it is made.
class VerletList {
 public:
  // Before the spheres change places.
  void store_history(const Space& space, const StoreView& store, int ids);
  HistoryTable& histories() { return histories_; }
  void build(const Space& space, const StoreView& store, const CellGrid& grid);

  // After a list, or after any sphere's state has changed.
  void skip_sleepers(const Space& space, const StoreView& store);
  // After each step, with the farthest that any sphere has moved in it.
  void note_displacement(double distance) {
    displacement_ = distance, margin_left_ -= 2 * distance;
  }
  // Adds to the spheres' loads. Sets `crushed` to 1 plus the id of any that is pressed too deep.
  void add_forces(const Space& space, const StoreView& store, double dt, int* crushed);

  VerletView view() const { return {pairs_.data(), contacts_.data(), count_}; }

  // A copy of a sphere in the order of the cells.
  struct Entry {
    Vec3 position;
    double radius;
    int index, id;
  };

 private:
  HistoryTable histories_;
  Array<int> cells_, cell_starts_, row_starts_;
  Array<Entry> entries_;
  Array<Pair> found_, pairs_;
  Array<ContactState> contacts_;
  IndexList active_;
  // For each active batch, its pairs that were within a margin of acting when last sifted.
  Array<std::uint8_t> pruned_;
  Array<int> pruned_counts_;
  double displacement_ = 0, margin_left_ = 0;  // m
  int count_ = 0;
  int row_room_ = 128;
};

}  // namespace scree::grains
