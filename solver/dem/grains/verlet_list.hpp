// The broad phase for spheres: a neighbour list with a skin (Verlet 1967), and its contacts.
#pragma once

#include "scree/solver/dem/grains/contact_history.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/dem/grains/pair_law.hpp"

namespace scree::grains {

struct VerletView {
  Pair* pairs;
  ContactState* contacts;
  int count;

  // Calls visit(force, contact, is_bridged) if the nth pair touches or has a bridge. It changes
  // nothing.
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

// The list has every pair in which one of this rank's own spheres takes part. It is valid until two
// spheres may have closed the skin between them. No result depends on when it is built.
class VerletList {
 public:
  // Call this before a build, and before the spheres change their places in the store.
  void store_history(const Space& space, const StoreView& store, int ids);
  HistoryTable& histories() { return histories_; }
  void build(const Space& space, const StoreView& store, const CellGrid& grid);

  // Call this after a build, and after any sphere has fallen asleep, woken or exited.
  void skip_sleepers(const Space& space, const StoreView& store);
  // Call this after each step, with the farthest that any sphere has moved in it.
  void note_displacement(double distance) {
    displacement_ = distance, margin_left_ -= 2 * distance;
  }
  // Adds to the spheres' loads. If a sphere is pressed too deep, `crushed` becomes its id plus 1.
  void add_forces(const Space& space, const StoreView& store, double dt, int* crushed);

  VerletView view() const { return {pairs_.data(), contacts_.data(), count_}; }

  // A copy of a sphere in the cell list.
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
  // For each active batch, these are the pairs that were within a margin of acting when last
  // pruned.
  Array<std::uint8_t> pruned_;
  Array<int> pruned_counts_;
  double displacement_ = 0, margin_left_ = 0;  // m
  int count_ = 0;
  int row_room_ = 128;
};

}  // namespace scree::grains
