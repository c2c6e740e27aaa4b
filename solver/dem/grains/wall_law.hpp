// The narrow phase and the force between a sphere and the walls: the facets of the terrain, the
// fences and the stems, the domain's faces and the blocks.
#pragma once

#include "scree/physics/contact/posed_hull.hpp"
#include "scree/solver/dem/grains/pair_law.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::grains {

// A block as the grains see it.
struct WallBody {
  const Hull* hull;
  Pose pose;
  Vec3 velocity, spin;
  double friction;
  double reach;  // m, its bounding radius; negative if it is gone
  bool is_fixed;

  // The test is conservative: it may also be true for a point that is a little further away.
  SCREE_INLINE bool is_within(double distance, Vec3 point) const {
    return reach > 0 && norm_squared(point - pose.position) < square(reach + distance) &&
           hull->clearance(pose.to_body(point)).distance < distance;
  }
};

// This stands in place of a block's id for the terrain and the domain's faces.
inline constexpr int kGround = -1;

// A contact with a wall may pass from facet to facet, so the next step knows it by its normal.
struct WallContact {
  Vec3 normal;
  SpringHistory history;
  int body;
  int facet = -1;  // negative unless it is on one
};

// The contacts of one sphere that is near a wall.
struct WallManifold {
  static constexpr int kMost = 4;

  int sphere;
  int first, end;  // its range of candidates, each of which is a facet, or -1 minus a block's id
  int count;
  WallContact contacts[kMost];
};

struct Penetration {
  Vec3 normal;
  double overlap, friction;
  int body;
  int order;  // It breaks ties, and is the facet if there is one.
  bool is_rough;
};

// The places where a sphere reaches into walls, the deepest first.
class Penetrations {
 public:
  SCREE_INLINE int size() const { return size_; }
  SCREE_INLINE const Penetration& operator[](int n) const { return all_[n]; }

  SCREE_INLINE void add(const Penetration& hit) {
    if (hit.overlap <= 0) return;
    int n = size_;
    size_ = min(size_ + 1, kMost);
    for (; n > 0 && comes_before(hit, all_[n - 1]); --n) {
      if (n < kMost) all_[n] = all_[n - 1];
    }
    if (n < kMost) all_[n] = hit;
  }

  // A penetration that lies in or behind the plane of a deeper one is the same contact, seen from
  // the next facet.
  SCREE_INLINE bool is_hidden(int n, double radius) const {
    for (int deeper = 0; deeper < n; ++deeper) {
      const double along = (radius - all_[n].overlap) * dot(all_[n].normal, all_[deeper].normal);
      if (along > radius * (1 - 1e-9) - all_[deeper].overlap) return true;
    }
    return false;
  }

 private:
  static constexpr int kMost = 8;

  SCREE_INLINE static bool comes_before(const Penetration& a, const Penetration& b) {
    return a.overlap > b.overlap || (a.overlap == b.overlap && a.order < b.order);
  }

  Penetration all_[kMost];
  int size_ = 0;
};

// Returns the distance from a convex hull. It is exact within `reach`, also at edges and vertices.
SCREE_INLINE Clearance exact_clearance(const Hull& hull, Vec3 point, double reach) {
  const Clearance bound = hull.convex_clearance(point);
  if (bound.distance <= 0 || bound.distance >= reach || hull.is_sphere() ||
      hull.convex_clearance(point - bound.distance * bound.normal).distance < 1e-9 * reach)
    return bound;
  Vec3 best = point - hull.vertices[0];
  for (int e = 0; e < hull.edge_count; ++e) {
    const Vec3 way = point - edge_of(hull, hull.edges[e]).nearest(point);
    if (norm_squared(way) < norm_squared(best)) best = way;
  }
  return {norm(best), unit(best)};
}

struct WallsView {
  TerrainView terrain;
  Box closed;
  bool walls_stick, floor_sticks;
  const WallBody* bodies;
  int body_count;
  WallManifold* manifolds;
  int* candidates;
  int count;

