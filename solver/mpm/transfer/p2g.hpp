// Particle to grid (P2G) for one point, as in APIC (Jiang et al. 2015).
// This file only spreads a quantity over a stencil. g2p2g.cpp forms the mass and the momentum.
#pragma once

#include "scree/solver/mpm/transfer/stencil.hpp"

namespace scree::mpm {

namespace detail {

template <class Value>
SCREE_INLINE Value shifted(const Value& value, int cells, const Value& slope) {
  return cells == 0 ? value : cells > 0 ? value + slope : value - slope;
}

}  // namespace detail

// Adds a point's shares to its stencil, whose nodes are `AlongX` and `AlongY` apart.
template <int WidthY, int AlongX, int AlongY, int Lanes, class Value>
SCREE_INLINE void p2g_stencil(const Stencils<Lanes>& stencils, int lane, const Terms<Value>& terms,
                              Value* middle) {
  const auto weight = [&](int axis, int n) { return stencils.weight[axis][n][lane]; };
  const double below = weight(2, 0), level = weight(2, 1), above = weight(2, 2);
  const Value value = terms.value, by_x = terms.by_x, by_y = terms.by_y, by_z = terms.by_z;
  const Value at_middle = value - stencils.offset[0][lane] * by_x -
                          stencils.offset[1][lane] * by_y - stencils.offset[2][lane] * by_z;
  SCREE_UNROLL
  for (int i = -1; i <= 1; ++i) {
    const Value plane = detail::shifted(at_middle, i, by_x);
    SCREE_UNROLL
    for (int j = -(WidthY / 2); j <= WidthY / 2; ++j) {
      const double share = weight(0, i + 1) * weight(1, j + 1);
      const Value row = share * detail::shifted(plane, j, by_y), rise = share * by_z;
      Value* node = middle + i * AlongX + j * AlongY;
      node[-1] += below * (row - rise);
      node[0] += level * row;
      node[1] += above * (row + rise);
    }
  }
}

}  // namespace scree::mpm
