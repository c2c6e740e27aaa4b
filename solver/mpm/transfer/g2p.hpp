// Grid to particle (G2P) for one point, as in APIC (Jiang et al. 2015).
// This file only interpolates. With the result, advection.hpp moves the points, and g2p2g.cpp
// updates their stress.
#pragma once

#include "scree/solver/mpm/transfer/stencil.hpp"

namespace scree::mpm {

namespace detail {

// Interpolates between three nodes in a line. The weights sum to one and the slopes to zero. So
// differences from the middle node save a third of the products, and leave a uniform field exact.
struct Line {
  double before, after, slope_before, slope_after;

  template <int Lanes>
  SCREE_INLINE Line(const Stencils<Lanes>& s, int axis, int lane)
      : before(s.weight[axis][0][lane]),
        after(s.weight[axis][2][lane]),
        slope_before(s.slope[axis][0][lane]),
        slope_after(s.slope[axis][1][lane]) {}
  template <class Value>
  SCREE_INLINE Value value(const Value* n) const {
    return n[1] + before * (n[0] - n[1]) + after * (n[2] - n[1]);
  }
  template <class Value>
  SCREE_INLINE Value slope(const Value* n) const {
    return slope_before * (n[0] - n[1]) + slope_after * (n[2] - n[1]);
  }
};

}  // namespace detail

// Interpolates along z, then y, then x. `nodes` is indexed from the stencil's middle, as a patch
// is.
template <int WidthY, class Value, int Lanes, class Nodes>
SCREE_INLINE Terms<Value> g2p_stencil(const Nodes& nodes, const Stencils<Lanes>& stencils,
                                      int lane) {
  const detail::Line along_x(stencils, 0, lane), along_y(stencils, 1, lane),
      along_z(stencils, 2, lane);
  Value value[3], by_y[3], by_z[3];
  SCREE_UNROLL
  for (int i = 0; i < 3; ++i) {
    Value row[3], row_by_z[3];
    SCREE_UNROLL
    for (int j = 0; j < WidthY; ++j) {
      const int middle = (i - 1) * kAlongX + (j - WidthY / 2) * kAlongY;
      const Value column[3] = {nodes[middle - 1], nodes[middle], nodes[middle + 1]};
      row[j] = along_z.value(column);
      row_by_z[j] = along_z.slope(column);
    }
    value[i] = WidthY == 1 ? row[0] : along_y.value(row);
    by_y[i] = WidthY == 1 ? Value{} : along_y.slope(row);
    by_z[i] = WidthY == 1 ? row_by_z[0] : along_y.value(row_by_z);
  }
  return {along_x.value(value), along_x.slope(value), along_x.value(by_y), along_x.value(by_z)};
}

// The largest scalar in a stencil. nodes(index) counts from its middle.
template <int WidthY, class Nodes>
SCREE_INLINE double peak_of(const Nodes& nodes) {
  double most = 0;
  for (int i = -1; i <= 1; ++i) {
    for (int j = -(WidthY / 2); j <= WidthY / 2; ++j) {
      const int middle = i * kAlongX + j * kAlongY;
      most = max(max(most, nodes(middle).scalar()),
                 max(nodes(middle - 1).scalar(), nodes(middle + 1).scalar()));
    }
  }
  return most;
}

}  // namespace scree::mpm
