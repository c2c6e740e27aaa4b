// The terrain as kernels see it: signed distances, nearby facets and the ground below a point. It
// consists of a mesh, a raster, or both.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/solver/geometry/bvh.hpp"
#include "scree/solver/geometry/raster.hpp"
#include "scree/solver/terrain/plan_index.hpp"

namespace scree {

struct Facet {
  Vec3 normal;
  int corner[3];
  int neighbour[3];  // across each edge
  int piece;
  int sheet = 0;        // the two-sided sheet that it is part of, from 1, or else 0
  int back = kNoFacet;  // on a sheet's front, its back face, numbered below kNoFacet
  // The convex and boundary edges that this facet owns. A block can touch no other edge first.
  bool exposed[3];
};

// The terrain's triangle meshes: facets with their neighbours, in a BVH.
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

// The distance from a point to the terrain, and the direction in which that grows.
struct SignedDistance {
  double distance = kInfinity;  // m; negative under the terrain
  Vec3 normal;
  int piece = 0;
  bool past_boundary = false;  // beside the terrain's open edge, and so in the air
  bool at_sheet = false;       // the nearest facet has a back face
};

// A piece of the scene's terrain, or the part of a piece that has one type of ground.
struct PieceGround {
  Ground ground;
  bool is_built;
  int entry;  // the index among the scene's pieces, or the number of a structure after them
};

// The raster's facets are numbered after the mesh's.
struct TerrainView {
  static constexpr double kSeamWidth = 1e-3;  // of an edge's length

  FacetMesh mesh;
  Raster raster;
  int raster_piece = 0;
  const PieceGround* pieces = nullptr;
  PlanIndexView zones;  // only those with a ground of their own
  const Ground* zone_grounds = nullptr;

  SCREE_INLINE bool empty() const { return mesh.facet_count == 0 && raster.empty(); }
  SCREE_INLINE bool in_mesh(int f) const { return f < mesh.facet_count; }
  SCREE_INLINE Triangle triangle(int f) const {
    return in_mesh(f) ? mesh.triangle(f) : raster.triangle(f - mesh.facet_count);
  }
  SCREE_INLINE int piece(int f) const { return in_mesh(f) ? mesh.facets[f].piece : raster_piece; }
  SCREE_INLINE int sheet(int f) const { return in_mesh(f) ? mesh.facets[f].sheet : 0; }
  SCREE_INLINE int back(int f) const { return in_mesh(f) ? mesh.facets[f].back : kNoFacet; }
  SCREE_INLINE int entry(int f) const { return pieces[piece(f)].entry; }

  // Calls visit(facet, triangle) for a front, and then for its back if it has one.
  template <class Visit>
  SCREE_INLINE void each_side(int f, Triangle facet, const Visit& visit) const {
    for (;; facet = mesh.triangle(f)) {
      visit(f, facet);
      f = back(f);
      if (f == kNoFacet) return;
    }
  }

  // Where zones overlap, the last one decides. Zones do not apply to built pieces.
  SCREE_INLINE const Ground& ground_at(int piece, Vec3 point) const {
    int last = -1;
    if (!pieces[piece].is_built)
      zones.each_around(plan(point), [&](int zone) { last = max(last, zone); });
    return last < 0 ? pieces[piece].ground : zone_grounds[last];
  }

  SCREE_INLINE int neighbour(int f, int k) const {
    return in_mesh(f) ? mesh.facets[f].neighbour[k] : raster_neighbour(f, k);
  }
  // See Facet::exposed. For the raster it is worked out on demand.
  SCREE_INLINE bool is_exposed(int f, const Triangle& facet, int k) const {
    if (in_mesh(f)) return mesh.facets[f].exposed[k];
    const int next = raster_neighbour(f, k);
    return next == kNoFacet ||
           ((in_mesh(next) || f < next) && facet.is_convex(k, triangle(next).normal));
  }

  // Calls visit(facet, triangle) for at least the facets whose squared distance from the point is
  // within the limit, which the visitor may lower. A group of facets is left out if skips(squared
  // distance to its box, its bounding disc) is true.
  template <class Skips, class Visit>
  SCREE_INLINE void search(Vec3 point, const double& limit, const Skips& skips,
                           const Visit& visit) const {
    if (!raster.empty()) {
      raster.search(point, limit, skips,
                    [&](int f, const Triangle& facet) { visit(mesh.facet_count + f, facet); });
    }
    mesh.search(point, limit, skips, visit);
  }
  template <class Visit>
  SCREE_FUNCTION void near(Vec3 point, const double& limit, const Visit& visit) const {
    search(point, limit, [](double, const BoundingDisc&) { return false; }, visit);
  }

