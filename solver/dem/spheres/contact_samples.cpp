#include "scree/solver/dem/spheres/contact_samples.hpp"

namespace scree::grains {

std::vector<ContactSample> sample_contacts(const Space& space, const StoreView& store,
                                           const VerletView& pairs, const WallsView& walls) {
  // Only the pages that are written cost memory.
  const auto room = uninitialised_array<ContactSample>(
      "scree::grains::contacts", pairs.count + std::size_t{WallManifold::kMost} * walls.count);
  ContactSample* const all = room.data();
  const int count = parallel_scan(
      space, "scree::grains::sample_contacts", pairs.count + walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const auto note = [&](int first, int second, bool is_bridged, const ContactForce& effect,
                              const ContactState& contact) {
          if (is_final) {
            all[before] = {first,
                           second,
                           is_bridged,
                           effect.normal,
                           effect.force,
                           effect.overlap,
                           stored_energy(contact.spring, effect.overlap, contact.history),
                           effect.arm,
                           effect.other_arm};
          }
          ++before;
        };
        if (n < pairs.count) {
          pairs.inspect(
              store, n,
              [&](const ContactForce& effect, const ContactState& contact, bool is_bridged) {
                note(pairs.pairs[n].first, pairs.pairs[n].second, is_bridged, effect, contact);
              });
          return;
        }
        WallManifold manifold = walls.manifolds[n - pairs.count];
        const Sphere& sphere = store.spheres[manifold.sphere];
        if (sphere.is_gone()) return;
        walls.evaluate(store.params, sphere, 0, manifold,
                       [&](const ContactForce& effect, const WallContact& hold) {
                         const bool is_fixed =
                             hold.body == kGround || walls.bodies[hold.body].is_fixed;
                         note(manifold.sphere, is_fixed ? kFixedWall : kFreeBlock, false, effect,
                              {hold.history, store.params.spring(sphere)});
                       });
      });
  return copy_to_host(Array<ContactSample>(all, count));
}

}  // namespace scree::grains
