// Frictional contact between the points of a solid and the terrain, within G2P2G.
//
// Conditions on nodes place a boundary only to within a cell, and hold a rolling body ahead of
// where it touches. So each point that touches takes a force of its own, at its foot on the true
// surface. That is a penalty contact: a spring and a dashpot within Coulomb's cone, whose force is
// updated incrementally as in Cundall and Strack (1979). P2G spreads it with the point's momentum.
#pragma once

#include "scree/solver/mpm/transfer/g2p2g.hpp"
#include "scree/solver/mpm/transfer/stencil.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {

// The velocity of a point's foot, which is `arm` away. The point is taken for a cube that lies flat
// on the ground: it can shear and flatten over its foot, but not roll on it.
SCREE_INLINE Vec3 foot_velocity(Vec3 velocity, const Mat3& gradient, Vec3 arm) {
  const Vec3 along = gradient * arm;
  return velocity + along + transpose(gradient) * arm -
         dot(arm, along) / max(norm_squared(arm), 1e-300) * arm;
}

// The moment of a force at the foot. It is conjugate to that velocity, and symmetric like a stress.
SCREE_INLINE Mat3 foot_moment(Vec3 force, Vec3 arm) {
  const Vec3 normal_part = dot(force, arm) / max(norm_squared(arm), 1e-300) * arm;
  return outer(force - normal_part, arm) + outer(arm, force);
}

// Whether any point of a bin presses on the terrain. `row` is the material's contact_row.
template <int Lanes>
SCREE_INLINE bool any_contact(Bin<Lanes> bin, int row) {
  if (row == kNoRow) return false;
  int count = 0;
  for (int lane = 0; lane < Lanes; ++lane) count += norm_squared(bin[lane].vector(row)) > 0 ? 1 : 0;
  return count > 0;
}

// Adds the contacts' impulses over a time to what P2G spreads.
template <int Lanes>
SCREE_INLINE void add_contact_impulses(Bin<Lanes> bin, int row, double dt, double cell,
                                       AffineField<Lanes>& momenta) {
  if (!any_contact(bin, row)) return;
  AffineField<Lanes> added;
  SCREE_INDEPENDENT
  for (int lane = 0; lane < Lanes; ++lane) {
    Vec3 impulse = dt * bin[lane].vector(row);
    added.set(lane, impulse, 0,
              4 / cell * foot_moment(impulse, bin[lane].vector(row + kContactArm)));
  }
  for (int term = 0; term < 4; ++term) {
    for (int lane = 0; lane < Lanes; ++lane)
      momenta.store(term, lane, momenta.load(term, lane) + added.load(term, lane));
  }
}

// The node nearest to each point of a bin, after they have moved.
template <int Lanes>
struct NearestNodes {
  alignas(64) double offsets[3][Lanes];  // cells from it
  int tile[Lanes], node[Lanes];          // in the patch, and in that tile

  SCREE_INLINE NearestNodes(Bin<Lanes> bin, Tile first, GridGeometry spacing) {
    const Vec3 corner = first.corner();
    const double per_cell = 1 / spacing.cell;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      int in_patch = 0, in_tile = 0;
      SCREE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const double place = per_cell * bin[lane][kPosition + axis] - corner[axis];
        const int index = static_cast<int>(max(0.0, min(kPatchEdge - 1.0, place + 0.5)));
        offsets[axis][lane] = place - index;
        in_patch = 2 * in_patch + index / kTileEdge;
        in_tile = kTileEdge * in_tile + index % kTileEdge;
      }
      tile[lane] = in_patch;
      node[lane] = in_tile;
    }
  }
  SCREE_INLINE Vec3 offset(int lane) const {
    return {offsets[0][lane], offsets[1][lane], offsets[2][lane]};
  }
};

// The terrain next to a point.
struct Footing {
  Vec3 normal;
  double distance;  // m

