#include "scree/solver/dem/spheres/selection.hpp"

namespace scree::grains {

int accumulate(const Space& space, int* counts, int size) {
  return sum_before(
      space, "scree::grains::accumulate", size + 1,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = n < size ? counts[n] : 0;
        if (is_final) counts[n] = before;
        before += own;
      });
}

}  // namespace scree::grains
