// Some of the numbers from 0 up, for kernels to go through.
#pragma once

#include "scree/solver/core/device.hpp"

namespace scree::grains {

struct IndexList {
  Array<int> items;
  int count = 0;

  // `wants` is a function object and no lambda, which the CUDA compiler could not take here.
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

// Turns counts into where each starts, with the total after the last, which it returns.
int exclusive_scan(const Space& space, int* counts, int size);

}  // namespace scree::grains
