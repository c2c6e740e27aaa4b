// Lists of indices, from which the neighbour lists are built.
#pragma once

#include "scree/solver/core/algorithms.hpp"

namespace scree::grains {

// The indices that pass a test, in rising order, for later kernels to loop over.
struct IndexList {
  Array<int> items;
  int count = 0;

  // Lists each n below `candidates` for which wants(n) is true in a kernel.
  template <class Wants>
  void choose(const Space& space, int candidates, const Wants& wants) {
    ensure_capacity(items, "scree::grains::selection", candidates);
    count = parallel_scan(space, "scree::grains::select", candidates, Chooser<Wants>{items, wants});
  }

  template <class Wants>
  struct Chooser {
    Array<int> items;
    Wants wants;

    SCREE_FUNCTION void operator()(int n, int& before, bool is_final) const {
      if (!wants(n)) return;
      if (is_final) items(before) = n;
      ++before;
    }
  };
};

}  // namespace scree::grains
