// The triangle meshes of the terrain as kernels see them: facets with their neighbours, in a BVH.
#pragma once

#include "scree/solver/geometry/bvh.hpp"
#include "scree/solver/geometry/raster.hpp"

namespace scree {

struct Facet {
  Vec3 normal;
  int corner[3];
  int neighbour[3];  // across each edge
  int piece;
  int sheet = 0;        // the two-sided sheet that it is part of, from 1, or else 0
  int back = kNoFacet;  // on a sheet's front, its back face, numbered below kNoFacet
  // The convex and boundary edges that this facet owns. A block can touch no other edge
  // first.
  bool exposed[3];
};

// The back faces of sheets are stored before `facets`. They are not in the BVH, and not counted.
struct FacetMesh {
  const Vec3* vertices = nullptr;
  const Facet* facets = nullptr;
  BvhView tree;
  const BoundingDisc* discs = nullptr;  // one for each node of the tree
  int facet_count = 0;

  SCREE_INLINE Triangle triangle(int f) const {
    const Facet& facet = facets[f];
    return {{vertices[facet.corner[0]], vertices[facet.corner[1]], vertices[facet.corner[2]]},
            facet.normal};
  }

  // See TerrainView::search.
  template <class Skips, class Visit>
  SCREE_INLINE void search(Vec3 point, const double& limit, const Skips& skips,
                           const Visit& visit) const {
    descend([&](const Box& box) { return box.distance_squared(point); }, limit, skips, visit);
  }

  // See TerrainView::each_over.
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
  // Visits the facets in every box whose `cost` is at most `limit`, cheaper boxes first.
  template <class Cost, class Skips, class Visit>
  SCREE_INLINE void descend(const Cost& cost, const double& limit, const Skips& skips,
                            const Visit& visit) const {
    tree.cheapest_first(
        cost, limit, [&](double least, int node) { return skips(least, discs[node]); },
        [&](int f) { visit(f, triangle(f)); });
  }
};

}  // namespace scree
