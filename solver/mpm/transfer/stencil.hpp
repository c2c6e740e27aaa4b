// The quadratic B-spline stencils that p2g.hpp and g2p.hpp use.
// `WidthY` is the stencil's width in y: 3, or 1 in plane strain. `Lanes` is a bin's width, or 1 for
// a GPU thread, which has one point.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// The strides from one node of a patch to the next. Along z the stride is 1.
inline constexpr int kAlongY = kPatchEdge, kAlongX = kPatchEdge * kPatchEdge;
inline constexpr int kPatchNodes = kPatchEdge * kAlongX;

// For each lane, a quantity and its derivatives along x, y and z, with lengths in cells. They are
// plain doubles so that a loop across lanes can vectorise, and quads for the loops over nodes.
template <int Lanes>
struct AffineField {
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
  SCREE_INLINE Vec4 load(int term, int lane) const {
    Vec4 value;
    memcpy(&value, terms[term][lane], sizeof value);
    return value;
  }
  SCREE_INLINE void store(int term, int lane, const Vec4& value) {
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

  Tile tile;
  const PatchTiles* tiles;  // of its patch
  int count;                // of the lanes that hold points
  const char* next_bin;
  int bin_bytes;

  // Spreads the prefetching of the next bin over G2P (loop 0) and P2G (loop 1), during which the
  // memory would otherwise be idle.
  SCREE_INLINE void fetch_ahead(int lane, int loop) const {
    if (Lanes == 1) return;
    const char* start = next_bin + (loop * Lanes + lane) * (bin_bytes / (2 * Lanes));
    prefetch(start);
    prefetch(start + 64);
  }

  SCREE_INLINE void weigh(int axis, int lane, double d, bool flat) {
    offset[axis][lane] = d;
    const double before = weight[axis][0][lane] = 0.5 * square(0.5 - d);
    weight[axis][1][lane] = flat ? 1 : 0.75 - d * d;
    const double after = weight[axis][2][lane] = 0.5 * square(0.5 + d);
    slope[axis][0][lane] = 4 * before * (-1 - d);
    slope[axis][1][lane] = 4 * after * (1 - d);
  }

  // Finds the stencils of a batch's points from the `first` on. A point outside the patch gets
  // nodes inside it, which is harmless because the caller notices and sorts.
  template <int WidthY>
  SCREE_INLINE void find(const Batch& batch, int first, double per_cell) {
    const Bin<Lanes> bin{batch[first].first};
    const Vec3 patch_corner = batch.tile.corner();
    tile = batch.tile;
    count = Lanes == 1 ? 1 : min(batch.count - first, Lanes);
    bin_bytes = batch.rows * kLanes * int{sizeof(double)};
    next_bin = reinterpret_cast<const char*>(bin.first) + bin_bytes;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      const Vec3 place = per_cell * bin[lane].vector(kPosition) - patch_corner;
      int index = 0;
      SCREE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const bool flat = WidthY == 1 && axis == 1;
        const int node =
            flat ? 0 : static_cast<int>(max(1.0, min(kPatchEdge - 2.0, place[axis] + 0.5)));
        weigh(axis, lane, flat ? 0 : place[axis] - node, flat);
        index = index * kPatchEdge + node;
      }
      middle[lane] = index;
    }
  }
};

}  // namespace scree::mpm
