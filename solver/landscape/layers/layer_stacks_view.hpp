// The stacks as kernels see them, and the questions that they answer.
#pragma once

#include "scree/solver/landscape/layers/column.hpp"

namespace scree::landscape {

// Where solid meets air or water.
struct LayerFace {
  int level = 0;
  int layer = -1;  // the solid one, among all the land's
  bool is_roof = false;
};

struct LayerStacksView {
  ColumnGrid grid;
  const int* starts = nullptr;  // of each column's layers, and then their end
  const Stratum* strata = nullptr;

  SCREE_INLINE bool has_ground(int column) const {
    return column >= 0 && starts[column] < starts[column + 1];
  }
  SCREE_INLINE int bottom(int column, int layer) const {
    return layer > starts[column] ? strata[layer - 1].top() : 0;
  }
  SCREE_INLINE void load(int column, Column& into) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k)
      into.push(strata[k].material(), strata[k].top());
  }

  // Calls visit(stuff, bottom, top).
  template <class Visit>
  SCREE_INLINE void each_layer(int column, const Visit& visit) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k)
      visit(strata[k].material(), bottom(column, k), strata[k].top());
  }
  // Calls visit(floor, roof) for each open space. The last has its roof at kMaxLevel.
  template <class Visit>
  SCREE_INLINE void each_gap(int column, const Visit& visit) const {
    LayerFace below;
    for (int k = starts[column]; k < starts[column + 1]; ++k) {
      if (!is_solid(strata[k].material())) continue;
      if (bottom(column, k) > below.level) visit(below, LayerFace{bottom(column, k), k, true});
      below = {strata[k].top(), k};
    }
    if (below.layer >= 0) visit(below, LayerFace{kMaxLevel, -1, true});
  }

  SCREE_INLINE int top_of_ground(int column) const {
    int k = starts[column + 1] - 1;
    while (!is_solid(strata[k].material())) --k;
    return strata[k].top();
  }
  // 0 where there is none.
  SCREE_INLINE int top_of_water(int column) const {
    int top = grid.sea;
    each_layer(column, [&](LayerMaterial material, int /*bottom*/, int high) {
      if (material == LayerMaterial::kWater) top = max(top, high);
    });
    return top;
  }
  SCREE_INLINE LayerMaterial material_at(int column, int level) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k) {
      if (level < strata[k].top()) return strata[k].material();
    }
    return LayerMaterial::kAir;
  }
  // Ticks of each solid between two levels.
  SCREE_INLINE PerSolid solids_between(int column, double low, double high) const {
    PerSolid found;
    each_layer(column, [&](LayerMaterial material, double from, double to) {
      if (is_solid(material)) found[material] += max(min(to, high) - max(from, low), 0.0);
    });
    return found;
  }
  // The shares of the solids within so many ticks behind a face.
  SCREE_INLINE PerSolid cover(int column, LayerFace face, int skin) const {
    const double low = face.is_roof ? face.level : face.level - skin;
    PerSolid shares = solids_between(column, low, low + skin);
    const double sum = max(shares.sum(), 1.0);
    for (double& share : shares.of) share /= sum;
    return shares;
  }

  // Gaps that are no higher than `least_gap` count as closed.
  SCREE_INLINE LayerFace nearest_face(int column, double level, int least_gap = 0) const {
    // Most places are near the open top.
    const int last = starts[column + 1] - 1;
    if (is_solid(strata[last].material()) && 2 * level > strata[last].top() + bottom(column, last))
      return {strata[last].top(), last};
    LayerFace nearest;
    double least = kInfinity;
    const auto offer = [&](LayerFace face) {
      if (face.layer >= 0 && fabs(face.level - level) < least)
        least = fabs(face.level - level), nearest = face;
    };
    each_gap(column, [&](LayerFace below, LayerFace above) {
      if (above.layer < 0 || above.level - below.level > least_gap) offer(below), offer(above);
    });
    return nearest;
  }
};

// In ticks, plumb. It is negative in the solid.
SCREE_INLINE double clearance(LayerFace face, double level) {
  return face.is_roof ? face.level - level : level - face.level;
}

}  // namespace scree::landscape
