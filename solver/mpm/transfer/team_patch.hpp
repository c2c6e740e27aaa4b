// The nodes around a batch's points, as a GPU team reaches them: in the grid itself.
//
// P2G takes two stages. Each thread first stages its point's terms in scratch memory, in a list for
// the point's cell. A thread then sums one component over one cell's list in registers. The threads
// of two cells that lie on each other join their sums within the warp, and add them to their 36
// nodes. With eight points in a cell and two fields, that makes 18 atomic additions a point instead
// of 216, and none on doubles in scratch memory, where they are slow. Fei et al. (2021) reduce by
// cell for the same reason.
#pragma once

#include "scree/solver/core/warp.hpp"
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

// A team's scratch memory. A cell is named by the middle node of its points' stencils, and a pair
// of cells by its lower one, which is even.
struct TeamScratch {
  Vec4 terms[4][kStaged];
  double offset[3][kStaged];         // as in Stencils
  unsigned grid_index[kPatchNodes];  // of each node of the patch
  int last_point[kPatchNodes];       // staged in each cell; those of earlier chunks are out of date
  int previous_point[kStaged];       // in the same cell
  int last_chunk[kPatchNodes / 2];   // the first point of the last chunk that each pair has met
  int pairs[kStaged];                // that hold staged points, as a ring
  int pair_count;                    // over all chunks so far

  SCREE_INLINE void prepare(int node, const PatchTiles& tiles) {
    const int i = node / kAlongX, j = node / kAlongY % kPatchEdge, k = node % kPatchEdge;
    const int tile = tiles.of[i / kTileEdge * 4 + j / kTileEdge * 2 + k / kTileEdge];
    grid_index[node] =
        tile * kTileNodes + (i % kTileEdge * kTileEdge + j % kTileEdge) * kTileEdge + k % kTileEdge;
    last_point[node] = -1;
    if (node % 2 == 0) last_chunk[node / 2] = -1;
    if (node == 0) pair_count = 0;
  }

  SCREE_INLINE void enlist(Chunk chunk, int point, const Stencils<1>& stencils) {
    const int slot = chunk.slot(point, 0), cell = stencils.middle[0];
    for (int axis = 0; axis < 3; ++axis) offset[axis][slot] = stencils.offset[axis][0];
    const int previous = previous_point[slot] = Kokkos::atomic_exchange(&last_point[cell], point);
    if (previous < chunk.first &&
        Kokkos::atomic_exchange(&last_chunk[cell / 2], chunk.first) != chunk.first)
      pairs[Kokkos::atomic_fetch_add(&pair_count, 1) % kStaged] = cell / 2 * 2;
  }

  // Sums one part of a field over the chunk's points in a cell, for the 27 nodes of their stencil.
  template <int WidthY>
  SCREE_INLINE void sum_cell(Chunk chunk, int cell, int field, int part, double* middle) const {
    for (int point = last_point[cell]; point >= chunk.first;
         point = previous_point[chunk.slot(point, 0)]) {
      Stencils<1> stencils;
      for (int axis = 0; axis < 3; ++axis)
        stencils.weigh(axis, 0, offset[axis][chunk.slot(point, 0)], WidthY == 1 && axis == 1);
      const auto term = [&](int n) { return terms[n][chunk.slot(point, field)].part[part]; };
      p2g_stencil<WidthY, kStencilAlongX, kStencilAlongY>(
          stencils, 0, Terms<double>{term(0), term(1), term(2), term(3)}, middle);
    }
  }

  // Adds one part of a field, from the chunk's points in the nth pair of cells, to the grid. This
  // thread takes the cells from `first_half` on. Without `is_wanted` it only joins the shuffles.
  template <int WidthY>
  SCREE_INLINE void flush(Chunk chunk, int nth, int first_half, int field, int part, bool is_wanted,
                          Vec4* grid) const {
    constexpr int kHalves = HalfPair::kHalvesInThread, kMiddle = 13;
    const int first = is_wanted ? pairs[nth % kStaged] + first_half : 0;
    double sums[kHalves][27] = {};
    for (int h = 0; h < kHalves && is_wanted; ++h)
      sum_cell<WidthY>(chunk, first + h, field, part, sums[h] + kMiddle);
    for (int i = -1; i <= 1; ++i) {
      for (int j = -(WidthY / 2); j <= WidthY / 2; ++j) {
        // Each cell keeps its own level and the outer one, and passes on that of the other cell.
        const int row = kMiddle + i * kStencilAlongX + j * kStencilAlongY;
        double inner[kHalves];
        for (int h = 0; h < kHalves; ++h)
          inner[h] = first_half + h == 0 ? sums[h][row + 1] : sums[h][row - 1];
        HalfPair::trade(inner);
        for (int h = 0; h < kHalves; ++h) {
          const bool is_lower = first_half + h == 0;
          const int node = first + h + i * kAlongX + j * kAlongY;
          add(grid, node, part, sums[h][row] + inner[h]);
          add(grid, is_lower ? node - 1 : node + 1, part,
              is_lower ? sums[h][row - 1] : sums[h][row + 1]);
        }
      }
    }
  }

 private:
  static constexpr int kStencilAlongX = 9, kStencilAlongY = 3;

  // An empty cell's outer node may lie outside the patch.
  SCREE_INLINE void add(Vec4* grid, int node, int part, double sum) const {
    if (sum != 0) add_atomically(grid[grid_index[node]], part, sum);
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