  // Moves a place out to `skin` from the terrain. A point that an old checkpoint has underground
  // rises by a skin in each step.
  SCREE_INLINE Vec3 lifted(Vec3 place, double skin, double travel) {
    const double rise = clamp(skin - distance, 0.0, travel + skin);
    distance += rise;
    return place + rise * normal;
  }
};

// A point is in the air if it is in front of its nearest facet, since it has crossed no other.
SCREE_FUNCTION Footing footing_at(const GroundView& ground, Vec3 place) {
  SignedDistance found = ground.world.terrain.signed_distance(place);
  if (found.distance <= 0)
    found = SolidGround(ground.world, ground.spacing.cell).signed_distance(place);
  const Vec3 normal =
      ground.spacing.planar ? unit(Vec3{found.normal.x, 0, found.normal.z}) : found.normal;
  return {normal, found.distance};
}

// In an inner corner, the normals of both surfaces are blended. A contact with only the nearer
// would lose its force each time that they change places, and let the point creep into the tip.
SCREE_OUTLINED Vec3 blended_normal(const GroundView& ground, Vec3 place, const Footing& nearest,
                                   double radius) {
  const Footing other = footing_at(ground, place + radius * nearest.normal);
  const double cosine = dot(other.normal, nearest.normal);
  const double farther = other.distance - radius * cosine - nearest.distance;
  const double weight = clamp(1 - farther / radius, 0.0, 1.0);
  // Between walls that face each other, no way leads out.
  return cosine > -0.95 ? unit(nearest.normal + weight * other.normal) : nearest.normal;
}

// Keeps a point that has moved by `step` out of the terrain, where no plane can stand for that. The
// sign of a distance cannot tell that it has passed through something thin, so its path is
// followed.
SCREE_OUTLINED Footing keep_off_facets(const GroundView& ground, Point point, Vec3 step,
                                       double skin) {
  const Vec3 end = point.vector(kPosition);
  const double travel = norm(step);
  Footing footing = footing_at(ground, end);
  if (travel == 0 || footing.distance > max(travel, skin)) return footing;
  const SolidGround solid(ground.world, ground.spacing.cell);
  Vec3 place = end;
  if (footing.distance <= travel) place = solid.slide({end - step, end}, step);
  if (place != end) footing = footing_at(ground, place);
  if (footing.distance < skin)
    place = solid.slide({place, footing.lifted(place, skin, travel)}, step);
  point.set(kPosition, place);
  return footing;
}

struct GroundContact {
  // With the point's mass m and the stable step t, the spring's stiffness is kSpring m / t^2, and
  // the dashpot's coefficient is kDashpot m / t. No node is lighter than its points, so this is
  // stable. The spring yields about as much as half a cell of the stiffest material does.
  static constexpr double kSpring = 0.5, kDashpot = 0.4;
  // On so stiff a spring, an elastic body that slides with a friction over 0.6 starts to hop
  // (friction-induced vibration). The dashpot damps that if the spring is softer. So while friction
  // takes more power than the spring can give, the spring has this share of its stiffness, or as
  // much as would bear its load within this many radii.
  static constexpr double kSlidingSpring = 0.02, kSlidingDepth = 0.125;
  static constexpr double kLongestArm = 0.4;  // cells; a longer one would be unstable
  // In radii. No point gets closer to the terrain than the first. Where a node's plane stands for
  // the terrain, the skin also covers its unevenness, up to the second.
  static constexpr double kSkin = 0.25, kThickestSkin = 0.6;

  const GroundView* ground;  // on the device
  int row;                   // the material's contact_row
  double density;            // kg/m3
  double stable_dt;          // s

  // The spring's part of a point's contact force. The dashpot takes the point's own velocity, and
  // not the grid's, because that is still known after the step.
  SCREE_INLINE static Vec3 spring_force(Point point, int row, double stable_dt) {
    Vec3 force = point.vector(row);
    const double dashpot = (norm_squared(force) > 0 ? kDashpot / stable_dt : 0) * point[kMass];
    return force + dashpot * foot_velocity(point.vector(kVelocity), point.matrix(kAffine),
                                           point.vector(row + kContactArm));
  }

