#include "scree/solver/core/algorithms.hpp"

#include <algorithm>

// Earlier versions cannot sort with a comparator, and Scree supports them only on a host.
#if KOKKOS_VERSION >= 40200
#include <Kokkos_Sort.hpp>
#endif

namespace scree {

int exclusive_scan(const Space& space, int* counts, int size) {
  return parallel_scan(
      space, "scree::exclusive_scan", size + 1, KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = n < size ? counts[n] : 0;
        if (is_final) counts[n] = before;
        before += own;
      });
}

struct SortItemOrder {
  SCREE_INLINE bool operator()(const SortItem& a, const SortItem& b) const { return a < b; }
};

void sort_items([[maybe_unused]] const Space& space, const Array<SortItem>& items) {
  device_traffic += {.fences = 1, .launches = 1};
#if KOKKOS_VERSION >= 40200
  Kokkos::sort(space, items, SortItemOrder());
#else
  static_assert(Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space::memory_space>::accessible,
                "A GPU needs Kokkos 4.2 or later");
  std::sort(items.data(), items.data() + items.size(), SortItemOrder());
#endif
}

}  // namespace scree
