// APIC transfers between a bin of points and a dense copy of the nodes around them.
// `Layers` is the stencil's width in y: 3, or 1 in plane strain. `Lanes` is a bin's width, or 1 for
// a thread that has one point and shares the patch with its team.
#pragma once

#include "scree/solver/mpm/grid.hpp"

namespace scree::mpm {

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
        const double d = offset[axis][lane] = flat ? 0 : place[axis] - node;
        const double before = weight[axis][0][lane] = 0.5 * square(0.5 - d);
        weight[axis][1][lane] = flat ? 1 : 0.75 - d * d;
        const double after = weight[axis][2][lane] = 0.5 * square(0.5 + d);
        slope[axis][0][lane] = 4 * before * (-1 - d);
        slope[axis][1][lane] = 4 * after * (1 - d);
        index = index * kPatchEdge + node;
      }
      middle[lane] = index;
    }
  }
};

template <int Layers>
class Patch {
 public:
  static constexpr int kNodes = kPatchEdge * kPatchEdge * kPatchEdge;

  SCREE_INLINE Quad& operator[](int node) { return nodes_[node]; }
  // Where one of the patch's nodes is in the grid, if it is there.
  SCREE_INLINE static int place_of(int node, const PatchTiles& tiles) {
    const int i = node / kAlongX, j = node / kAlongY % kPatchEdge, k = node % kPatchEdge;
    const int tile = tiles.of[i / kTileEdge * 4 + j / kTileEdge * 2 + k / kTileEdge];
    if (tile == Grid::kAbsent) return Grid::kAbsent;
    return tile * kTileNodes + (i % kTileEdge * kTileEdge + j % kTileEdge) * kTileEdge +
           k % kTileEdge;
  }

  SCREE_INLINE void load(const Quad* grid, const PatchTiles& tiles) {
    for_each_node(tiles, [&](int here, int there) { nodes_[here] = grid[there]; });
  }
  SCREE_INLINE void clear() {
    for (int i = 0; i < kPatchEdge; ++i) {
      for (int n = 0; n < (Layers == 1 ? kAlongY : kAlongX); ++n) nodes_[i * kAlongX + n] = Quad{};
    }
  }
  SCREE_INLINE void add_to(Quad* grid, const PatchTiles& tiles) const {
    for_each_node(tiles, [&](int here, int there) { grid[there] += nodes_[here]; });
  }

  // Interpolates along z, then y, then x. Spare lanes get zeros.
  template <int Lanes>
  SCREE_INLINE void gather(const Stencils<Lanes>& stencils, int count, Affine<Lanes>& out) const {
    for (int lane = 0; lane < count; ++lane) {
      stencils.fetch_ahead(lane, 0);
      const Line along_x(stencils, 0, lane), along_y(stencils, 1, lane), along_z(stencils, 2, lane);
      Quad value[3], by_y[3], by_z[3];
      SCREE_UNROLL
      for (int i = 0; i < 3; ++i) {
        Quad row[3], row_by_z[3];
        SCREE_UNROLL
        for (int j = 0; j < Layers; ++j) {
          const Quad* column =
              nodes_ + stencils.middle[lane] + (i - 1) * kAlongX + (j - Layers / 2) * kAlongY - 1;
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
    for (int lane = count; lane < Lanes; ++lane) {
      for (int term = 0; term < 4; ++term) out.store(term, lane, Quad{});
    }
  }

  template <int Lanes>
  SCREE_INLINE void scatter(const Stencils<Lanes>& stencils, int count, const Affine<Lanes>& in) {
    for (int lane = 0; lane < count; ++lane) {
      stencils.fetch_ahead(lane, 1);
      const auto weight = [&](int axis, int n) { return stencils.weight[axis][n][lane]; };
      const double below = weight(2, 0), level = weight(2, 1), above = weight(2, 2);
      const Quad by_x = in.load(1, lane), by_y = in.load(2, lane), by_z = in.load(3, lane);
      const Quad at_middle = in.load(0, lane) - stencils.offset[0][lane] * by_x -
                             stencils.offset[1][lane] * by_y - stencils.offset[2][lane] * by_z;
      Quad* middle = nodes_ + stencils.middle[lane];
      SCREE_UNROLL
      for (int i = -1; i <= 1; ++i) {
        const Quad plane = shifted(at_middle, i, by_x);
        SCREE_UNROLL
        for (int j = -(Layers / 2); j <= Layers / 2; ++j) {
          const double share = weight(0, i + 1) * weight(1, j + 1);
          const Quad row = share * shifted(plane, j, by_y), rise = share * by_z;
          Quad* node = middle + i * kAlongX + j * kAlongY;
          add<Lanes>(node[-1], below * (row - rise));
          add<Lanes>(node[0], level * row);
          add<Lanes>(node[1], above * (row + rise));
        }
      }
    }
  }

  template <int Lanes>
  SCREE_INLINE static void add(Quad& node, const Quad& term) {
    if constexpr (Lanes == 1) {
      add_atomically(node, term);
    } else {
      node += term;
    }
  }

  // The largest scalar among the nodes of a lane's stencil.
  template <int Lanes>
  SCREE_INLINE double peak(const Stencils<Lanes>& stencils, int lane) const {
    double most = 0;
    for (int i = -1; i <= 1; ++i) {
      for (int j = -(Layers / 2); j <= Layers / 2; ++j) {
        const Quad* node = nodes_ + stencils.middle[lane] + i * kAlongX + j * kAlongY;
        most = max(max(most, node[0].scalar()), max(node[-1].scalar(), node[1].scalar()));
      }
    }
    return most;
  }

 private:
  static constexpr int kAlongY = kPatchEdge, kAlongX = kPatchEdge * kPatchEdge;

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

  SCREE_INLINE static Quad shifted(const Quad& value, int cells, const Quad& slope) {
    return cells == 0 ? value : cells > 0 ? value + slope : value - slope;
  }

  template <class Visit>
  SCREE_INLINE static void for_each_node(const PatchTiles& tiles, const Visit& visit) {
    for (int n = 0; n < kPatchTiles; ++n) {
      if (tiles.of[n] == Grid::kAbsent) continue;
      const Tile offset = patch_offset(n);
      const int corner = kTileEdge * (offset.x * kAlongX + offset.y * kAlongY + offset.z);
      for (int i = 0; i < kTileEdge; ++i) {
        for (int j = 0; j < (Layers == 1 ? 1 : kTileEdge); ++j) {
          const int here = corner + i * kAlongX + j * kAlongY;
          const int there = tiles.of[n] * kTileNodes + (i * kTileEdge + j) * kTileEdge;
          for (int k = 0; k < kTileEdge; ++k) visit(here + k, there + k);
        }
      }
    }
  }

  alignas(64) Quad nodes_[kNodes];
};

}  // namespace scree::mpm