  // This comes before G2P changes the points' velocities. It leaves the springs' forces.
  template <int Lanes>
  SCREE_INLINE void unload_dashpots(Bin<Lanes> bin) const {
    if (!any_contact(bin, row)) return;
    const int first = row;
    const double dt = stable_dt;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane)
      bin[lane].set(first, spring_force(bin[lane], first, dt));
  }

  // This follows G2P, which took the motion `grid` from the nodes. It keeps the points out of the
  // terrain, and finds their forces for the next step.
  template <int Lanes>
  SCREE_INLINE void update(Bin<Lanes> bin, const Stencils<Lanes>& stencils,
                           const AffineField<Lanes>& grid, const TransferPlan& plan) const {
    if (row == kNoRow || !ground->reaches(*stencils.tiles)) return;
    Footings<Lanes> footings;
    if (find_footings(bin, stencils, grid, plan, footings) || any_contact(bin, row))
      find_forces(bin, footings, grid, plan.dt);
  }

 private:
  // A point that cannot touch has no normal.
  template <int Lanes>
  struct Footings {
    alignas(64) double normal[3][Lanes] = {};
    double friction[Lanes] = {};
    double radius[Lanes], reach[Lanes];
  };

  // Returns whether any point can touch. A contact starts within the point's radius, and lasts to
  // twice that while it presses.
  template <int Lanes>
  SCREE_INLINE bool find_footings(Bin<Lanes> bin, const Stencils<Lanes>& stencils,
                                  const AffineField<Lanes>& grid, const TransferPlan& plan,
                                  Footings<Lanes>& out) const {
    const GridGeometry spacing = ground->spacing;
    const double cell = spacing.cell;
    NearestNodes<Lanes> nearest(bin, stencils.tile, spacing);
    const double per_density = 1 / density;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      out.radius[lane] = point_radius(per_density * bin[lane][kMass], spacing);
      const double radii = norm_squared(bin[lane].vector(row)) > 0 ? 2 : 1.001;
      out.reach[lane] = min(radii * out.radius[lane], kContactReach * cell);
    }

    bool any = false;
    for (int lane = 0; lane < stencils.count; ++lane) {
      const int tile = stencils.tiles->of[nearest.tile[lane]];
      if (ground->on_terrain[tile] == 0) continue;
      const NodeGround& plane = ground->nodes[tile * kTileNodes + nearest.node[lane]];
      const Vec3 offset = nearest.offset(lane);
      const double height = cell * (plane.height + dot(plane.normal, offset));
      const double doubt = 1.01 * cell * plane.unevenness, radius = out.radius[lane],
                   reach = out.reach[lane];
      const Point point = bin[lane];
      Vec3 normal;
      if (doubt > kThickestSkin * radius) {
        const double least = max(height - doubt, cell * (plane.height - norm(offset)));
        normal =
            meet_facets(point, least, plan.travel * grid.value(lane), kSkin * radius, reach, plan);
      } else if (height <= reach) {
        const double skin = max(kSkin * radius, doubt);
        Footing footing{plane.normal, height};
        if (height < skin && plan.travel > 0)
          put(point,
              footing.lifted(point.vector(kPosition), skin, plan.travel * norm(grid.value(lane))),
              plan);
        normal = take_footing(point, footing, skin, reach);
      }
      // The nodes hold a layer that is bonded to its bed.
      if (normal == Vec3{} || plane.friction == kInfinity) continue;
      any = true;
      for (int axis = 0; axis < 3; ++axis) out.normal[axis][lane] = normal[axis];
      out.friction[lane] = plane.friction;
    }
    return any;
  }

  // Sets the point's arm, and returns the normal if it can touch. The arm vanishes at the skin, or
  // a point that cannot sink could go on flattening. Out of reach, it is the way to the terrain.
  SCREE_INLINE Vec3 take_footing(Point point, const Footing& footing, double skin,
                                 double reach) const {
    const double length = clamp(min(footing.distance, 4 * (footing.distance - skin)), 0.0,
                                kLongestArm * ground->spacing.cell);
    const bool touches = footing.distance <= reach;
    point.set(row + kContactArm,
              -(touches ? length : min(footing.distance, ground->spacing.cell)) * footing.normal);
    return touches ? footing.normal : Vec3{};
  }

  // The same, where no plane can stand for the terrain, which is at least `least` away. To ask the
  // terrain is slow. So a point that was clear of its skin keeps its arm until it enters another
  // box of a fine lattice, in which it cannot get through that skin. The nodes' cells end with
  // boxes.
  SCREE_INLINE Vec3 meet_facets(Point point, double least, Vec3 step, double skin, double reach,
                                const TransferPlan& plan) const {
    if (least > reach && square(least) > norm_squared(step)) {
      point.set(row + kContactArm, Vec3{});
      return {};
    }
    const double cell = ground->spacing.cell, per_box = (2 * ceil(cell / skin) + 1) / cell;
    const Vec3 place = point.vector(kPosition), arm = point.vector(row + kContactArm);
    bool is_known = plan.travel > 0 && norm(arm) > 1e-6 * cell;
    for (int axis = 0; axis < 3; ++axis) {
      is_known = is_known && floor(per_box * place[axis] + 0.5) ==
                                 floor(per_box * (place[axis] - step[axis]) + 0.5);
    }
    if (is_known) return norm(arm) <= reach ? -unit(arm) : Vec3{};
    Footing footing = keep_off_facets(*ground, point, step, skin);
    put(point, point.vector(kPosition), plan);
    if (footing.distance <= reach)
      footing.normal = blended_normal(*ground, point.vector(kPosition), footing, skin / kSkin);
    return take_footing(point, footing, skin, reach);
  }

  SCREE_INLINE static void put(Point point, Vec3 place, const TransferPlan& plan) {
    point.set(kPosition, each_min(each_max(place, plan.closed.low), plan.closed.high));
  }

  // The loop has no branches, so that it vectorises.
  template <int Lanes>
  SCREE_INLINE void find_forces(Bin<Lanes> bin, const Footings<Lanes>& footings,
                                const AffineField<Lanes>& grid, double dt) const {
    const int first = row;
    const double per_cell = 1 / ground->spacing.cell, per_dt = 1 / stable_dt;
    SCREE_INDEPENDENT
    for (int lane = 0; lane < Lanes; ++lane) {
      Vec3 normal{footings.normal[0][lane], footings.normal[1][lane], footings.normal[2][lane]};
      Vec3 arm = bin[lane].vector(first + kContactArm), spring = bin[lane].vector(first);
      Vec3 velocity = foot_velocity(grid.value(lane), per_cell * grid.gradient(lane), arm);
      const double mass = bin[lane][kMass], friction = footings.friction[lane];
      const double stiffness = kSpring * mass * square(per_dt);
      Vec3 trial = spring - stiffness * dt * velocity -
                   kDashpot * mass * per_dt *
                       foot_velocity(bin[lane].vector(kVelocity), bin[lane].matrix(kAffine), arm);
      Vec3 shear = across(trial, normal);
      const double needed = norm(shear), leaving = dot(velocity, normal);
      const double slides =
          min(needed - friction * dot(trial, normal),
              square(friction) * norm_squared(across(velocity, normal)) - square(leaving));
      const double softer = min(max(dot(spring, normal) / (kSlidingDepth * footings.radius[lane]),
                                    kSlidingSpring * stiffness),
                                stiffness);
      const double pressing =
          max(dot(trial, normal) + (slides > 0 ? stiffness - softer : 0) * dt * leaving, 0.0);
      bin[lane].set(first, pressing * normal +
                               min(friction * pressing, needed) / max(needed, 1e-300) * shear);
    }
  }
};

}  // namespace scree::mpm
