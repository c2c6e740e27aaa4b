// Terrain of any form as kernels see it: triangles in a tree of boxes.
#pragma once

#include "scree/physics/triangle.hpp"

namespace scree {

// In place of a neighbour, where the terrain ends.
inline constexpr int kNoFacet = -1;

struct Facet {
  Vec3 normal;
  int corner[3];
  int neighbour[3];  // across each edge
  int piece;
  int sheet = 0;        // the two-sided sheet that it is part of, from 1
  int back = kNoFacet;  // of a sheet's front: its other side, which has a number under kNoFacet
  // The convex and rim edges that this facet answers for. No block can touch any other edge first.
  bool exposed[3];
};

// A leaf holds the facets [first, first + count). A branch has count 0 and the children `first`
// and `first` + 1.
struct BvhNode {
  Box box;
  int first, count;
  BoundingDisc disc;
};

// The backs of sheets lie before `facets`. They are not in the tree, and not counted.
struct FacetMesh {
  const Vec3* vertices = nullptr;
  const Facet* facets = nullptr;
  const BvhNode* tree = nullptr;
  int facet_count = 0;

  SCREE_INLINE Triangle triangle(int f) const {
    const Facet& facet = facets[f];
    return {{vertices[facet.corner[0]], vertices[facet.corner[1]], vertices[facet.corner[2]]},
            facet.normal};
  }

  // See Surface::search.
  template <class Skips, class Visit>
  SCREE_INLINE void search(Vec3 point, const double& limit, const Skips& skips,
                           const Visit& visit) const {
    descend([&](const Box& box) { return box.distance_squared(point); }, limit, skips, visit);
  }

  // See Surface::each_over.
  template <class Visit>
  SCREE_INLINE void each_over(const Box& column, const Visit& visit) const {
    descend([&](const Box& box) { return intersection(box, column).empty() ? 1.0 : 0.0; }, 0,
            [](double, const BoundingDisc&) { return false; }, visit);
  }

  SCREE_FUNCTION double ground_below(Vec3 point) const {
    constexpr double kSlack = 1e-9, kFar = 1e300;
    double drop = kFar;
    const auto cost = [&](const Box& box) {
      const bool over = box.grown(kSlack).contains({point.x, point.y, min(point.z, box.high.z)});
      return over ? point.z - box.high.z : kInfinity;
    };
    descend(
        cost, drop, [](double, const BoundingDisc&) { return false; },
        [&](int, const Triangle& facet) {
          if (facet.normal.z < kSlack) return;
          const double fall = facet.height(point) / facet.normal.z;
          if (fall > -kSlack && fall < drop && !facet.misses(point - Vec3{0, 0, fall}, kSlack))
            drop = fall;
        });
    return drop < kFar ? point.z - drop : -kInfinity;
  }

 private:
  // The tree is balanced, so its depth is at most the bits in a facet's index.
  static constexpr int kMostDepth = 32;

  // Through every box whose `cost` is at most `limit`, cheaper boxes first.
  template <class Cost, class Skips, class Visit>
  SCREE_INLINE void descend(const Cost& cost, const double& limit, const Skips& skips,
                            const Visit& visit) const {
    if (facet_count == 0) return;
    int stack[kMostDepth + 1];
    double costs[kMostDepth + 1];
    stack[0] = 0;
    costs[0] = cost(tree[0].box);
    for (int size = 1; size > 0;) {
      --size;
      if (costs[size] > limit) continue;
      const BvhNode& node = tree[stack[size]];
      if (skips(costs[size], node.disc)) continue;
      for (int f = node.first; f < node.first + node.count; ++f) visit(f, triangle(f));
      if (node.count > 0) continue;
      const double left = cost(tree[node.first].box), right = cost(tree[node.first + 1].box);
      stack[size] = node.first + (left <= right ? 1 : 0);
      costs[size++] = max(left, right);
      stack[size] = node.first + (left <= right ? 0 : 1);
      costs[size++] = min(left, right);
    }
  }
};

}  // namespace scree
