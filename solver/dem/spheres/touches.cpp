#include "scree/solver/dem/spheres/touches.hpp"

namespace scree::grains {

std::vector<Touching> touches_of(const Space& space, const StoreView& store, const PairsView& pairs,
                                 const WallsView& walls) {
  // Only the pages that are written cost memory.
  const auto room = blank_array<Touching>("scree::grains::touches",
                                          pairs.count + std::size_t{Footing::kMost} * walls.count);
  Touching* const all = room.data();
  const int count = sum_before(
      space, "scree::grains::list_touches", pairs.count + walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const auto note = [&](int first, int second, bool is_bridged, const Effect& effect,
                              const Contact& contact) {
          if (is_final) {
            all[before] = {first,
                           second,
                           is_bridged,
                           effect.normal,
                           effect.force,
                           effect.overlap,
                           stored_energy(contact.spring, effect.overlap, contact.stretch),
                           effect.arm,
                           effect.other_arm};
          }
          ++before;
        };
        if (n < pairs.count) {
          pairs.look_at(
              store, n, [&](const Effect& effect, const Contact& contact, bool is_bridged) {
                note(pairs.pairs[n].first, pairs.pairs[n].second, is_bridged, effect, contact);
              });
          return;
        }
        Footing footing = walls.footings[n - pairs.count];
        const Ball& ball = store.spheres[footing.sphere];
        if (ball.is_gone()) return;
        walls.press(store.rules, ball, 0, footing, [&](const Effect& effect, const Foothold& hold) {
          const bool is_fixed = hold.tool == kGround || walls.tools[hold.tool].is_fixed;
          note(footing.sphere, is_fixed ? kFixedWall : kFreeBlock, false, effect,
               {hold.stretch, store.rules.spring(ball)});
        });
      });
  return vector_of(Array<Touching>(all, count));
}

}  // namespace scree::grains