  // Advances the manifold by a step, and calls visit(force, contact) for each of its contacts.
  template <class Visit>
  SCREE_INLINE void evaluate(const Parameters& params, const Sphere& sphere, double dt,
                             WallManifold& manifold, const Visit& visit) const {
    Penetrations penetrations;
    add_faces(sphere, penetrations);
    for (int n = manifold.first; n < manifold.end; ++n)
      candidates[n] >= 0 ? add_facet(sphere, candidates[n], penetrations)
                         : add_body(sphere, -1 - candidates[n], penetrations);
    if (penetrations.size() == 0) {
      manifold.count = 0;
      return;
    }
    const WallManifold before = manifold;
    const SpringDashpot spring = params.spring(sphere);
    manifold.count = 0;
    for (int n = 0; n < penetrations.size() && manifold.count < WallManifold::kMost; ++n) {
      if (penetrations.is_hidden(n, sphere.radius)) continue;
      const Penetration& hit = penetrations[n];
      WallContact& wall = manifold.contacts[manifold.count++] = {
          hit.normal, history_of(before, hit), hit.body, hit.order};
      const double arm = sphere.radius - hit.overlap;
      ContactKinematics contact{hit.normal, hit.overlap,
                                sphere.velocity + arm * cross(hit.normal, sphere.spin),
                                sphere.radius * sphere.spin};
      if (hit.body != kGround) {
        const WallBody& body = bodies[hit.body];
        contact.velocity -= body.velocity + cross(body.spin, sphere.position - arm * hit.normal -
                                                                 body.pose.position);
        contact.rolling_velocity -= sphere.radius * body.spin;
      }
      const FrictionCoefficients coefficients{
          hit.friction, hit.is_rough       ? 1
                        : hit.friction > 0 ? params.species_of(sphere).coefficients.rolling
                                           : 0};
      const SpringDashpotForces forces =
          spring_dashpot_forces(contact, spring, coefficients, dt, wall.history);
      visit(ContactForce{hit.normal, forces.push * hit.normal + forces.friction,
                         sphere.radius * forces.rolling_resistance,
                         cross(forces.friction, hit.normal), hit.overlap, arm, 0},
            wall);
    }
  }

 private:
  SCREE_INLINE static SpringHistory history_of(const WallManifold& manifold,
                                               const Penetration& hit) {
    SpringHistory found;
    double nearest = 0.9;  // the least cosine between the normals of one contact
    for (int n = 0; n < manifold.count; ++n) {
      const double along = dot(manifold.contacts[n].normal, hit.normal);
      if (manifold.contacts[n].body != hit.body || along <= nearest) continue;
      nearest = along;
      found = manifold.contacts[n].history;
    }
    return found;
  }

  SCREE_INLINE void add_faces(const Sphere& sphere, Penetrations& penetrations) const {
    SCREE_UNROLL
    for (int face = 0; face < 5; ++face) {
      const int axis = face / 2;
      const bool sticks = axis == 2 ? floor_sticks : walls_stick;
      Vec3 normal;
      normal[axis] = face % 2 == 0 ? 1 : -1;
      const double away = face % 2 == 0 ? sphere.position[axis] - closed.low[axis]
                                        : closed.high[axis] - sphere.position[axis];
      penetrations.add(
          {normal, sphere.radius - away, sticks ? 1.0 : 0.0, kGround, -1 - face, sticks});
    }
  }

  // A facet has no inside, so it repels a sphere on either side.
  SCREE_INLINE void add_facet(const Sphere& sphere, int facet, Penetrations& penetrations) const {
    const Triangle triangle = terrain.triangle(facet);
    if (fabs(triangle.height(sphere.position)) >= sphere.radius) return;
    const Vec3 foot = closest_point_on(triangle, sphere.position), way = sphere.position - foot;
    if (norm_squared(way) >= square(sphere.radius)) return;
    penetrations.add({unit(way), sphere.radius - norm(way),
                      terrain.ground_at(terrain.piece(facet), foot).friction, kGround, facet,
                      false});
  }

  SCREE_INLINE void add_body(const Sphere& sphere, int number, Penetrations& penetrations) const {
    const WallBody& body = bodies[number];
    if (body.reach < 0) return;
    PosedHull{*body.hull, body.pose}.each_part([&](const PosedHull& part) {
      const Clearance clear =
          exact_clearance(part.hull, part.pose.to_body(sphere.position), sphere.radius);
      penetrations.add({body.pose.rotation * clear.normal, sphere.radius - clear.distance,
                        body.friction, number, -6 - number, false});
    });
  }
};

}  // namespace scree::grains
