#include <algorithm>

#include "scree/physics/contact/face_clipping.hpp"
#include "scree/physics/contact/gjk.hpp"
#include "scree/physics/contact/manifold_reduction.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {
namespace {

// Finds the spots between two convex parts, in the second's frame.
class Outline {
 public:
  SCREE_INLINE Outline(const PosedHull& first, const Hull& second, double skin, double widest)
      : first_(first), second_(second), skin_(skin), widest_(widest) {}

  // If the gap is to narrow by `closing`.
  SCREE_INLINE void find(Vec3 guess, double gap, double closing) {
    const bool has_faces = !first_.hull.is_sphere() && !second_.is_sphere();
    const double stoutness = min(first_.hull.inner_radius, second_.inner_radius);
    for (bool is_last = !has_faces;; is_last = true) {
      const ClosestPoints nearest = gjk_closest_points(first_, second_, guess, gap, skin_, widest_);
      normal = nearest.normal;
      if (nearest.gap > widest_) return;
      // What only grazes a corner or an edge has no clear normal, and would be a kerb to a block
      // that slides over a joint. It waits until it overlaps, unless it is to go deep.
      const bool is_flat = has_faces && find_on_face(nearest);
      if (count == 0 && (!has_faces || (nearest.edges_cross && !is_flat) ||
                         nearest.gap - closing < -0.25 * stoutness)) {
        normal = nearest.normal;
        spots[count++] = {first_.pose.to_body(nearest.anchor_a), nearest.anchor_b, {}};
      }
      // The search only finds the least overlap near its guess.
      if (is_last || nearest.gap > (count == 0 ? -0.25 : -4) * skin_) return;
      guess = best_face_normal(first_, second_);
      gap = gap_along(first_, second_, guess);
      if (gap < nearest.gap + 0.1 * skin_) return;
      count = 0;
    }
  }

  Vec3 normal;
  ManifoldPoint spots[PairManifold::kMostSpots];
  int count = 0;

 private:
  struct Found {
    ContactPoint touch;
  };

  // Returns false if neither has a face across the normal.
  SCREE_INLINE bool find_on_face(const ClosestPoints& nearest) {
    constexpr double kNearlyParallel = 0.999;
    const Vec3 down = -normal * first_.pose.rotation;
    const HullFace &ours = first_.hull.face_towards(down), &theirs = second_.face_towards(normal);
    const double our_fit = dot(ours.normal, down), their_fit = dot(theirs.normal, normal);
    if (max(our_fit, their_fit) < kNearlyParallel) return false;

    const bool on_ours = our_fit > their_fit + 1e-9;
    const HullFace& face = on_ours ? ours : theirs;
    const Pose seen =
        on_ours ? Pose{first_.pose.to_body({}), transpose(first_.pose.rotation)} : first_.pose;
    Found found[PairManifold::kMostSpots];
    ManifoldReducer<Found, PairManifold::kMostSpots> spread(found, skin_ / kSkin);
    clip_to_face(on_ours ? first_.hull : second_, face, {on_ours ? second_ : first_.hull, seen},
                 on_ours ? first_.pose.to_body(nearest.anchor_b) : nearest.anchor_a, 0.5 * skin_,
                 [&](Vec3 point) {
                   if (face.height(point) <= widest_) spread.add({{point, {}, face.height(point)}});
                 });
    normal = on_ours ? -(first_.pose.rotation * face.normal) : face.normal;
    for (; count < spread.count(); ++count) {
      const ContactPoint& touch = found[count].touch;
      const Vec3 on_face = touch.point - touch.gap * face.normal, over = seen.to_body(touch.point);
      spots[count] = on_ours ? ManifoldPoint{on_face, over, {}} : ManifoldPoint{over, on_face, {}};
    }
    return true;
  }