  // Calls visit(facet, triangle) for at least the facets that reach into an infinitely tall box.
  template <class Visit>
  SCREE_FUNCTION void each_over(const Box& column, const Visit& visit) const {
    mesh.each_over(column, visit);
    if (raster.empty()) return;
    const Vec2 half = 0.5 * (plan(column.high) - plan(column.low));
    raster.each_facet(raster.within(plan(column.low) + half, max(half.x, half.y)),
                      [&](int f, const Triangle& facet) { visit(mesh.facet_count + f, facet); });
  }

  // The facet of another piece that continues the surface from a boundary edge, or kNoFacet.
  SCREE_OUTLINED int across_seam(int f, int k) const {
    const Triangle own = triangle(f);
    const Segment edge = own.edge(k);
    const Vec3 middle = edge.at(0.5), along = unit(edge.span()), outward = cross(along, own.normal);
    double nearest = square(kSeamWidth) * norm_squared(edge.span());
    int found = kNoFacet;
    near(middle, nearest, [&](int g, const Triangle& other) {
      const bool doubles_back = dot(unit(across(other.centre() - middle, along)), outward) < -0.7;
      const double distance = norm_squared(closest_point_on(other, middle) - middle);
      if (doubles_back || distance > nearest) return;
      nearest = distance;
      found = g;
    });
    return found;
  }

  // A point is under the terrain if it is on the solid side of the nearest facet.
  SCREE_INLINE SignedDistance signed_distance(Vec3 point) const {
    return signed_distance_within(
        point,
        raster.empty() ? kInfinity : square(fabs(point.z - raster.height_at(plan(point))) + 1e-6),
        0);
  }
  // For a block there is air behind a sheet too, if the sheet is vertical or lies over ground.
  SCREE_INLINE SignedDistance signed_distance_two_sided(Vec3 point) const {
    constexpr double kPlumb = 1e-3;  // rad
    const SignedDistance found = signed_distance(point);
    const bool is_air = found.at_sheet && found.distance < 0 &&
                        (fabs(found.normal.z) < kPlumb || ground_below(point) > -kInfinity);
    return is_air ? SignedDistance{-found.distance, -found.normal, found.piece, false, true}
                  : found;
  }
  // The signed distance as facet f sees it. If f is one side of a sheet, only that sheet counts.
  SCREE_INLINE double distance_seen_from(int f, Vec3 point) const {
    if (sheet(f) == 0) return signed_distance(point).distance;
    const SignedDistance found = signed_distance_within(
        point, square(norm(point - triangle(f).corners[0]) + 1e-6), sheet(f));
    return f < kNoFacet && !found.past_boundary ? -found.distance : found.distance;
  }

  // The height of the first ground under a point, or minus infinity.
  SCREE_FUNCTION double ground_below(Vec3 point) const {
    const double level = raster.empty() ? -kInfinity : raster.height_at(plan(point));
    return max(level < point.z + 1e-9 ? level : -kInfinity, mesh.ground_below(point));
  }

 private:
  // Searches within a squared distance, and only in one sheet unless that is 0. At an edge or a
  // vertex several facets are equally near, and the one that faces the point most squarely decides.
  SCREE_OUTLINED SignedDistance signed_distance_within(Vec3 point, double limit,
                                                       int only_sheet) const {
    constexpr double kEquallyNear = 1e-9;
    SignedDistance best;
    double nearest = kInfinity, squarest = 0;
    bool past_boundary = false;
    near(point, limit, [&](int f, const Triangle& facet) {
      const double above = facet.height(point);
      if (above * above > limit || (only_sheet != 0 && sheet(f) != only_sheet)) return;
      const ClosestPoint closest =
          closest_point_on(facet, point, [&](int k) { return neighbour(f, k) == kNoFacet; });
      const double distance = norm(point - closest.point);
      if (distance > nearest + kEquallyNear) return;
      if (distance < nearest - kEquallyNear) {
        squarest = -1;
        past_boundary = false;
      }
      nearest = min(nearest, distance);
      limit = min(limit, square(nearest + kEquallyNear));
      const bool square_on =
          closest.inside || norm(across(point - closest.point, facet.normal)) < kEquallyNear;
      past_boundary = past_boundary || (closest.on_boundary && !square_on);
      if (fabs(above) <= squarest) return;
      squarest = fabs(above);
      const double with_sign = copysign(distance, above);
      best = {with_sign, square_on ? facet.normal : (point - closest.point) / with_sign, piece(f),
              false, sheet(f) != 0};
    });
    if (past_boundary && best.distance < 0)
      best.distance = -best.distance, best.normal = -best.normal;
    best.past_boundary = past_boundary;
    return best;
  }

  SCREE_OUTLINED int raster_neighbour(int f, int k) const {
    const int next = raster.neighbour(f - mesh.facet_count, k);
    if (next != kNoFacet) return mesh.facet_count + next;
    return mesh.facet_count > 0 ? across_seam(f, k) : kNoFacet;
  }
};

}  // namespace scree
