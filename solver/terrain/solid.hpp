// The ground as points see it: one solid, which is the union of the terrain's pieces. A face that
// lies inside that union is no surface.
//
// A sheet (see back_faces.hpp) has no thickness, and there is air on both sides of it. It bounds a
// solid only where it is the lowest ground, or where it stands on the ground with both its sides.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree {

// Where a segment passes through a facet, as a share of its length. It is infinite if it does not.
SCREE_INLINE double crossing_of(const Triangle& facet, const Segment& path, double slack = 1e-9) {
  const double from = facet.height(path.from), to = facet.height(path.to);
  if ((from > 0) == (to > 0)) return kInfinity;
  const double share = from / (from - to);
  return facet.misses(path.at(share), slack) ? kInfinity : share;
}

// It refers to the world, so make one where it is needed, in a kernel or on the host.
class SolidGround {
 public:
  // Depths are exact down to this many cells, and never overestimated beyond.
  static constexpr double kReach = 3;

  SCREE_INLINE SolidGround(const WorldView& world, double cell)
      : world_(world), terrain_(world.terrain), cell_(cell) {}

  SCREE_INLINE bool contains(Vec3 point) const {
    return contains(point, terrain_.signed_distance(point));
  }

  SCREE_OUTLINED SignedDistance signed_distance(Vec3 point) const {
    SignedDistance nearest = terrain_.signed_distance(point);
    if (terrain_.mesh.facet_count == 0) return nearest;
    const bool inside = contains(point, nearest);
    if (!inside && nearest.distance < 0)
      nearest.distance = -nearest.distance, nearest.normal = -nearest.normal;
    if (!inside && nearest.distance > kThinnestGap * cell_) return nearest;
    const bool is_behind = !inside || nearest.distance <= 0;
    if (is_behind && is_exposed(point - nearest.distance * nearest.normal, nearest.normal))
      return nearest;
    return depth_of(point, nearest);
  }

  struct Hit {
    double share = kInfinity;  // of the path; infinite if it is free
    Vec3 normal;               // towards the path's start
    bool is_from_behind = false;
  };

  // The first facet that a path crosses, from either side.
  SCREE_OUTLINED Hit first_hit(const Segment& path) const {
    Hit first;
    const auto test = [&](int /*f*/, const Triangle& facet) {
      const double share = crossing_of(facet, path);
      const bool from_behind = facet.height(path.from) <= 0;
      if (share < first.share)
        first = {share, from_behind ? -facet.normal : facet.normal, from_behind};
    };
    each_along(path, test);
    if (terrain_.raster.empty()) return first;
    const Raster& raster = terrain_.raster;
    raster.each_facet(raster.within(plan(path.at(0.5)), 0.5 * norm(path.span()) + kSlack), test);
    return first;
  }

  // Where a point ends that would move along a path, but may cross no facet and slides on it
  // instead. Its velocity loses the part that is into such a facet.
  SCREE_OUTLINED Vec3 slide(Segment path, Vec3& velocity) const {
    constexpr double kSkin = 1e-3;  // cells
    constexpr int kMostFacets = 4;
    for (int met = 0; met < kMostFacets; ++met) {
      const Hit stop = first_hit(path);
      // A point that is in the ground already may leave it.
      if (stop.share == kInfinity || (stop.is_from_behind && contains(path.from))) return path.to;
      const Vec3 normal = world_.planar ? unit(Vec3{stop.normal.x, 0, stop.normal.z}) : stop.normal;
      path.to += (dot(path.at(stop.share) - path.to, normal) + kSkin * cell_) * normal;
      path.to = each_min(each_max(path.to, world_.closed.low), world_.closed.high);
      velocity -= min(dot(velocity, normal), 0.0) * normal;
    }
    return path.from;
  }

 private:
  // In cells. A thinner gap between two pieces is taken for the rounding of their coordinates.
  static constexpr double kThinnestGap = 0.02;
  static constexpr double kSlack = 1e-7;  // m
  static constexpr double kSteep = 0.5;   // the z of a normal

  // Calls visit(facet, triangle) for at least the facets of the meshes that a segment crosses.
  template <class Visit>
  SCREE_INLINE void each_along(const Segment& path, const Visit& visit) const {
    const auto cost = [&](const Box& box) {
      Interval within;
      for (int axis = 0; axis < 3; ++axis) {
        within.keep_below(path.from[axis] - box.high[axis] - kSlack,
                          path.to[axis] - box.high[axis] - kSlack);
        within.keep_below(box.low[axis] - path.from[axis] - kSlack,
                          box.low[axis] - path.to[axis] - kSlack);
      }
      return within.empty() ? 1.0 : 0.0;
    };
    terrain_.mesh.tree.cheapest_first(
        cost, 0, [](double, int) { return false; },
        [&](int f) { visit(f, terrain_.mesh.triangle(f)); });
  }

