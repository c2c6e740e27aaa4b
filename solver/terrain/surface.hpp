// The terrain as kernels see it: triangles in a tree of boxes, and the questions they answer.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/segment.hpp"

namespace scree {

// Edge k runs from corner k to the next.
struct Facet {
  static constexpr int kRim = -1;

  Vec3 normal;  // towards the air
  int corner[3];
  int neighbour[3];  // across each edge, or kRim
  int ground;
  // The convex and rim edges that this facet answers for. No block can touch any other edge first.
  bool exposed[3];
};

// A leaf holds the facets [first, first + count). A branch has count 0 and the children `first`
// and `first` + 1.
struct TreeNode {
  Box box;
  int first, count;
};

// The terrain's answer to "how far?".
struct Sounding {
  double distance = kInfinity;  // negative under the terrain
  Vec3 normal;
  int ground = 0;
  bool past_rim = false;  // beside the terrain's open edge, and so in the air
};

struct Surface {
  // The tree is balanced, so its depth is at most the bits in a facet's index.
  static constexpr int kMostDepth = 32;

  const Vec3* vertices = nullptr;
  const Facet* facets = nullptr;
  const TreeNode* tree = nullptr;
  const Ground* grounds = nullptr;
  int facet_count = 0;

  SCREE_INLINE bool empty() const { return facet_count == 0; }
  SCREE_INLINE Vec3 corner(const Facet& facet, int k) const {
    return vertices[facet.corner[k % 3]];
  }
  SCREE_INLINE Segment edge(const Facet& facet, int k) const {
    return {corner(facet, k), corner(facet, k + 1)};
  }
  SCREE_INLINE Vec3 centre(const Facet& facet) const {
    return (corner(facet, 0) + corner(facet, 1) + corner(facet, 2)) / 3;
  }
  SCREE_INLINE double height(const Facet& facet, Vec3 point) const {
    return dot(facet.normal, point - corner(facet, 0));
  }
  // How far outside the facet the point lies, seen along its normal. Negative inside.
  SCREE_INLINE double beyond(const Facet& facet, Vec3 point) const {
    double most = -kInfinity;
    for (int k = 0; k < 3; ++k) most = max(most, edge(facet, k).beyond(point, facet.normal));
    return most;
  }

  // Visits the facets in every box whose `cost` is at most `limit`, cheaper boxes first. The
  // visitor may lower the limit.
  template <class Cost, class Visit>
  SCREE_FUNCTION void search(const Cost& cost, const double& limit, const Visit& visit) const {
    if (empty()) return;
    int stack[kMostDepth + 1] = {0};
    double costs[kMostDepth + 1] = {cost(tree[0].box)};
    for (int size = 1; size > 0;) {
      --size;
      if (costs[size] > limit) continue;
      const TreeNode& node = tree[stack[size]];
      for (int f = node.first; f < node.first + node.count; ++f) visit(f);
      if (node.count > 0) continue;
      const double left = cost(tree[node.first].box), right = cost(tree[node.first + 1].box);
      stack[size] = node.first + (left <= right ? 1 : 0);
      costs[size++] = max(left, right);
      stack[size] = node.first + (left <= right ? 0 : 1);
      costs[size++] = min(left, right);
    }
  }

  // Visits at least the facets within `radius` of the point.
  template <class Visit>
  SCREE_FUNCTION void near(Vec3 point, double radius, const Visit& visit) const {
    search([&](const Box& box) { return box.distance_squared(point); }, radius * radius, visit);
  }

  struct Foot {
    Vec3 point;
    bool inside, on_rim;
  };
  SCREE_FUNCTION Foot nearest_on(const Facet& facet, Vec3 point) const {
    if (beyond(facet, point) <= 0)
      return {point - height(facet, point) * facet.normal, true, false};
    Foot foot{};
    double least = kInfinity;
    for (int k = 0; k < 3; ++k) {
      const Vec3 candidate = edge(facet, k).nearest(point);
      const bool rim = facet.neighbour[k] == Facet::kRim;
      // Of two edges that meet at the foot, a rim wins.
      const double distance = norm_squared(point - candidate) * (rim ? 1 - 1e-12 : 1);
      if (distance < least) {
        least = distance;
        foot = {candidate, false, rim};
      }
    }
    return foot;
  }

  // "Under the terrain" is the solid side of the nearest surface. Where several facets are equally
  // near, at an edge or a vertex, the one that faces the point most squarely knows the side.
  SCREE_FUNCTION Sounding sound(Vec3 point) const {
    constexpr double kTie = 1e-9;
    Sounding best;
    double limit = kInfinity, nearest = kInfinity, squarest = 0;
    bool past_rim = false;
    search([&](const Box& box) { return box.distance_squared(point); }, limit,
           [&](int f) {
             const Facet& facet = facets[f];
             const double above = height(facet, point);
             if (above * above > limit) return;
             const Foot foot = nearest_on(facet, point);
             const double distance = norm(point - foot.point);
             if (distance > nearest + kTie) return;
             if (distance < nearest - kTie) {
               squarest = -1;
               past_rim = false;
             }
             nearest = min(nearest, distance);
             limit = square(nearest + kTie);
             const bool square_on =
                 foot.inside || norm(across(point - foot.point, facet.normal)) < kTie;
             past_rim = past_rim || (foot.on_rim && !square_on);
             if (fabs(above) <= squarest) return;
             squarest = fabs(above);
             const double signed_distance = copysign(distance, above);
             best = {signed_distance,
                     square_on ? facet.normal : (point - foot.point) / signed_distance,
                     facet.ground};
           });
    if (past_rim && best.distance < 0) best = {-best.distance, -best.normal, best.ground};
    best.past_rim = past_rim;
    return best;
  }

  // The height of the first ground under a point, or minus infinity.
  SCREE_FUNCTION double ground_below(Vec3 point) const {
    constexpr double kSlack = 1e-9, kFar = 1e300;
    double drop = kFar;
    const auto cost = [&](const Box& box) {
      const bool over = box.grown(kSlack).contains({point.x, point.y, min(point.z, box.high.z)});
      return over ? point.z - box.high.z : kInfinity;
    };
    search(cost, drop, [&](int f) {
      const Facet& facet = facets[f];
      if (facet.normal.z < kSlack) return;
      const double fall = height(facet, point) / facet.normal.z;
      if (fall > -kSlack && fall < drop && beyond(facet, point - Vec3{0, 0, fall}) < kSlack)
        drop = fall;
    });
    return drop < kFar ? point.z - drop : -kInfinity;
  }
};

}  // namespace scree
