// APIC's G2P and P2G for one point, with quadratic B-splines (Jiang et al. 2015).
// `Layers` is the stencil's width in y: 3, or 1 in plane strain. `Lanes` is a bin's width, or 1 for
// a GPU thread, which has one point.
#pragma once

#include "scree/solver/mpm/grid.hpp"

namespace scree::mpm {

// From a node of a patch to the next. Along z it is 1.
inline constexpr int kAlongY = kPatchEdge, kAlongX = kPatchEdge * kPatchEdge;
inline constexpr int kPatchNodes = kPatchEdge * kAlongX;

// For each lane, a quantity and its derivatives along x, y and z, with lengths in cells. They are
// plain doubles so that a loop across lanes can vectorise, and quads for the loops over nodes.
template <int Lanes>
struct Affine {
  alignas(64) double terms[4][Lanes][4];

  SCREE_INLINE Vec3 vector(int term, int lane) const {
    return {terms[term][lane][0], terms[term][lane][1], terms[term][lane][2]};
  }
  SCREE_INLINE Vec3 value(int lane) const { return vector(0, lane); }
  SCREE_INLINE double scalar(int lane) const { return terms[0][lane][3]; }
  SCREE_INLINE Vec3 scalar_gradient(int lane) const {
    return {terms[1][lane][3], terms[2][lane][3], terms[3][lane][3]};
  }
  SCREE_INLINE Mat3 gradient(int lane) const {
    return transpose({vector(1, lane), vector(2, lane), vector(3, lane)});
  }
  SCREE_INLINE void set(int term, int lane, Vec3 vector, double scalar) {
    terms[term][lane][0] = vector.x;
    terms[term][lane][1] = vector.y;
    terms[term][lane][2] = vector.z;
    terms[term][lane][3] = scalar;
  }
  SCREE_INLINE void set(int lane, Vec3 value, double scalar, const Mat3& gradient,
                        Vec3 slope = {}) {
    const Mat3 columns = transpose(gradient);
    set(0, lane, value, scalar);
    set(1, lane, columns.x, slope.x);
    set(2, lane, columns.y, slope.y);
    set(3, lane, columns.z, slope.z);
  }
  SCREE_INLINE Quad load(int term, int lane) const {
    Quad value;
    memcpy(&value, terms[term][lane], sizeof value);
    return value;
  }
  SCREE_INLINE void store(int term, int lane, const Quad& value) {
    memcpy(terms[term][lane], &value, sizeof value);
  }
};

// Quadratic B-spline weights for each lane and axis.
template <int Lanes>
struct Stencils {
  alignas(64) double weight[3][3][Lanes];
  double slope[3][2][Lanes];  // of the outer nodes: 4 x weight x distance
  double offset[3][Lanes];    // cells from the middle node
  int middle[Lanes];          // that node's place in the patch

  const char* next_bin;

  // Spreads the fetching of the next bin over the two loops over nodes, which leave memory idle.
  SCREE_INLINE void fetch_ahead(int lane, int loop) const {
    if (Lanes == 1) return;
    constexpr int kShare = sizeof(Bin) / kLanes / 2, kLine = 64;
    const char* start = next_bin + (loop * Lanes + lane) * kShare;
    for (int byte = 0; byte < kShare; byte += kLine) prefetch(start + byte);
  }

  SCREE_INLINE void weigh(int axis, int lane, double d, bool flat) {
    offset[axis][lane] = d;
    const double before = weight[axis][0][lane] = 0.5 * square(0.5 - d);
    weight[axis][1][lane] = flat ? 1 : 0.75 - d * d;
    const double after = weight[axis][2][lane] = 0.5 * square(0.5 + d);
    slope[axis][0][lane] = 4 * before * (-1 - d);
    slope[axis][1][lane] = 4 * after * (1 - d);
  }

  // A point outside the patch gets nodes inside it. The caller notices, and sorts.
  template <int Layers>
  SCREE_INLINE void find(const BinOf<Lanes>& bin, Vec3 patch_corner, double per_cell) {
    next_bin = reinterpret_cast<const char*>(&bin + 1);
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const Vec3 place = per_cell * bin.vector(kPosition, lane) - patch_corner;
      int index = 0;
      SCREE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const bool flat = Layers == 1 && axis == 1;
        const int node =
            flat ? 0 : static_cast<int>(max(1.0, min(kPatchEdge - 2.0, place[axis] + 0.5)));
        weigh(axis, lane, flat ? 0 : place[axis] - node, flat);
        index = index * kPatchEdge + node;
      }
      middle[lane] = index;
    }
  }
};

