// The nodes around a batch's points, as a CPU thread holds them: a dense copy on its stack.
#pragma once

#include "scree/solver/mpm/transfer/g2p.hpp"
#include "scree/solver/mpm/transfer/node_pair.hpp"
#include "scree/solver/mpm/transfer/p2g.hpp"

namespace scree::mpm {

// It holds one field or two. Each call takes as many quantities as there are fields.
template <int WidthY, int Fields>
class Patch {
 public:
  using Field = AffineField<kLanes>;

  SCREE_INLINE void load(const Vec4* const* grids, const PatchTiles& tiles) {
    for_each_node(tiles, [&](int here, int there) {
      nodes_[here] = joined(grids[0][there], grids[Fields - 1][there]);
    });
  }
  SCREE_INLINE void clear() {
    for (int i = 0; i < kPatchEdge; ++i) {
      for (int n = 0; n < (WidthY == 1 ? kAlongY : kAlongX); ++n) nodes_[i * kAlongX + n] = Node{};
    }
  }
  SCREE_INLINE void add_to(Vec4* const* grids, const PatchTiles& tiles) const {
    for_each_node(tiles, [&](int here, int there) {
      grids[0][there] += first_of(nodes_[here]);
      if constexpr (Fields == 2) grids[1][there] += second_of(nodes_[here]);
    });
  }

  // Spare lanes get zeros.
  SCREE_INLINE void g2p(const Stencils<kLanes>& stencils, Field& first, auto&... second) const {
    static_assert(1 + sizeof...(second) == Fields);
    const auto store = [&](int term, int lane, const Node& value) {
      first.store(term, lane, first_of(value));
      if constexpr (Fields == 2) (second.store(term, lane, second_of(value)), ...);
    };
    for (int lane = 0; lane < stencils.count; ++lane) {
      stencils.fetch_ahead(lane, 0);
      const Terms<Node> terms =
          g2p_stencil<WidthY, Node>(nodes_ + stencils.middle[lane], stencils, lane);
      store(0, lane, terms.value), store(1, lane, terms.by_x);
      store(2, lane, terms.by_y), store(3, lane, terms.by_z);
    }
    for (int lane = stencils.count; lane < kLanes; ++lane) {
      for (int term = 0; term < 4; ++term) store(term, lane, Node{});
    }
  }

  SCREE_INLINE void p2g(const Stencils<kLanes>& stencils, const Field& first,
                        const auto&... second) {
    static_assert(1 + sizeof...(second) == Fields);
    for (int lane = 0; lane < stencils.count; ++lane) {
      stencils.fetch_ahead(lane, 1);
      const auto term = [&](int n) { return joined(first.load(n, lane), second.load(n, lane)...); };
      p2g_point(stencils, lane, {term(0), term(1), term(2), term(3)});
    }
  }

  using Node = std::conditional_t<Fields == 2, NodePair, Vec4>;

  SCREE_INLINE void p2g_point(const Stencils<kLanes>& stencils, int lane,
                              const Terms<Node>& terms) {
    p2g_stencil<WidthY, kAlongX, kAlongY>(stencils, lane, terms, nodes_ + stencils.middle[lane]);
  }

  // The largest scalar of the first field that a point reaches.
  SCREE_INLINE double peak(const Stencils<kLanes>& stencils, int lane) const {
    return peak_of<WidthY>(
        [&](int node) { return first_of(nodes_[stencils.middle[lane] + node]); });
  }

 private:
  SCREE_INLINE static Node joined(const Vec4& first, [[maybe_unused]] const Vec4& second = Vec4()) {
    if constexpr (Fields == 2)
      return paired(first, second);
    else
      return first;
  }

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

  alignas(64) Node nodes_[kPatchNodes];
};

}  // namespace scree::mpm
