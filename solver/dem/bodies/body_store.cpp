#include "scree/solver/dem/bodies/body_store.hpp"

namespace scree::dem {

void BodyStore::resize(int count) {
  view(Side::kHost);
  each_array([&](auto& array) { array.host.resize(count); });
}

void BodyStore::reserve_ghosts(int count) {
  if (size() + count <= blocks_.size()) return;
  view(Side::kHost);
  // The spare room saves a copy in the next steps. A plain resize would double the capacity.
  const int capacity = size() + count + count / 4;
  blocks_.host.reserve(capacity);
  blocks_.host.resize(capacity);
}

Bodies BodyStore::view(Side side) const {
  if (std::exchange(current_, side) != side) {
    each_array([&](auto& array) {
      if (side == Side::kHost)
        array.to_host(Space());
      else
        array.to_device();
    });
  }
  const auto data = [&]<class T>(DualArray<T>& array) { return const_cast<T*>(array.data(side)); };
  return {data(blocks_),
          hulls_.data(side),
          data(tracks_),
          fields_.barriers ? data(barriers_) : nullptr,
          fields_.reactions ? data(reactions_) : nullptr,
          fields_.pulses ? data(pulses_) : nullptr};
}

}  // namespace scree::dem
