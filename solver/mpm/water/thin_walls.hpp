// A point next to a thin wall must not share nodes with the points on its other side. So it gives
// nothing to the nodes that it cannot see, and takes ghost values from them, as in the compatible
// particle-in-cell method (CPIC, Hu et al. 2018).
#pragma once

#include "scree/solver/mpm/transfer/g2p.hpp"
#include "scree/solver/mpm/water/terrain_cuts.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::water {

// The nodes of one point's stencil, numbered from 0 to 26 with z running fastest.
template <int Lanes>
class PointStencil {
 public:
  static constexpr int kNodes = 27, kMiddle = 13;

  SCREE_INLINE PointStencil(const mpm::Stencils<Lanes>& stencils, int lane, bool planar)
      : stencils_(stencils), lane_(lane), planar_(planar) {}

  // The index in the grid.
  SCREE_INLINE int node(int n) const {
    using namespace mpm;
    const int place = stencils_.middle[lane_];
    const int i = place / kAlongX + n / 9 - 1, j = place / kAlongY % kPatchEdge + n / 3 % 3 - 1,
              k = place % kPatchEdge + n % 3 - 1;
    return stencils_.tiles->of[i / kTileEdge * 4 + j / kTileEdge * 2 + k / kTileEdge] * kTileNodes +
           (i % kTileEdge * kTileEdge + j % kTileEdge) * kTileEdge + k % kTileEdge;
  }
  // From the point to a node, in cells.
  SCREE_INLINE Vec3 offset(int n) const {
    const int i = n / 9, j = n / 3 % 3, k = n % 3;
    return {i - 1 - stencils_.offset[0][lane_], j - 1 - stencils_.offset[1][lane_],
            k - 1 - stencils_.offset[2][lane_]};
  }

  // Finds the nodes that the terrain hides from the point, and returns whether there are any.
  SCREE_OUTLINED bool find_hidden(const TerrainCut* cuts, const SolidGround& ground, Vec3 point) {
    bool is_at_thin_part = false;
    for (int n = 0; n < kNodes; ++n)
      is_at_thin_part = is_at_thin_part || (has(n) && cuts[node(n)].is_at_thin_part);
    if (!is_at_thin_part) return false;
    double most = -1;
    for (int n = 0; n < kNodes; ++n) {
      if (!has(n)) continue;
      const TerrainCut& cut = cuts[node(n)];
      const SolidGround::Hit hit =
          is_in_front(cut, -offset(n)) ? SolidGround::Hit{} : ground.first_hit({point, cut.anchor});
      if (hit.share == kInfinity) {
        seen_weight_ += weight(n);
        continue;
      }
      hidden_ |= 1 << n;
      if (weight(n) > most) most = weight(n), wall_normal_ = hit.normal;
    }
    // In a slot that is narrower than a cell, the point may see no node at all.
    return hidden_ != 0 && seen_weight_ > 1e-6;
  }

  // A hidden node takes the mean of the others, whose scalar has a given slope for each cell.
  // With `is_held`, it loses its velocity into the wall.
  SCREE_OUTLINED void g2p(const mpm::Vec4* grid, Vec3 slope, bool is_held,
                          mpm::AffineField<Lanes>& out) const {
    mpm::Vec4 mean{};
    for (int n = 0; n < kNodes; ++n) {
      if (sees(n))
        mean += (weight(n) / seen_weight_) * (grid[node(n)] - mpm::vec4({}, dot(slope, offset(n))));
    }
    const Vec3 normal = planar_ ? unit(Vec3{wall_normal_.x, 0, wall_normal_.z}) : wall_normal_;
    const Vec3 ghost =
        mean.vector() + (is_held ? coulomb_change(mean.vector(), normal, 0) : Vec3{});
    Values values;
    for (int n = 0; n < kNodes; ++n)
      values.of[n] =
          sees(n) ? grid[node(n)] : mpm::vec4(ghost, mean.scalar() + dot(slope, offset(n)));
    if (planar_) {
      mpm::g2p_stencil<1>(values, stencils_, lane_, out);
    } else {
      mpm::g2p_stencil<3>(values, stencils_, lane_, out);
    }
  }

