#include "scree/solver/dem/spheres/memory.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

void find_starts(const Space& space, const Memory* all, int count, int* starts) {
  for_each(
      space, "scree::grains::find_starts", count, KOKKOS_LAMBDA(int n) {
        if (n == 0 || all[n - 1].first != all[n].first) starts[all[n].first] = n;
      });
}

}  // namespace

Memory* Memories::blank(int most) {
  make_room(all_, "scree::grains::memories", most);
  return all_.data();
}

void Memories::keep(const Space& space, int count, int ids) {
  count_ = count;
  if (ids > static_cast<int>(starts_.size())) starts_ = Array<int>("scree::grains::starts", ids);
  find_starts(space, all_.data(), count, starts_.data());
}

void Memories::replace(const Space& space, std::vector<Memory> memories, int ids) {
  // Stable, since a sphere's walls keep their order.
  std::ranges::stable_sort(memories, {}, &Memory::first);
  all_ = array_of("scree::grains::memories", memories);
  keep(space, static_cast<int>(memories.size()), ids);
}

std::vector<Memory> Memories::on_host() const {
  return vector_of(Array<Memory>(all_.data(), count_));
}

}  // namespace scree::grains
