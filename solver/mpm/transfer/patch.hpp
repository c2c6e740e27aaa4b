// The nodes around a batch's points, as a CPU thread holds them: a dense copy on its stack.
#pragma once

#include "scree/solver/mpm/transfer/g2p.hpp"
#include "scree/solver/mpm/transfer/p2g.hpp"

namespace scree::mpm {

template <int Lanes, int WidthY>
class Patch {
 public:
  SCREE_INLINE void load(const Vec4* grid, const PatchTiles& tiles) {
    for_each_node(tiles, [&](int here, int there) { nodes_[here] = grid[there]; });
  }
  SCREE_INLINE void clear() {
    for (int i = 0; i < kPatchEdge; ++i) {
      for (int n = 0; n < (WidthY == 1 ? kAlongY : kAlongX); ++n) nodes_[i * kAlongX + n] = Vec4{};
    }
  }
  SCREE_INLINE void add_to(Vec4* grid, const PatchTiles& tiles) const {
    for_each_node(tiles, [&](int here, int there) { grid[there] += nodes_[here]; });
  }

  // Spare lanes get zeros.
  SCREE_INLINE void g2p(const Stencils<Lanes>& stencils, AffineField<Lanes>& out) const {
    for (int lane = 0; lane < stencils.count; ++lane) {
      stencils.fetch_ahead(lane, 0);
      g2p_stencil<WidthY>(nodes_ + stencils.middle[lane], stencils, lane, out);
    }
    for (int lane = stencils.count; lane < Lanes; ++lane) {
      for (int term = 0; term < 4; ++term) out.store(term, lane, Vec4{});
    }
  }

  SCREE_INLINE void p2g(const Stencils<Lanes>& stencils, const AffineField<Lanes>& in) {
    for (int lane = 0; lane < stencils.count; ++lane) {
      stencils.fetch_ahead(lane, 1);
      p2g_point(stencils, lane,
                {in.load(0, lane), in.load(1, lane), in.load(2, lane), in.load(3, lane)});
    }
  }
  SCREE_INLINE void p2g_point(const Stencils<Lanes>& stencils, int lane, const Terms<Vec4>& terms) {
    p2g_stencil<WidthY, kAlongX, kAlongY>(stencils, lane, terms, nodes_ + stencils.middle[lane]);
  }

  SCREE_INLINE double peak(const Stencils<Lanes>& stencils, int lane) const {
    return peak_of<WidthY>(nodes_ + stencils.middle[lane]);
  }

 private:
  template <class Visit>
  SCREE_INLINE static void for_each_node(const PatchTiles& tiles, const Visit& visit) {
    for (int n = 0; n < kPatchTiles; ++n) {
      if (tiles.of[n] == Grid::kAbsent) continue;
      const Tile offset = patch_offset(n);
      const int corner = kTileEdge * (offset.x * kAlongX + offset.y * kAlongY + offset.z);
      for (int i = 0; i < kTileEdge; ++i) {
        for (int j = 0; j < (WidthY == 1 ? 1 : kTileEdge); ++j) {
          const int here = corner + i * kAlongX + j * kAlongY;
          const int there = tiles.of[n] * kTileNodes + (i * kTileEdge + j) * kTileEdge;
          for (int k = 0; k < kTileEdge; ++k) visit(here + k, there + k);
        }
      }
    }
  }

  alignas(64) Vec4 nodes_[kPatchNodes];
};

}  // namespace scree::mpm