  // Adds the lane's terms straight to the grid, and clears them.
  SCREE_OUTLINED void p2g(mpm::AffineField<Lanes>& in, mpm::Vec4* grid) const {
    for (int n = 0; n < kNodes; ++n) {
      if (!sees(n)) continue;
      mpm::Vec4 sum = in.load(0, lane_);
      for (int axis = 0; axis < 3; ++axis) sum += offset(n)[axis] * in.load(axis + 1, lane_);
      for (int part = 0; part < mpm::Vec4::kParts; ++part)
        mpm::add_atomically(grid[node(n)], part, weight(n) * sum.part[part]);
    }
    for (int term = 0; term < 4; ++term) in.store(term, lane_, mpm::Vec4{});
  }

 private:
  // Indexed from the stencil's middle, as a patch is.
  struct Values {
    mpm::Vec4 of[kNodes];

    SCREE_INLINE mpm::Vec4 operator[](int from_middle) const {
      const int place = from_middle + mpm::kAlongX + mpm::kAlongY + 1;
      return of[place / mpm::kAlongX * 9 + place / mpm::kAlongY % mpm::kPatchEdge * 3 +
                place % mpm::kPatchEdge];
    }
  };

  SCREE_INLINE bool has(int n) const { return !planar_ || n / 3 % 3 == 1; }
  SCREE_INLINE bool sees(int n) const { return has(n) && (hidden_ >> n & 1) == 0; }
  SCREE_INLINE double weight(int n) const {
    return stencils_.weight[0][n / 9][lane_] * stencils_.weight[1][n / 3 % 3][lane_] *
           stencils_.weight[2][n % 3][lane_];
  }
  SCREE_INLINE static bool is_in_front(const TerrainCut& cut, Vec3 from_node) {
    for (int n = 0; n < cut.plane_count; ++n) {
      if (cut.planes[n].height + dot(from_node, cut.planes[n].normal) < 1e-5) return false;
    }
    return true;
  }

  const mpm::Stencils<Lanes>& stencils_;
  int lane_;
  bool planar_;
  int hidden_ = 0;  // a bit for each node
  double seen_weight_ = 0;
  Vec3 wall_normal_;
};

// What the transfers do to the points that are next to the terrain.
struct PointsAtTerrain {
  WorldView world;
  mpm::GridGeometry spacing;
  const TerrainCut* cuts;  // null without terrain

  // Calls visit(stencil) for each point from which a thin wall hides a node.
  template <int Lanes, class Visit>
  SCREE_INLINE void each_at_thin_wall(mpm::Bin<Lanes> bin, const mpm::Stencils<Lanes>& stencils,
                                      const Visit& visit) const {
    // A wall that is more cells from the middle node hides no node of any weight.
    constexpr double kNear = 1.75;
    for (int lane = 0; cuts && lane < stencils.count; ++lane) {
      PointStencil<Lanes> stencil(stencils, lane, spacing.planar);
      if (cuts[stencil.node(stencil.kMiddle)].distance < kNear &&
          stencil.find_hidden(cuts, {world, spacing.cell}, bin[lane].vector(mpm::kPosition)))
        visit(stencil);
    }
  }

  // No point crosses a facet on its way from where it started. The stencils are those of the start.
  template <int Lanes>
  SCREE_INLINE void keep_out(mpm::Bin<Lanes> bin, const mpm::Stencils<Lanes>& stencils,
                             const Vec3* starts) const {
    for (int lane = 0; cuts && lane < stencils.count; ++lane) {
      const PointStencil<Lanes> stencil(stencils, lane, spacing.planar);
      const Segment path{starts[lane], bin[lane].vector(mpm::kPosition)};
      const double clear = cuts[stencil.node(stencil.kMiddle)].distance -
                           norm(stencil.offset(stencil.kMiddle)) - 1e-3;
      if (norm(path.span()) < clear * spacing.cell) continue;
      Vec3 velocity = bin[lane].vector(mpm::kVelocity);
      bin[lane].set(mpm::kPosition, SolidGround(world, spacing.cell).slide(path, velocity));
      bin[lane].set(mpm::kVelocity, velocity);
    }
  }
};

}  // namespace scree::water
