#include "scree/solver/dem/spheres/index_list.hpp"

namespace scree::grains {

int exclusive_scan(const Space& space, int* counts, int size) {
  return parallel_scan(
      space, "scree::grains::exclusive_scan", size + 1,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = n < size ? counts[n] : 0;
        if (is_final) counts[n] = before;
        before += own;
      });
}

}  // namespace scree::grains
