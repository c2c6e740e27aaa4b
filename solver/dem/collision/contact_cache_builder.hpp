// Fills a block's ContactCache, and finds its contacts from it.
#pragma once

#include "scree/solver/dem/collision/contact_cache.hpp"
#include "scree/solver/dem/collision/terrain_contacts.hpp"

namespace scree::dem {

// How far a block will have moved from the pose of its cache, by the end of a substep.
struct Drift {
  double shift, turn;

  SCREE_INLINE Drift(const CacheBounds& bounds, const Pose& pose, const SweptMotion& motion,
                     double substep) {
    const Mat3 &now = pose.rotation, &then = bounds.pose.rotation;
    const Vec3 arm = now * bounds.pose.to_body(bounds.pivot);
    const double turning = substep * norm(motion.spin);
    shift = norm(pose.position + arm - bounds.pivot) +
            substep * (norm(motion.velocity + cross(motion.spin, arm)) +
                       0.5 * substep * norm(motion.acceleration)) +
            0.5 * square(turning) * norm(arm);
    // The chord of the angle between both orientations stands for that angle.
    turn =
        sqrt(max(3 - dot(now.x, then.x) - dot(now.y, then.y) - dot(now.z, then.z), 0.0)) + turning;
  }
  SCREE_INLINE bool is_within(const CacheBounds& bounds) const {
    return shift <= bounds.shift && turn <= bounds.turn;
  }
};

class ContactCacheBuilder {
 public:
  // Whatever comes within `skin` counts as a contact. Vertices get `bumps` more.
  SCREE_INLINE ContactCacheBuilder(ContactCache& cache, const Hull& hull,
                                   const TerrainView& terrain, double skin, double bumps)
      : cache_(cache),
        bounds_(cache.bounds),
        hull_(hull),
        terrain_(terrain),
        skin_(skin),
        bumps_(bumps) {}

  // For a block that has just pressed on the ground at `pivot`. Returns false if no cache would
  // pay.
  SCREE_OUTLINED bool begin(const Pose& pose, Vec3 pivot, const SweptMotion& motion,
                            double substep) const {
    constexpr double kWantedSubsteps = 12, kFewestSubsteps = 2;
    constexpr double kLeastTurn = 0.02, kMostTurn = 0.2;  // rad
    constexpr double kShiftPerTurn = 0.1;                 // inner radii
    bounds_.turn = 0;
    if (hull_.is_sphere() || --bounds_.wait > 0) return false;
    const double turning = substep * norm(motion.spin),
                 sliding =
                     substep * norm(motion.velocity + cross(motion.spin, pivot - pose.position));
    const double turn = bounds_.scale * clamp(kWantedSubsteps * turning, kLeastTurn, kMostTurn);
    const double shift = kShiftPerTurn * hull_.inner_radius * turn + 2 * kFewestSubsteps * sliding +
                         square(substep) * norm(motion.acceleration);
    if (turn < kFewestSubsteps * turning || shift > hull_.inner_radius * turn) {
      bounds_.scale = min(1.02 * bounds_.scale, 1.0);
      return false;
    }
    bounds_ = {pose, pivot, shift, turn, bounds_.scale};
    make();
    if (cache_.count < ContactCache::kCapacity / 3) bounds_.scale = min(1.25 * bounds_.scale, 1.0);
    if (cache_.count <= ContactCache::kCapacity) return true;
    bounds_ = {.scale = max(0.5 * bounds_.scale, 0.01), .wait = kFewestSubsteps / bounds_.scale};
    return false;
  }

  // The count exceeds the capacity if they do not all fit.
  SCREE_OUTLINED void make() const {
    const PosedHull block{hull_, bounds_.pose};
    const double longest = norm(bounds_.pivot - bounds_.pose.position) + hull_.outer_radius;
    const SweptMotion still;
    SweptHull swept(block, still, 0, 0);
    const auto is_clear = [&](const auto& patch, Vec3 centre, double radius) {
      swept.narrow(skin_ + bumps_ +
                   bounds_.pad(min(norm(centre - bounds_.pivot) + radius, longest)));
      return swept.is_clear(patch, centre, radius <= hull_.outer_radius);
    };
    cache_.count = 0;
    terrain_.search(
        block.pose.position, square(hull_.outer_radius + skin_ + bumps_ + bounds_.pad(longest)),
        [&](double /*distance_squared*/, const BoundingDisc& disc) {
          return cache_.count > ContactCache::kCapacity ||
                 (is_worth_testing(disc, hull_) &&
                  is_clear(disc, disc.centre, disc.radius + disc.thickness));
        },
        [&](int f, const Triangle& facet) {
          const Vec3 centre = facet.centre();
          double radius = 0;
          for (const Vec3& corner : facet.corners)
            radius = max(radius, norm_squared(corner - centre));
          if (is_clear(facet, centre, sqrt(radius))) return;
          terrain_.each_side(f, facet, [&](int side, const Triangle& face) {
            std::uint8_t number = 0;
            block.each_part(
                [&](const PosedHull& part) { add_pairs(part, {{}, number++, 0, side}, face); });
          });
        });
  }