  // Calls visit(facet, sign) for each facet of the meshes that a ray crosses. The sign is 1 where
  // it leaves a solid and -1 where it enters one, so that the signs add up to the winding number.
  template <class Visit>
  SCREE_INLINE void each_crossing(Vec3 point, Vec3 direction, const Visit& visit) const {
    const Box all = terrain_.mesh.tree.nodes[0].box;
    // The offset keeps the ray off the edges of a mesh with round coordinates.
    const Vec3 start = point + Vec3{1.2345e-8, 0.5678e-8, 0.3141e-8};
    const Segment ray{start, start + (norm(start - all.centre()) + norm(all.size())) * direction};
    each_along(ray, [&](int f, const Triangle& facet) {
      if (crossing_of(facet, ray, 0) < kInfinity)
        visit(f, dot(facet.normal, direction) > 0 ? 1 : -1);
    });
  }

  // The winding number of one sheet, or with 0 that of all the facets that belong to no sheet.
  SCREE_OUTLINED int winding(Vec3 point, Vec3 direction, int sheet) const {
    int sum = 0;
    each_crossing(point, direction,
                  [&](int f, int sign) { sum += terrain_.sheet(f) == sheet ? sign : 0; });
    return sum;
  }

  SCREE_INLINE double raster_height(Vec3 point) const {
    return terrain_.raster.empty() ? -kInfinity : terrain_.raster.height_at(plan(point));
  }

  SCREE_OUTLINED bool contains(Vec3 point, const SignedDistance& nearest) const {
    if (nearest.distance < 0 && (!nearest.at_sheet || (fabs(nearest.normal.z) > kSteep &&
                                                       terrain_.ground_below(point) == -kInfinity)))
      return true;
    if (terrain_.mesh.facet_count == 0) return false;
    if (point.z < raster_height(point)) return true;

    int own = 0, others = 0, last_sheet = 0;
    each_crossing(point, {0, 0, 1}, [&](int f, int sign) {
      last_sheet = max(last_sheet, terrain_.sheet(f));
      if (terrain_.sheet(f) != 0) return;
      (terrain_.entry(f) == terrain_.pieces[nearest.piece].entry ? own : others) += sign;
    });
    // A scan has holes under its overhangs, so one ray does not overrule its nearest facet.
    if (own + others > 0 && (others > 0 || (winding(point, {0.4, 0.3, 1}, 0) > 0 &&
                                            winding(point, {-0.3, -0.4, 1}, 0) > 0)))
      return true;
    for (int sheet = last_sheet; sheet > 0; sheet = sheet_over(point, sheet)) {
      if (is_in_sheet(point, sheet)) return true;
    }
    return false;
  }

  // Of the sheets over a point, the one with the highest number below `before`, or else 0.
  SCREE_OUTLINED int sheet_over(Vec3 point, int before) const {
    int found = 0;
    each_crossing(point, {0, 0, 1}, [&](int f, int /*sign*/) {
      if (terrain_.sheet(f) < before) found = max(found, terrain_.sheet(f));
    });
    return found;
  }

  // Whether anything but the sheet is ground straight above a point (1), or below it (-1).
  SCREE_OUTLINED bool has_other_ground(Vec3 point, double way, int sheet) const {
    int sum = 0;
    each_crossing(point, {0, 0, way},
                  [&](int f, int sign) { sum += terrain_.sheet(f) != sheet ? sign : 0; });
    const double level = raster_height(point);
    return way * sum > 0 || (level > -kInfinity && way * (level - point.z) > 0);
  }

  // A sheet's section by an upright plane.
  struct Section {
    int ends = 0, ends_aloft = 0;
    double lowest_foot = kInfinity;  // of the ends that stand on the ground
    bool is_steep = true;            // throughout
  };

  SCREE_FUNCTION void add_end(Vec3 end, int sheet, Section& section) const {
    // A wall whose foot is this near the ground is meant to stand on it.
    const Vec3 foot = end - Vec3{0, 0, 0.25 * cell_};
    const Box domain = intersection(world_.closed, world_.open).grown(-kSlack);
    ++section.ends;
    if (!domain.contains({end.x, end.y, max(end.z, domain.low.z)})) return;
    if (foot.z < world_.closed.low.z || has_other_ground(foot, 1, sheet)) {
      section.lowest_foot = min(section.lowest_foot, foot.z);
    } else {
      ++section.ends_aloft;
    }
  }

