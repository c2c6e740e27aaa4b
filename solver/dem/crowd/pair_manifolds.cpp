// The manifolds between the blocks of a crowd.
#include "scree/physics/contact/narrow_phase.hpp"
#include "scree/solver/dem/crowd/broad_phase.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::dem::crowd {
namespace {

SCREE_OUTLINED void find_points(const Manifolds& manifolds, ContactManifold& manifold,
                                const PosedHull& a, const Hull& b, double gap, double slop,
                                double closing) {
  ConvexCollider collider(a, b, slop, slop + manifold.margin);
  collider.collide(unit(manifold.axis), gap, closing, false);
  manifold.axis = collider.normal;
  ManifoldPoint points[ConvexCollider::kMaxPoints];
  for (int p = 0; p < collider.count; ++p)
    points[p] = {collider.points[p].a + a.hull.centre, collider.points[p].b + b.centre,
                 collider.normal};
  manifolds.set_points(manifold, points, collider.count);
}

// The old points serve while the blocks have hardly moved against each other. Failing that, the old
// axis may still separate them. Only then does GJK run.
SCREE_INLINE void update_manifold(const CrowdView& view, int i, ContactManifold& manifold) {
  const CrowdBody &one = view.solver_bodies[i], &other = view.solver_bodies[manifold.b];
  if (!one.moves() && !other.moves()) return;
  const BodyFrame &a = view.frames[i], &b = view.frames[manifold.b];
  const Hull &hull_a = *a.hull, &hull_b = *b.hull;
  const bool is_convex = hull_a.part_count + hull_b.part_count == 0;
  const Hull& part_a = is_convex ? hull_a : part_of(hull_a, manifold.parts / part_count(hull_b));
  const Hull& part_b = is_convex ? hull_b : part_of(hull_b, manifold.parts % part_count(hull_b));
  const double slop = min(slop_of(hull_a), slop_of(hull_b)), reuse = kReuseSlops * slop;

  // All that follows is in the frame of b.
  const Vec3 apart = a.pose.position - b.pose.position, position = apart * b.pose.rotation;
  const Vec3 way = view.dt * (one.velocity - other.at(apart)) * b.pose.rotation;
  const double swing =
      view.dt * norm(one.spin - other.spin) * (hull_a.outer_radius - hull_a.rounding);
  const auto closing = [&] { return max(-dot(way, manifold.axis), 0.0) + swing; };
  const auto turn = [&] { return Quaternion{b.orientation.w, -b.orientation.v} * a.orientation; };
  if (manifold.margin > 0) {
    const double moved = norm(position - manifold.position) +
                         hull_a.outer_radius * norm(turn_between(manifold.orientation, turn()));
    if (moved <= reuse && moved + closing() <= manifold.margin) return;
  }

  const Vec3 centre =
      is_convex ? position : b.pose.to_body(a.pose.to_world(part_a.centre)) - part_b.centre;
  if (norm_squared(manifold.axis) == 0)
    manifold.axis = norm_squared(centre) > 0 ? unit(centre) : Vec3{0, 0, 1};
  const Vec3 axis = manifold.axis;
  const double gap = dot(axis, centre) + part_b.lowest(-axis) +
                     part_a.lowest(b.pose.rotation * axis * a.pose.rotation);
  if (gap > slop + closing()) {
    manifold.clear();
    return;
  }
  manifold.margin = static_cast<float>(reuse + 1.25 * closing());
  manifold.position = position, manifold.orientation = turn();
  const Pose pose{centre, transpose(b.pose.rotation) * a.pose.rotation};
  find_points(view.manifolds, manifold, {part_a, pose}, part_b, gap, slop, closing());
}

// The bond lies at the middle of the points that are closed.
SCREE_INLINE void make_bond(const CrowdView& view, int i, ContactManifold& manifold) {
  const Strength &ours = view.bodies.blocks[i].bond, &theirs = view.bodies.blocks[manifold.b].bond;
  if (!ours.holds() || !theirs.holds()) return;
  const Pose &a = view.frames[i].pose, &b = view.frames[manifold.b].pose;
  Vec3 sum;
  int closed = 0;
  for (int p = 0; p < manifold.point_count; ++p) {
    const ManifoldPoint& point = view.manifolds.point(manifold, p);
    const double gap = dot(b.to_body(a.to_world(point.anchor_a)) - point.anchor_b, point.normal);
    if (gap <= slop_of(*view.frames[i].hull)) sum += point.anchor_a, ++closed;
  }
  if (closed == 0) return;
  manifold.bond = view.manifolds.bonds.allocate(1);
  view.manifolds.bonds[manifold.bond] = {ours.force < theirs.force ? ours : theirs, sum / closed,
                                         b.to_body(a.to_world(sum / closed))};
}

}  // namespace

void collide_pairs(const Space& space, const CrowdView& view, const Array<int>& list) {
  for_blocks(
      space, "scree::dem::crowd::collide_pairs", list, KOKKOS_LAMBDA(int i) {
        const int next = min(i + 1, view.own_count - 1);
        for (int n = 1; kRunsOnHost && n < view.manifolds.count(next); ++n)
          prefetch_all(&view.manifolds.of(next, n), offsetof(ContactManifold, position));
        for (int n = 1; n < view.manifolds.count(i); ++n) {
          if (view.surroundings[i].in_small_island)
            view.manifolds.of(i, n).clear();
          else
            update_manifold(view, i, view.manifolds.of(i, n));
        }
      });
}

void make_bonds(const Space& space, const CrowdView& view, const Array<int>& list) {
  for_blocks(
      space, "scree::dem::crowd::make_bonds", list, KOKKOS_LAMBDA(int i) {
        for (int n = 1; n < view.manifolds.count(i); ++n)
          make_bond(view, i, view.manifolds.of(i, n));
      });
}

double deepest_overlap(const Space& space, const CrowdView& view) {
  double deepest = 0;
  parallel_reduce_to(
      space, "scree::dem::crowd::deepest_overlap", view.own_count,
      KOKKOS_LAMBDA(int i, double& most) {
        const Block& block = view.bodies.blocks[i];
        for (int n = 0; n < view.manifolds.count(i) && !block.is_gone(); ++n) {
          const ContactManifold& manifold = view.manifolds.of(i, n);
          if (manifold.point_count > 0)
            most = max(most, manifold.overlap / pow(block.volume, 1.0 / 3));
        }
      },
      Kokkos::Max<double>(deepest));
  return max(deepest, 0.0);
}

}  // namespace scree::dem::crowd