 private:
  SCREE_INLINE void add(FeaturePair pair, double gap, double lever) const {
    if (gap > bounds_.pad(lever)) return;
    pair.gap = static_cast<float>(gap - 1e-6 * fabs(gap));
    pair.lever = static_cast<float>(1.000001 * lever);
    if (cache_.count < ContactCache::kCapacity) cache_.pairs[cache_.count] = pair;
    ++cache_.count;
  }

  SCREE_FUNCTION void add_pairs(const PosedHull& part, FeaturePair pair,
                                const Triangle& facet) const {
    const Hull& hull = part.hull;
    const Vec3 up = facet.normal * part.pose.rotation, pivot = part.pose.to_body(bounds_.pivot);
    const double level = facet.height(part.pose.position) - skin_;
    const double farthest = bumps_ + bounds_.pad(norm(pivot) + hull.outer_radius);
    VertexSet low;
    for (pair.own = 0; pair.own < hull.vertex_count; ++pair.own) {
      const Vec3 vertex = hull.vertices[pair.own];
      const double gap = level + dot(up, vertex);
      if (gap > farthest) continue;
      const double lever = norm(vertex - pivot), pad = bounds_.pad(lever);
      if (gap <= pad) low.add(pair.own);
      if (gap > pad + bumps_) continue;
      const Vec3 point = part.pose.to_world(vertex);
      if (facet.misses(point, pad + bumps_ + skin_)) continue;
      pair.kind = FeaturePair::kVertexOnFacet;
      add(pair, max(gap, facet.beyond(point) - skin_) - bumps_, lever);
    }
    for (int k = 0; k < 3 && low.any(); ++k) {
      if (!terrain_.is_exposed(pair.facet, facet, k)) continue;
      const Segment terrain_edge = part.to_body(facet.edge(k));
      const double pad = bounds_.pad(min(
          sqrt(max(norm_squared(terrain_edge.from - pivot), norm_squared(terrain_edge.to - pivot))),
          norm(pivot) + hull.outer_radius));
      const SegmentGaps gaps = gaps_of(hull, terrain_edge);
      if (gaps.whole > pad + skin_) continue;
      add_corner(pair, k, facet.corner(k), gaps.from - skin_);
      add_corner(pair, k + 1, facet.corner(k + 1), gaps.to - skin_);
      pair.kind = FeaturePair::kEdgeAcrossEdge;
      pair.side = static_cast<std::uint8_t>(k);
      low.each_edge(hull, [&](int e) {
        const Segment own = edge_of(hull, hull.edges[e]);
        const double gap = distance_between(own, terrain_edge) - skin_;
        if (gap > pad) return;
        pair.own = e;
        const auto farther = [&](const Segment& s) {
          return max(norm_squared(s.from - pivot), norm_squared(s.to - pivot));
        };
        add(pair, gap, sqrt(min(farther(own), farther(terrain_edge))));
      });
    }
  }

  // Several edges lead to each corner, but it is listed once.
  SCREE_FUNCTION void add_corner(FeaturePair pair, int k, Vec3 corner, double gap) const {
    const double lever = norm(corner - bounds_.pivot);
    if (gap > bounds_.pad(lever)) return;
    for (int n = 0; n < min(cache_.count, int{ContactCache::kCapacity}); ++n) {
      const FeaturePair& other = cache_.pairs[n];
      if (other.kind == FeaturePair::kFaceOnCorner && other.part == pair.part &&
          (other.facet < kNoFacet) == (pair.facet < kNoFacet) &&
          fabs(other.lever - lever) < 1e-5 * lever + 1e-9 &&
          norm_squared(terrain_.triangle(other.facet).corner(other.side) - corner) == 0)
        return;
    }
    pair.kind = FeaturePair::kFaceOnCorner;
    pair.side = static_cast<std::uint8_t>(k % 3);
    add(pair, gap, lever);
  }

  ContactCache& cache_;
  CacheBounds& bounds_;
  const Hull& hull_;
  const TerrainView& terrain_;
  double skin_, bumps_;
};

template <class Listener>
SCREE_FUNCTION void collide_cached(const PosedHull& block, const ContactCache& cache,
                                   const Drift& drift, const TerrainQuery& query,
                                   Listener& listener) {
  for (int n = 0; n < cache.count; ++n) {
    const FeaturePair& pair = cache.pairs[n];
    if (pair.gap > drift.shift + drift.turn * pair.lever) continue;
    const bool is_whole = block.hull.part_count == 0;
    const Hull& hull = is_whole ? block.hull : block.hull.parts[pair.part];
    const Pose part_pose =
        is_whole ? Pose{} : Pose{block.pose.to_world(hull.centre), block.pose.rotation};
    const PosedHull part{hull, is_whole ? block.pose : part_pose};
    const Triangle facet = query.terrain.triangle(pair.facet);
    const FacetCollider<Listener> touches(part, pair.facet, facet, query, listener);
    if (pair.kind == FeaturePair::kVertexOnFacet) {
      if (facet.height(part.pose.position) > 0) touches.vertex_on(pair.own);
    } else if (pair.kind == FeaturePair::kFaceOnCorner) {
      touches.face_on_corner(pair.side, part.pose.to_body(facet.corner(pair.side)));
    } else {
      touches.edge_across(pair.side, part.to_body(facet.edge(pair.side)), hull.edges[pair.own]);
    }
  }
}

}  // namespace scree::dem
