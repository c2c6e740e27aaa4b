// What the terrain, the domain's faces and the blocks do to a sphere.
#pragma once

#include "scree/physics/hull.hpp"
#include "scree/solver/dem/spheres/pair_law.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::grains {

// A block, as the grains see it.
struct Tool {
  const Hull* hull;
  Pose pose;
  Vec3 velocity, spin;
  double friction;
  double reach;  // m; negative if it is gone
  bool is_fixed;

  // No more than the true distance from its surface.
  SCREE_INLINE bool is_within(double distance, Vec3 point) const {
    return reach > 0 && norm_squared(point - pose.position) < square(reach + distance) &&
           hull->clearance(pose.to_body(point)).distance < distance;
  }
};

// In place of a tool.
inline constexpr int kGround = -1;

// A contact with a wall. It is known again by its normal, since it may pass from facet to facet.
struct Foothold {
  Vec3 normal;
  Stretch stretch;
  int tool;
};

// Of a sphere that is near a wall.
struct Footing {
  static constexpr int kMost = 4;

  int sphere;
  int first, end;  // its candidates: each is a facet, or else -1 less a tool
  int held;
  Foothold holds[kMost];
};

// Where a sphere reaches into walls, the deepest first.
class Dents {
 public:
  struct Dent {
    Vec3 normal;
    double overlap, friction;
    int tool;
    int order;  // breaks ties
    bool is_rough;
  };

  SCREE_INLINE int size() const { return size_; }
  SCREE_INLINE const Dent& operator[](int n) const { return all_[n]; }

  SCREE_INLINE void add(const Dent& dent) {
    if (dent.overlap <= 0) return;
    int n = size_;
    size_ = min(size_ + 1, kMost);
    for (; n > 0 && comes_before(dent, all_[n - 1]); --n) {
      if (n < kMost) all_[n] = all_[n - 1];
    }
    if (n < kMost) all_[n] = dent;
  }

  // One that lies in or behind a deeper one's plane is the same contact, seen from the next facet.
  SCREE_INLINE bool is_hidden(int n, double radius) const {
    for (int deeper = 0; deeper < n; ++deeper) {
      const double along = (radius - all_[n].overlap) * dot(all_[n].normal, all_[deeper].normal);
      if (along > radius * (1 - 1e-9) - all_[deeper].overlap) return true;
    }
    return false;
  }

 private:
  static constexpr int kMost = 8;

  SCREE_INLINE static bool comes_before(const Dent& a, const Dent& b) {
    return a.overlap > b.overlap || (a.overlap == b.overlap && a.order < b.order);
  }

  Dent all_[kMost];
  int size_ = 0;
};

SCREE_INLINE Vec3 nearest_on(const Triangle& facet, Vec3 point) {
  if (!facet.misses(point, 0)) return point - facet.height(point) * facet.normal;
  Vec3 best = facet.edge(0).nearest(point);
  for (int k = 1; k < 3; ++k) {
    const Vec3 next = facet.edge(k).nearest(point);
    if (norm_squared(point - next) < norm_squared(point - best)) best = next;
  }
  return best;
}

// Exact for a point that is within `reach` of a convex hull.
SCREE_INLINE Clearance exact_clearance(const Hull& hull, Vec3 point, double reach) {
  const Clearance rough = hull.convex_clearance(point);
  if (rough.distance <= 0 || rough.distance >= reach || hull.is_sphere() ||
      hull.convex_clearance(point - rough.distance * rough.normal).distance < 1e-9 * reach)
    return rough;
  Vec3 best = point - hull.vertices[0];
  for (int e = 0; e < hull.edge_count; ++e) {
    const Segment edge{hull.vertices[hull.edges[e].from], hull.vertices[hull.edges[e].to]};
    const Vec3 way = point - edge.nearest(point);
    if (norm_squared(way) < norm_squared(best)) best = way;
  }
  return {norm(best), unit(best)};
}

struct WallsView {
  Surface terrain;
  Box closed;
  bool walls_stick, floor_sticks;
  const Tool* tools;
  int tool_count;
  Footing* footings;
  const int* candidates;
  int count;