  const PosedHull& first_;
  const Hull& second_;
  double skin_, widest_;
};

SCREE_OUTLINED void make_spots(PairManifold& pair, const PosedHull& first, const Hull& second,
                               double gap, double skin, double closing) {
  Outline outline(first, second, skin, skin + pair.reach);
  outline.find(pair.normal, gap, closing);
  for (int s = 0; s < outline.count; ++s) {
    outline.spots[s].anchor_a += first.hull.centre;
    outline.spots[s].anchor_b += second.centre;
  }
  renew(pair.spots.of, pair.count, outline.spots, outline.count);
  pair.normal = outline.normal;
  pair.count = outline.count;
}

SCREE_INLINE void meet(const View& view, int id, PairManifold& pair) {
  const SolverBody &one = view.movers[id], &other = view.movers[pair.other];
  if (!one.moves() && !other.moves()) return;
  const BodyFrame &a = view.stances[id], &b = view.stances[pair.other];
  const Hull &whole = *a.hull, &host = *b.hull;
  const bool is_whole = whole.part_count + host.part_count == 0;
  const Hull& first = is_whole ? whole : part_of(whole, pair.parts / part_count(host));
  const Hull& second = is_whole ? host : part_of(host, pair.parts % part_count(host));
  const double skin = min(skin_of(whole), skin_of(host)), drift = kDrift * skin;

  // As the second sees it.
  const Vec3 apart = a.pose.position - b.pose.position, place = apart * b.pose.rotation;
  const Vec3 way = view.dt * (one.twist.velocity - other.twist.at(apart)) * b.pose.rotation;
  const double swing =
      view.dt * norm(one.twist.spin - other.twist.spin) * (whole.outer_radius - whole.rounding);
  const auto closing = [&] { return max(-dot(way, pair.normal), 0.0) + swing; };
  const auto turn = [&] { return Quaternion{b.orientation.w, -b.orientation.v} * a.orientation; };
  if (pair.reach > 0) {
    const double drifted =
        norm(place - pair.place) + whole.outer_radius * norm(turn_between(pair.turn, turn()));
    if (drifted <= drift && drifted + closing() <= pair.reach) return;
  }

  const Vec3 centre =
      is_whole ? place : b.pose.to_body(a.pose.to_world(first.centre)) - second.centre;
  if (norm_squared(pair.normal) == 0)
    pair.normal = norm_squared(centre) > 0 ? unit(centre) : Vec3{0, 0, 1};
  const double gap = dot(pair.normal, centre) + second.lowest(-pair.normal) +
                     first.lowest(b.pose.rotation * pair.normal * a.pose.rotation);
  if (gap > skin + closing()) {
    pair.count = 0, pair.reach = 0;
    return;
  }
  if (pair.count == 0) pair.normal_force = 0;
  pair.reach = drift + 1.25 * closing(), pair.place = place, pair.turn = turn();
  const Pose pose{centre, transpose(b.pose.rotation) * a.pose.rotation};
  make_spots(pair, {first, pose}, second, gap, skin, closing());
}

}  // namespace

void collide_pairs(const Space& space, const View& view, const Array<int>& ids) {
  parallel_for(
      space, "scree::crowd::collide_pairs", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        const int next = ids(min(i + 1, static_cast<int>(ids.size()) - 1));
        for (int slot = 0; kRunsOnHost && slot < view.companies[next].pair_count; ++slot)
          prefetch_all(&view.pair(next, slot), offsetof(PairManifold, spots));
        for (int slot = 0; slot < view.companies[id].pair_count; ++slot)
          meet(view, id, view.pair(id, slot));
      });
}

void make_bonds(const Space& space, const View& view, const Array<int>& ids) {
  parallel_for(
      space, "scree::crowd::make_bonds", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        for (int slot = 0; slot < view.companies[id].pair_count; ++slot) {
          PairManifold& pair = view.pair(id, slot);
          const Strength &ours = view.blocks[id].bond, &theirs = view.blocks[pair.other].bond;
          const BodyFrame &a = view.stances[id], &b = view.stances[pair.other];
          Vec3 sum;
          int closed = 0;
          for (int s = 0; s < pair.count && ours.holds() && theirs.holds(); ++s) {
            const ManifoldPoint& spot = pair.spots.of[s];
            const Vec3 apart = b.pose.to_body(a.pose.to_world(spot.anchor_a)) - spot.anchor_b;
            if (dot(apart, pair.normal) <= skin_of(*a.hull)) sum += spot.anchor_a, ++closed;
          }
          pair.is_bonded = closed > 0;
          if (closed > 0)
            pair.bond = {ours.force < theirs.force ? ours : theirs, sum / closed,
                         b.pose.to_body(a.pose.to_world(sum / closed))};
        }
      });
}

double deepest_overlap(const Space& space, const View& view, const Array<int>& ids) {
  DualArray<double> deepest;
  const Array<double> depths = deepest.resize(ids.size());
  parallel_for(
      space, "scree::crowd::find_overlaps", static_cast<int>(ids.size()), KOKKOS_LAMBDA(int i) {
        const int id = ids(i);
        const Block& block = view.blocks[id];
        const Pose pose = block.pose();
        double depth = 0;
        for (int f = 0; f < view.footings[id].count; ++f) {
          const GroundPoint& foot = view.footings[id].feet.of[f];
          depth = max(depth, dot(foot.anchor_b - pose.to_world(foot.anchor_a), foot.normal));
        }
        for (int slot = 0; slot < view.companies[id].pair_count; ++slot) {
          const PairManifold& pair = view.pair(id, slot);
          const Pose other = view.blocks[pair.other].pose();
          for (int s = 0; s < pair.count && !view.blocks[pair.other].is_gone(); ++s) {
            const ManifoldPoint& spot = pair.spots.of[s];
            depth = max(depth, dot(spot.anchor_b - other.to_body(pose.to_world(spot.anchor_a)),
                                   pair.normal));
          }
        }
        depths(i) = depth / pow(block.volume, 1.0 / 3);
      });
  return ids.size() == 0 ? 0 : std::ranges::max(deepest.to_host(space));
}

}  // namespace scree::crowd
