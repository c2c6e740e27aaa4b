#include "scree/solver/dem/grains/contact_history.hpp"

#include <algorithm>

namespace scree::grains {

ContactHistory* HistoryTable::blank(int most) {
  ensure_capacity(all_, "scree::grains::histories", most);
  return all_.data();
}

void HistoryTable::keep(const Space& space, int count, int ids) {
  count_ = count;
  if (ids > static_cast<int>(starts_.size())) starts_ = Array<int>("scree::grains::starts", ids);
  const ContactHistory* const all = all_.data();
  int* const starts = starts_.data();
  parallel_for(
      space, "scree::grains::index_histories", count, KOKKOS_LAMBDA(int n) {
        if (n == 0 || all[n - 1].first != all[n].first) starts[all[n].first] = n;
      });
}

void HistoryTable::replace(const Space& space, std::vector<ContactHistory> histories) {
  // The sort is stable, because a sphere's wall contacts must keep their order.
  std::ranges::stable_sort(histories, {}, &ContactHistory::first);
  all_ = copy_to_device("scree::grains::histories", histories);
  keep(space, static_cast<int>(histories.size()),
       histories.empty() ? 0 : histories.back().first + 1);
}

std::vector<ContactHistory> HistoryTable::on_host() const {
  return copy_to_host(Array<ContactHistory>(all_.data(), count_));
}

}  // namespace scree::grains