  // The plane passes through the point, at right angles to an axis.
  SCREE_OUTLINED Section section_of(int sheet, Vec3 point, int axis) const {
    Box plane = kAllSpace;
    const double level = plane.low[axis] = plane.high[axis] = point[axis] + 0.7e-8;
    Section section;
    terrain_.mesh.each_over(plane, [&](int f, const Triangle& facet) {
      if (terrain_.sheet(f) != sheet) return;
      for (int k = 0; k < 3; ++k) {
        const double from = facet.corner(k)[axis] - level, to = facet.corner(k + 1)[axis] - level;
        if ((from > 0) == (to > 0)) continue;
        section.is_steep = section.is_steep && facet.normal.z < kSteep;
        // Only the back's neighbours tell the rim, as the front may be linked to the ground.
        if (terrain_.neighbour(terrain_.back(f), 2 - k) == kNoFacet)
          add_end(facet.edge(k).at(from / (from - to)), sheet, section);
      }
    });
    return section;
  }

  SCREE_FUNCTION bool is_in_sheet(Vec3 point, int sheet) const {
    if (winding(point, {0, 0, 1}, sheet) <= 0) return false;
    const bool is_lowest = !has_other_ground(point, -1, sheet);
    for (int axis = world_.planar ? 1 : 0; axis < 2; ++axis) {
      const Section section = section_of(sheet, point, axis);
      if (section.ends == 0 || (is_lowest && !section.is_steep) ||
          (section.ends_aloft == 0 && point.z > section.lowest_foot))
        return true;
    }
    return false;
  }

  // Whether there is air next to a place on a facet.
  SCREE_INLINE bool is_exposed(Vec3 place, Vec3 outward) const {
    return !contains(place + kThinnestGap * cell_ * outward);
  }

  // The search for the place on the union's surface that is nearest to a point inside.
  struct Search {
    Vec3 point;
    double limit;  // m2
    SignedDistance best;
  };

  // Returns whether the place is near enough, but buried.
  SCREE_OUTLINED bool offer(Search& search, Vec3 place, Vec3 outward, int f) const {
    const double distance = norm(place - search.point);
    if (square(distance) >= search.limit) return false;
    if (!is_exposed(place, outward)) return true;
    search.limit = square(distance);
    search.best = {-distance, distance > kSlack ? (place - search.point) / distance : outward,
                   terrain_.piece(f)};
    return false;
  }

  // Offers the line along which two facets cross. If its nearest place is buried, it offers the
  // corners in which a third facet meets it.
  SCREE_OUTLINED void offer_crease(Search& search, int f, const Triangle& a,
                                   const Triangle& b) const {
    const Vec3 along = cross(a.normal, b.normal);
    if (norm_squared(along) < 1e-6) return;
    const Vec3 middle = search.point - (a.height(search.point) * cross(b.normal, along) +
                                        b.height(search.point) * cross(along, a.normal)) /
                                           norm_squared(along);
    if (norm_squared(middle - search.point) >= search.limit) return;
    const Vec3 half = kReach * cell_ * unit(along), outward = unit(a.normal + b.normal);
    const Segment line{middle - half, middle + half};
    Interval shared;
    for (int k = 0; k < 6; ++k) {
      const Triangle& facet = k < 3 ? a : b;
      const Segment edge = facet.edge(k % 3);
      // The slack lets a wall end just short of its ground.
      const double slack = 0.25 * kThinnestGap * cell_;
      shared.keep_below(edge.beyond(line.from, facet.normal) - slack,
                        edge.beyond(line.to, facet.normal) - slack);
    }
    if (shared.empty() || !offer(search, line.at(clamp(0.5, shared.low, shared.high)), outward, f))
      return;
    const Segment crease{line.at(shared.low), line.at(shared.high)};
    terrain_.near(search.point, search.limit, [&](int /*f*/, const Triangle& third) {
      if (fabs(dot(third.normal, unit(along))) < 1e-3) return;
      const double share = crossing_of(third, crease);
      if (share < kInfinity)
        offer(search, crease.at(share), unit(a.normal + b.normal + third.normal), f);
    });
  }

  // For a point whose nearest facet is buried. The surface is then nearest on another facet, or
  // where a buried one comes out of the ground.
  SCREE_OUTLINED SignedDistance depth_of(Vec3 point, const SignedDistance& nearest) const {
    Search search{point, square(kReach * cell_), nearest};
    search.best.distance = -max(fabs(nearest.distance), kReach * cell_);
    terrain_.near(point, search.limit, [&](int f, const Triangle& facet) {
      if (!offer(search, closest_point_on(facet, point), facet.normal, f)) return;
      Box box;
      for (const Vec3& corner : facet.corners) box.include(corner);
      box = box.grown(kThinnestGap * cell_);
      // The other facet is near both this one and the point, so the smaller ball is searched.
      const double around = 0.25 * norm_squared(box.size());
      terrain_.near(
          around < search.limit ? box.centre() : point, min(around, search.limit),
          [&](int /*f*/, const Triangle& other) { offer_crease(search, f, facet, other); });
    });
    return search.best;
  }

  const WorldView& world_;
  const TerrainView& terrain_;
  double cell_;
};

}  // namespace scree
