#include "scree/solver/dem/spheres/contact_history.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

void find_starts(const Space& space, const ContactHistory* all, int count, int* starts) {
  parallel_for(
      space, "scree::grains::find_starts", count, KOKKOS_LAMBDA(int n) {
        if (n == 0 || all[n - 1].first != all[n].first) starts[all[n].first] = n;
      });
}

}  // namespace

ContactHistory* HistoryTable::blank(int most) {
  ensure_capacity(all_, "scree::grains::histories", most);
  return all_.data();
}

void HistoryTable::keep(const Space& space, int count, int ids) {
  count_ = count;
  if (ids > static_cast<int>(starts_.size())) starts_ = Array<int>("scree::grains::starts", ids);
  find_starts(space, all_.data(), count, starts_.data());
}

void HistoryTable::replace(const Space& space, std::vector<ContactHistory> histories, int ids) {
  // Stable, since a sphere's walls keep their order.
  std::ranges::stable_sort(histories, {}, &ContactHistory::first);
  all_ = copy_to_device("scree::grains::histories", histories);
  keep(space, static_cast<int>(histories.size()), ids);
}

std::vector<ContactHistory> HistoryTable::on_host() const {
  return copy_to_host(Array<ContactHistory>(all_.data(), count_));
}

}  // namespace scree::grains
