#include "scree/solver/dem/grains/grain_store.hpp"

namespace scree::grains {
namespace {

// Places the pebbles of the chosen grains, or of the first `count` if none are chosen. One kernel
// serves both uses, so that a restart gives the same bits.
void place_pebbles(const Space& space, const StoreView& store, const int* chosen, int count) {
  parallel_for(
      space, "scree::grains::place_pebbles", store.params.has_clumps() ? count : 0,
      KOKKOS_LAMBDA(int item) {
        const int grain = chosen ? chosen[item] : item;
        const Sphere whole = store.grains[grain];
        const Species& species = store.params.species_of(whole);
        const Mat3 rotation = rotation_matrix(store.extras[grain].orientation);
        for (int n = 0; n < species.pebbles; ++n) {
          store.spheres[store.first_spheres[grain] + n] =
              sphere_of(whole, rotation, store.params.pebbles[species.first_pebble + n], n);
        }
      });
}

void clear_loads(const Space& space, const StoreView& store) {
  fill_array(space, Array<FixedWrench>(store.loads, store.sphere_count), FixedWrench{});
}

}  // namespace

void GrainStore::replace(const Space& space, const std::vector<Grain>& grains) {
  const Parameters& params = params_.on_host();
  DualArray<Sphere>& wholes = params.has_clumps() ? clumps_ : spheres_;
  wholes.host.clear(), extras_.host.clear(), first_spheres_.host.clear();
  own_count_ = 0;
  for (const auto& [sphere, extras] : grains) {
    wholes.host.push_back(sphere);
    extras_.host.push_back(extras);
    first_spheres_.host.push_back(own_count_);
    own_count_ += params.species_of(sphere).pebbles;
  }
  wholes.to_device(), extras_.to_device(), first_spheres_.to_device();
  spheres_.resize(own_count_);
  ensure_capacity(loads_, "scree::grains::loads", own_count_);
  refresh(space);
}

std::vector<Grain> GrainStore::present(const Space& space) {
  const StoreView held = on_host(space);
  std::vector<Grain> grains;
  grains.reserve(held.grain_count);
  for (int n = 0; n < held.grain_count; ++n) {
    if (!held.grains[n].is_gone()) grains.push_back({held.grains[n], held.extras[n]});
  }
  return grains;
}

void GrainStore::make_room_for_ghosts(const Space& space, int count) {
  spheres_.to_host(space).resize(own_count_ + count);
  spheres_.to_device();
  ensure_capacity(loads_, "scree::grains::loads", own_count_ + count);
  clear_loads(space, view());
}

void GrainStore::refresh(const Space& space) {
  const StoreView store = view();
  place_pebbles(space, store, nullptr, store.grain_count);
  clear_loads(space, store);
  awake_.choose(
      space, store.grain_count, KOKKOS_LAMBDA(int n) { return store.grains[n].is_awake(); });
}

void GrainStore::follow_clumps(const Space& space) const {
  place_pebbles(space, view(), awake_.items.data(), awake_.count);
}

StoreView GrainStore::on_host(const Space& space) {
  clumps_.to_host(space), spheres_.to_host(space), extras_.to_host(space);
  return view(Side::kHost);
}

StoreView GrainStore::view(Side side) const {
  const Parameters& params = side == Side::kHost ? params_.on_host() : params_.on_device();
  return {params,
          const_cast<Sphere*>((params.has_clumps() ? clumps_ : spheres_).data(side)),
          const_cast<GrainExtras*>(extras_.data(side)),
          first_spheres_.data(side),
          const_cast<Sphere*>(spheres_.data(side)),
          loads_.data(),
          extras_.size(),
          own_count_,
          spheres_.size()};
}

}  // namespace scree::grains
