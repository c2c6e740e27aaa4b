#include "scree/solver/dem/crowd/manifold_store.hpp"

namespace scree::crowd {
namespace {

void copy_pairs(const Space& space, const View& from, const View& to) {
  parallel_for(
      space, "scree::crowd::copy_pairs", from.stride, KOKKOS_LAMBDA(int id) {
        for (int slot = 0; slot < to.companies[id].pair_count; ++slot)
          to.pair(id, slot) = from.pair(id, slot);
      });
  space.fence();
}

// A slot keeps what earlier pairs left in it, which must not reach a file.
SCREE_INLINE PairManifold tidied(const PairManifold& pair) {
  PairManifold tidy{pair.other,     pair.parts,  pair.count, true,
                    pair.is_bonded, pair.normal, pair.reach};
  if (pair.reach > 0) tidy.place = pair.place, tidy.turn = pair.turn;
  tidy.normal_force = pair.normal_force;
  for (int s = 0; s < pair.count; ++s) tidy.spots.of[s] = pair.spots.of[s];
  if (pair.is_bonded) tidy.bond = pair.bond;
  return tidy;
}

struct Trunk {
  DualArray<MigrationBuffer::Owner> owners;
  DualArray<int> starts;
  DualArray<PairManifold> pairs;

  void count_pairs() {
    starts.host = {0};
    for (const MigrationBuffer::Owner& owner : owners.host)
      starts.host.push_back(starts.host.back() + owner.pair_count);
  }
};

}  // namespace

void ManifoldStore::ensure_capacity(const Space& space, int slots) {
  const int count = set_.blocks.size();
  if (count > balls.size()) {
    // The host's copies are current between steps, or are set before they are read.
    for (auto* numbers : {&wake_levels, &heard}) numbers->resize(count);
    balls.resize(count);
    movers.resize(count + 1);
    movers.to_device();
    changed.host.assign(count + 1, kUnchanged);
    changed.to_device();
  }
  if (count <= stride_ && slots <= slots_) return;
  const View old = view(0);
  const Array<PairManifold> old_pairs = pairs_;
  // Odd, so that a block's slots do not all fall in one set of the cache.
  if (count > stride_) stride_ = (stride_ == 0 ? count : count + count / 2) | 1;
  if (slots > slots_) slots_ = slots + slots / 2;
  Kokkos::resize(stances_, stride_ + 1);
  Kokkos::resize(ways_, stride_);
  Kokkos::resize(companies_, stride_);
  Kokkos::resize(footings_, stride_);
  pairs_ = uninitialised_array<PairManifold>("scree::crowd::pairs",
                                             static_cast<std::size_t>(stride_) * slots_);
  copy_pairs(space, old, view(0));
}

View ManifoldStore::view(double dt) const {
  return {set_.blocks.device().data(),
          set_.hulls.on_device(),
          balls.device().data(),
          stances_.data() + (stride_ > 0 ? 1 : 0),
          movers.device().data() + 1,
          changed.device().data() + 1,
          ways_.data(),
          wake_levels.device().data(),
          companies_.data(),
          footings_.data(),
          pairs_.data(),
          stride_,
          slots_,
          dt};
}

MigrationBuffer ManifoldStore::pack(const Space& space, std::span<const int> ids) const {
  const View all = view(0);
  Trunk trunk;
  for (const int id : ids) trunk.owners.host.push_back({id});
  const Array<MigrationBuffer::Owner> owners = trunk.owners.to_device();
  parallel_for(
      space, "scree::crowd::pack_footings", trunk.owners.size(), KOKKOS_LAMBDA(int i) {
        const int id = owners(i).id;
        owners(i) = {id, all.companies[id].pair_count, all.footings[id]};
      });
  trunk.owners.to_host(space);
  trunk.count_pairs();
  const Array<int> starts = trunk.starts.to_device();
  const Array<PairManifold> pairs = trunk.pairs.resize(trunk.starts.host.back());
  parallel_for(
      space, "scree::crowd::pack_pairs", trunk.owners.size(), KOKKOS_LAMBDA(int i) {
        for (int slot = 0; slot < owners(i).pair_count; ++slot)
          pairs(starts(i) + slot) = tidied(all.pair(owners(i).id, slot));
      });
  trunk.pairs.to_host(space);
  return {std::move(trunk.owners.host), std::move(trunk.pairs.host)};
}

void ManifoldStore::unpack(const Space& space, const MigrationBuffer& luggage) {
  Trunk trunk;
  trunk.owners.host = luggage.owners;
  trunk.pairs.host = luggage.pairs;
  trunk.count_pairs();
  for (const MigrationBuffer::Owner& owner : luggage.owners)
    ensure_capacity(space, owner.pair_count);
  const View all = view(0);
  const Array<MigrationBuffer::Owner> owners = trunk.owners.to_device();
  const Array<int> starts = trunk.starts.to_device();
  const Array<PairManifold> pairs = trunk.pairs.to_device();
  parallel_for(
      space, "scree::crowd::unpack", trunk.owners.size(), KOKKOS_LAMBDA(int i) {
        const MigrationBuffer::Owner& owner = owners(i);
        all.companies[owner.id] = {owner.pair_count};
        all.footings[owner.id] = owner.footing;
        for (int slot = 0; slot < owner.pair_count; ++slot)
          all.pair(owner.id, slot) = pairs(starts(i) + slot);
      });
  space.fence();
}

}  // namespace scree::crowd