namespace detail {

// Three nodes in a line. The weights sum to one and the slopes to zero, so differences from the
// middle node save a third of the products, and leave a uniform field exact.
struct Line {
  double before, after, slope_before, slope_after;

  template <int Lanes>
  SCREE_INLINE Line(const Stencils<Lanes>& s, int axis, int lane)
      : before(s.weight[axis][0][lane]),
        after(s.weight[axis][2][lane]),
        slope_before(s.slope[axis][0][lane]),
        slope_after(s.slope[axis][1][lane]) {}
  SCREE_INLINE Quad value(const Quad* n) const {
    return n[1] + before * (n[0] - n[1]) + after * (n[2] - n[1]);
  }
  SCREE_INLINE Quad slope(const Quad* n) const {
    return slope_before * (n[0] - n[1]) + slope_after * (n[2] - n[1]);
  }
};

template <class Value>
SCREE_INLINE Value shifted(const Value& value, int cells, const Value& slope) {
  return cells == 0 ? value : cells > 0 ? value + slope : value - slope;
}

}  // namespace detail

// Interpolates along z, then y, then x. `nodes` is indexed from the stencil's middle, as a patch
// is.
template <int Layers, int Lanes, class Nodes>
SCREE_INLINE void g2p(const Nodes& nodes, const Stencils<Lanes>& stencils, int lane,
                      Affine<Lanes>& out) {
  const detail::Line along_x(stencils, 0, lane), along_y(stencils, 1, lane),
      along_z(stencils, 2, lane);
  Quad value[3], by_y[3], by_z[3];
  SCREE_UNROLL
  for (int i = 0; i < 3; ++i) {
    Quad row[3], row_by_z[3];
    SCREE_UNROLL
    for (int j = 0; j < Layers; ++j) {
      const int middle = (i - 1) * kAlongX + (j - Layers / 2) * kAlongY;
      const Quad column[3] = {nodes[middle - 1], nodes[middle], nodes[middle + 1]};
      row[j] = along_z.value(column);
      row_by_z[j] = along_z.slope(column);
    }
    value[i] = Layers == 1 ? row[0] : along_y.value(row);
    by_y[i] = Layers == 1 ? Quad{} : along_y.slope(row);
    by_z[i] = Layers == 1 ? row_by_z[0] : along_y.value(row_by_z);
  }
  out.store(0, lane, along_x.value(value));
  out.store(1, lane, along_x.slope(value));
  out.store(2, lane, along_x.value(by_y));
  out.store(3, lane, along_x.value(by_z));
}

// A point's quantity and its derivatives, as in Affine: a whole Quad, or one of its parts.
template <class Value>
struct Terms {
  Value value, by_x, by_y, by_z;
};

// Adds a point's shares to its stencil, whose nodes are `AlongX` and `AlongY` apart.
template <int Layers, int AlongX, int AlongY, int Lanes, class Value>
SCREE_INLINE void p2g(const Stencils<Lanes>& stencils, int lane, const Terms<Value>& terms,
                      Value* middle) {
  const auto weight = [&](int axis, int n) { return stencils.weight[axis][n][lane]; };
  const double below = weight(2, 0), level = weight(2, 1), above = weight(2, 2);
  const auto [value, by_x, by_y, by_z] = terms;
  const Value at_middle = value - stencils.offset[0][lane] * by_x -
                          stencils.offset[1][lane] * by_y - stencils.offset[2][lane] * by_z;
  SCREE_UNROLL
  for (int i = -1; i <= 1; ++i) {
    const Value plane = detail::shifted(at_middle, i, by_x);
    SCREE_UNROLL
    for (int j = -(Layers / 2); j <= Layers / 2; ++j) {
      const double share = weight(0, i + 1) * weight(1, j + 1);
      const Value row = share * detail::shifted(plane, j, by_y), rise = share * by_z;
      Value* node = middle + i * AlongX + j * AlongY;
      node[-1] += below * (row - rise);
      node[0] += level * row;
      node[1] += above * (row + rise);
    }
  }
}

// The largest scalar in a stencil. `nodes` is as for g2p.
template <int Layers, class Nodes>
SCREE_INLINE double peak_of(const Nodes& nodes) {
  double most = 0;
  for (int i = -1; i <= 1; ++i) {
    for (int j = -(Layers / 2); j <= Layers / 2; ++j) {
      const int middle = i * kAlongX + j * kAlongY;
      most = max(max(most, nodes[middle].scalar()),
                 max(nodes[middle - 1].scalar(), nodes[middle + 1].scalar()));
    }
  }
  return most;
}

}  // namespace scree::mpm