  // Advances the footing, and calls visit(effect, hold) for each of its contacts.
  template <class Visit>
  SCREE_INLINE void press(const Rules& rules, const Ball& ball, double step, Footing& footing,
                          const Visit& visit) const {
    Dents dents;
    add_faces(ball, dents);
    for (int n = footing.first; n < footing.end; ++n)
      candidates[n] >= 0 ? add_facet(ball, candidates[n], dents)
                         : add_tool(ball, -1 - candidates[n], dents);
    if (dents.size() == 0) {
      footing.held = 0;
      return;
    }
    const Footing before = footing;
    const Spring spring = rules.spring(ball);
    footing.held = 0;
    for (int n = 0; n < dents.size() && footing.held < Footing::kMost; ++n) {
      if (dents.is_hidden(n, ball.radius)) continue;
      const Dents::Dent& dent = dents[n];
      Foothold& hold =
          footing.holds[footing.held++] = {dent.normal, stretch_in(before, dent), dent.tool};
      const double arm = ball.radius - dent.overlap;
      Rub rub{dent.normal, dent.overlap, ball.velocity + arm * cross(dent.normal, ball.spin),
              ball.radius * ball.spin};
      if (dent.tool != kGround) {
        const Tool& tool = tools[dent.tool];
        rub.velocity -= tool.velocity +
                        cross(tool.spin, ball.position - arm * dent.normal - tool.pose.position);
        rub.turning -= ball.radius * tool.spin;
      }
      const Roughness rough{dent.friction, dent.is_rough       ? 1
                                           : dent.friction > 0 ? rules.kind(ball).rough.rolling
                                                               : 0};
      const SpringForces forces = spring_forces(rub, spring, rough, step, hold.stretch);
      visit(Effect{dent.normal, forces.push * dent.normal + forces.friction,
                   ball.radius * forces.brake, cross(forces.friction, dent.normal), dent.overlap,
                   arm, 0},
            hold);
    }
  }

 private:
  SCREE_INLINE static Stretch stretch_in(const Footing& footing, const Dents::Dent& dent) {
    Stretch found;
    double nearest = 0.9;  // a cosine
    for (int n = 0; n < footing.held; ++n) {
      const double along = dot(footing.holds[n].normal, dent.normal);
      if (footing.holds[n].tool != dent.tool || along <= nearest) continue;
      nearest = along;
      found = footing.holds[n].stretch;
    }
    return found;
  }

  SCREE_INLINE void add_faces(const Ball& ball, Dents& dents) const {
    SCREE_UNROLL
    for (int face = 0; face < 5; ++face) {
      const int axis = face / 2;
      const bool sticks = axis == 2 ? floor_sticks : walls_stick;
      Vec3 normal;
      normal[axis] = face % 2 == 0 ? 1 : -1;
      const double away = face % 2 == 0 ? ball.position[axis] - closed.low[axis]
                                        : closed.high[axis] - ball.position[axis];
      dents.add({normal, ball.radius - away, sticks ? 1.0 : 0.0, kGround, -1 - face, sticks});
    }
  }

  // A facet has no inside, so it holds from either side.
  SCREE_INLINE void add_facet(const Ball& ball, int facet, Dents& dents) const {
    const Triangle triangle = terrain.triangle(facet);
    if (fabs(triangle.height(ball.position)) >= ball.radius) return;
    const Vec3 foot = nearest_on(triangle, ball.position), way = ball.position - foot;
    if (norm_squared(way) >= square(ball.radius)) return;
    dents.add({unit(way), ball.radius - norm(way),
               terrain.ground_at(terrain.piece(facet), foot).friction, kGround, facet, false});
  }

  SCREE_INLINE void add_tool(const Ball& ball, int number, Dents& dents) const {
    const Tool& tool = tools[number];
    if (tool.reach < 0) return;
    const Vec3 point = tool.pose.to_body(ball.position);
    const Hull& whole = *tool.hull;
    for (int p = 0; p < max(whole.part_count, 1); ++p) {
      const Clearance clear =
          whole.part_count == 0
              ? exact_clearance(whole, point, ball.radius)
              : exact_clearance(whole.parts[p], point - whole.parts[p].centre, ball.radius);
      dents.add({tool.pose.rotation * clear.normal, ball.radius - clear.distance, tool.friction,
                 number, -6 - number, false});
    }
  }
};

}  // namespace scree::grains
