// The nodes around a batch's points, as a GPU team reaches them: in the grid itself.
//
// P2G takes two stages. Each thread first stages its point's terms in scratch memory, in a list for
// the point's cell. A thread then sums one component over one cell's list in registers, and adds
// the 27 sums to the grid. With eight points in a cell that makes 13.5 atomic additions a point
// instead of 108, and none on doubles in scratch memory, where they are slow. Fei et al. (2021)
// reduce by cell for the same reason.
#pragma once

#include "scree/solver/mpm/transfer/patch.hpp"

namespace scree::mpm {

inline constexpr int kTeamSize = 128;
// How many points' terms of one field can be staged. With eight points in a cell, each of the
// team's threads then has one sum to make.
inline constexpr int kStaged = 2 * kTeamSize;

// The points of a batch that are staged together.
struct Chunk {
  int first, capacity;

  SCREE_INLINE int slot(int point, int field) const { return field * capacity + point - first; }
};

// A team's scratch memory. A cell is named by the middle node of its points' stencils.
struct TeamScratch {
  Vec4 terms[4][kStaged];
  double offset[3][kStaged];         // as in Stencils
  unsigned grid_index[kPatchNodes];  // of each node of the patch
  int last_point[kPatchNodes];       // staged in each cell; those of earlier chunks are out of date
  int previous_point[kStaged];       // in the same cell
  int cells[kStaged];                // that hold staged points, as a ring
  int cell_count;                    // over all chunks so far

  SCREE_INLINE void prepare(int node, const PatchTiles& tiles) {
    const int i = node / kAlongX, j = node / kAlongY % kPatchEdge, k = node % kPatchEdge;
    const int tile = tiles.of[i / kTileEdge * 4 + j / kTileEdge * 2 + k / kTileEdge];
    grid_index[node] =
        tile * kTileNodes + (i % kTileEdge * kTileEdge + j % kTileEdge) * kTileEdge + k % kTileEdge;
    last_point[node] = -1;
    if (node == 0) cell_count = 0;
  }

  SCREE_INLINE void enlist(Chunk chunk, int point, const Stencils<1>& stencils) {
    const int slot = chunk.slot(point, 0), cell = stencils.middle[0];
    for (int axis = 0; axis < 3; ++axis) offset[axis][slot] = stencils.offset[axis][0];
    const int previous = previous_point[slot] = Kokkos::atomic_exchange(&last_point[cell], point);
    if (previous < chunk.first) cells[Kokkos::atomic_fetch_add(&cell_count, 1) % kStaged] = cell;
  }

  // Adds one part of a field, from the chunk's points in the nth cell, to the grid.
  template <int WidthY>
  SCREE_INLINE void flush(Chunk chunk, int nth, int field, int part, Vec4* grid) const {
    constexpr int kStencilAlongX = 9, kStencilAlongY = 3, kMiddle = 13;
    const int cell = cells[nth % kStaged];
    double sums[27] = {};
    for (int point = last_point[cell]; point >= chunk.first;
         point = previous_point[chunk.slot(point, 0)]) {
      Stencils<1> stencils;
      for (int axis = 0; axis < 3; ++axis)
        stencils.weigh(axis, 0, offset[axis][chunk.slot(point, 0)], WidthY == 1 && axis == 1);
      const auto term = [&](int n) { return terms[n][chunk.slot(point, field)].part[part]; };
      p2g_stencil<WidthY, kStencilAlongX, kStencilAlongY>(
          stencils, 0, Terms<double>{term(0), term(1), term(2), term(3)}, sums + kMiddle);
    }
    for (int i = -1; i <= 1; ++i) {
      for (int j = -(WidthY / 2); j <= WidthY / 2; ++j) {
        for (int k = -1; k <= 1; ++k) {
          add_atomically(grid[grid_index[cell + i * kAlongX + j * kAlongY + k]], part,
                         sums[kMiddle + i * kStencilAlongX + j * kStencilAlongY + k]);
        }
      }
    }
  }
};

// What one thread sees of the fields, for its point. It has the interface of a Patch.
template <int WidthY>
class TeamPatch {
 public:
  SCREE_INLINE TeamPatch(TeamScratch& scratch, const Vec4* const* sources, Chunk chunk, int point)
      : scratch_(scratch), sources_(sources), chunk_(chunk), point_(point) {}

  SCREE_INLINE void g2p(const Stencils<1>& stencils, auto&... fields) const {
    int field = 0;
    (fields.store(0, g2p_stencil<WidthY, Vec4>(nodes_of(stencils, field++), stencils, 0)), ...);
  }

  SCREE_INLINE void p2g(const Stencils<1>& stencils, const auto&... fields) {
    int field = 0;
    (stage(field++, {fields.load(0, 0), fields.load(1, 0), fields.load(2, 0), fields.load(3, 0)}),
     ...);
    scratch_.enlist(chunk_, point_, stencils);
  }
  SCREE_INLINE void p2g_point(const Stencils<1>& stencils, int /*lane*/, const Terms<Vec4>& terms) {
    stage(0, terms);
    scratch_.enlist(chunk_, point_, stencils);
  }

  SCREE_INLINE double peak(const Stencils<1>& stencils, int /*lane*/) const {
    return peak_of<WidthY>([nodes = nodes_of(stencils, 0)](int node) { return nodes[node]; });
  }

 private:
  struct Nodes {
    const Vec4* grid;
    const unsigned* index;

    SCREE_INLINE Vec4 operator[](int node) const { return grid[index[node]]; }
  };

  SCREE_INLINE void stage(int field, const Terms<Vec4>& terms) {
    auto& staged = scratch_.terms;
    const int slot = chunk_.slot(point_, field);
    staged[0][slot] = terms.value;
    staged[1][slot] = terms.by_x;
    staged[2][slot] = terms.by_y;
    staged[3][slot] = terms.by_z;
  }
  SCREE_INLINE Nodes nodes_of(const Stencils<1>& stencils, int field) const {
    return {sources_[field], scratch_.grid_index + stencils.middle[0]};
  }

  TeamScratch& scratch_;
  const Vec4* const* sources_;
  Chunk chunk_;
  int point_;
};

}  // namespace scree::mpm
