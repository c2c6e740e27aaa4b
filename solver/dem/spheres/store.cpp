#include "scree/solver/dem/spheres/store.hpp"

namespace scree::grains {
namespace {

struct IsAwake {
  const Ball* grains;

  SCREE_INLINE bool operator()(int n) const { return grains[n].is_awake(); }
};

// Of the chosen grains, or of the first so many. One kernel serves both, so that a restart has the
// same bits.
void lay_out(const Space& space, const StoreView& store, const int* chosen, int count) {
  for_each(
      space, "scree::grains::lay_out", store.rules.has_clumps() ? count : 0,
      KOKKOS_LAMBDA(int item) {
        const int grain = chosen ? chosen[item] : item;
        const Ball whole = store.grains[grain];
        const Kind& kind = store.rules.kind(whole);
        const Mat3 rotation = rotation_matrix(store.stances[grain].orientation);
        for (int n = 0; n < kind.lobes; ++n) {
          store.spheres[store.first_spheres[grain] + n] =
              sphere_of(whole, rotation, store.rules.lobes[kind.first_lobe + n], n);
        }
      });
}

void clear_loads(const Space& space, const StoreView& store) {
  for_each(
      space, "scree::grains::clear_loads", store.sphere_count,
      KOKKOS_LAMBDA(int n) { store.loads[n] = {}; });
}

}  // namespace

void Store::replace(const Space& space, const std::vector<Grain>& grains) {
  const Rules& rules = rules_.on_host();
  Mirrored<Ball>& wholes = rules.has_clumps() ? clumps_ : spheres_;
  wholes.host.clear(), stances_.host.clear(), first_spheres_.host.clear();
  own_count_ = 0;
  for (const auto& [ball, stance] : grains) {
    wholes.host.push_back(ball);
    stances_.host.push_back(stance);
    first_spheres_.host.push_back(own_count_);
    own_count_ += rules.kind(ball).lobes;
  }
  wholes.to_device(), stances_.to_device(), first_spheres_.to_device();
  spheres_.resize(own_count_);
  make_room(loads_, "scree::grains::loads", own_count_);
  refresh(space);
}

std::vector<Grain> Store::all(const Space& space) {
  const StoreView held = on_host(space);
  std::vector<Grain> grains(held.grain_count);
  for (int n = 0; n < held.grain_count; ++n) grains[n] = {held.grains[n], held.stances[n]};
  return grains;
}

void Store::make_room_for_ghosts(const Space& space, int count) {
  spheres_.to_host(space).resize(own_count_ + count);
  spheres_.to_device();
  make_room(loads_, "scree::grains::loads", own_count_ + count);
  clear_loads(space, view());
}

void Store::refresh(const Space& space) {
  const StoreView store = view();
  lay_out(space, store, nullptr, store.grain_count);
  clear_loads(space, store);
  awake_.choose(space, store.grain_count, IsAwake{store.grains});
}

void Store::follow_clumps(const Space& space) const {
  lay_out(space, view(), awake_.items.data(), awake_.count);
}

StoreView Store::on_host(const Space& space) {
  clumps_.to_host(space), spheres_.to_host(space), stances_.to_host(space);
  return view(Side::kHost);
}

StoreView Store::view(Side side) const {
  const Rules& rules = side == Side::kHost ? rules_.on_host() : rules_.on_device();
  return {rules,
          const_cast<Ball*>((rules.has_clumps() ? clumps_ : spheres_).data(side)),
          const_cast<Stance*>(stances_.data(side)),
          first_spheres_.data(side),
          const_cast<Ball*>(spheres_.data(side)),
          loads_.data(),
          stances_.size(),
          own_count_,
          spheres_.size()};
}

}  // namespace scree::grains
