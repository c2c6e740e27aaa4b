// The correction step of the projection: it applies the pressure to the water, the solids and the
// blocks.
#include <algorithm>

#include "scree/solver/mpm/water/bed_friction.hpp"
#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::water {
namespace {

// The points at the surface fill a node beyond the first dry one no more than this. Any more is
// spray, which must fall.
constexpr double kFringeFill = 0.025;

// The push on a node (see Mixture). Spray that the water does not bear falls freely.
SCREE_INLINE Vec3 push_on(const NodeState& fields, int node, const PressureCorrection& correction) {
  const bool in_air = correction.borders_water == 0 && fields.geometry(node).open_fraction > 0.2;
  const double borne = in_air ? clamp(2 - fields.level_sets(node).fill / kFringeFill, 0.0, 1.0) : 1;
  Vec3 push = fields.dt * fields.water.density * fields.boundary.world.gravity;
  for (int axis = 0; axis < 3; ++axis)
    push[axis] += borne * correction.known[axis] * (correction.value[axis] - push[axis]);
  return push;
}

// Water does not pass into blocks, but may leave them.
SCREE_FUNCTION Vec3 held_by_block(const NodeState& fields, int node, Vec3 velocity) {
  constexpr double kInside = -1e-6;  // cells
  const NodeGeometry& site = fields.geometry(node);
  if (site.body == 0 || site.distance > kInside) return velocity;
  const ImmersedBody& body = fields.bodies.at(site);
  const Clearance clear = body.hull->clearance(body.pose.to_body(fields.place(node)));
  if (clear.distance > kInside * fields.cell()) return velocity;
  Vec3 normal = body.pose.rotation * clear.normal;
  if (fields.neighbours.planar) normal = unit(Vec3{normal.x, 0, normal.z});
  const Vec3 surface = body.motion(fields.dt).at(fields.arm(body, node));
  return velocity + coulomb_change(velocity - surface, normal, 0);
}

// The velocity that a node loses to the viscous stress on a block. The grid makes a block seem
// larger than it is, so with no slip at the true surface its drag would be far too high. The water
// slips there by Navier's condition instead, over a length that vanishes with the cell.
SCREE_FUNCTION Vec3 skin_friction(const NodeState& fields, int node, Vec3 velocity) {
  // In cells. The first was chosen so that a sphere settles rightly at a Reynolds number of 33.
  constexpr double kSlipLength = 0.75, kDeepest = -1;
  const NodeGeometry& site = fields.geometry(node);
  if (site.body == 0) return {};
  const ImmersedBody& body = fields.bodies.at(site);
  const Clearance clear = body.hull->clearance(body.pose.to_body(fields.place(node)));
  const double height = max(clear.distance / fields.cell(), double{kDeepest});
  Vec3 normal = body.pose.rotation * clear.normal;
  if (fields.neighbours.planar) normal = unit(Vec3{normal.x, 0, normal.z});
  const double rate =
      spline(height) / (mpm::share_above(height) * (kSlipLength + max(height, 0.0))) *
      fields.water.viscosity * fields.dt / (fields.water.density * square(fields.cell()));
  // The block takes the stress explicitly, so one that is lighter than its nodes must take less.
  const double outweighed = 3 * body.lightness * fields.water.density * fields.cell();
  const Vec3 surface = body.motion(fields.dt).at(fields.arm(body, node));
  return rate / (1 + rate * max(outweighed, 1.0)) * across(velocity - surface, normal);
}

// Where a slope cuts a node's edges, the pressure and the ground disagree on the direction along
// it. Together they would speed its water up in every step. So would the pressure of a drop that
// is pinched in a gap. Only gravity may make such a node faster than what drives it.
SCREE_INLINE bool is_speed_limited(const NodeState& fields, int node) {
  constexpr double kClear = 0.95, kSpray = 0.1;
  const NodeGeometry& site = fields.geometry(node);
  return site.water < kSpray || (site.body > 0 && !fields.level_sets(node).has_pressure()) ||
         (fields.has_terrain() && mpm::share_above(fields.cuts(node).distance) < kClear);
}

// The speed of the fastest thing that can drive a node: a block, or a neighbour with more water.
SCREE_FUNCTION double driving_speed_at(const NodeState& fields, int node) {
  // Round-off must not decide between equals.
  constexpr double kMore = 1.01;
  const NodeGeometry& site = fields.geometry(node);
  double driving_speed = 0;
  if (site.body > 0) {
    const ImmersedBody& body = fields.bodies.at(site);
    driving_speed = norm(body.motion(fields.dt).at(fields.arm(body, node)));
  }
  fields.each_connected(node, [&](int other, int /*direction*/) {
    if (fields.geometry(other).water > kMore * site.water)
      driving_speed = max(driving_speed, norm(fields.fluxes(other).velocity));
  });
  return driving_speed;
}

SCREE_INLINE Vec3 limited_velocity(const NodeState& fields, int node, double driving_speed,
                                   Vec3 before, Vec3 velocity) {
  if (!is_speed_limited(fields, node)) return velocity;
  const double most =
      max(driving_speed, norm(before) + fields.dt * norm(fields.boundary.world.gravity));
  return norm(velocity) > most ? most * unit(velocity) : velocity;
}

// The share by which a node is overfull, or a measure of how deep it lies in a solid.
SCREE_FUNCTION double concentration_at(const NodeState& fields, int node) {
  // The measure is rough where the terrain or a block cuts through the points.
  constexpr double kSlack = 0.005, kSlackIfCut = 0.5, kMost = 1;
  // Points on a solid's surface do not reach nodes much deeper than this.
  constexpr double kSkin = 1, kFirmness = 3;
  const NodeGeometry& site = fields.geometry(node);
  if (site.distance < -kSkin) return kFirmness * (-kSkin - site.distance);
  if (fields.level_sets(node).kind() != NodeKind::kWet) return 0;

  double emptiest = 1;
  fields.neighbours.each(node, [&](int other, int direction) {
    if (fields.opening(node, other, direction).open > 0)
      emptiest = min(emptiest, fields.level_sets(other).fullness);
  });
  const double excess =
      fields.level_sets(node).fill - 1 - fields.pressure(node) / fields.bulk_modulus;
  const double beyond = clamp(
      fabs(excess) - kSlack - kSlackIfCut * (1 - site.open_fraction_without_walls), 0.0, kMost);
  // A node next to the free surface should be short of water, so it draws no points in.
  return excess > 0 ? beyond : -clamp((emptiest - 0.5) / 0.3, 0.0, 1.0) * beyond;
}

// Gives the node's solid an impulse, and returns the impulse that the boundary takes. A pressure
// that may not speed the water up may not throw the solid either.
SCREE_FUNCTION Vec3 move_solid(const NodeState& fields, int node, Vec3 impulse,
                               double driving_speed) {
  const double mass = fields.solids(node).scalar();
  if (mass <= 0) return {};
  const Vec3 before = fields.solids(node).vector();
  const Vec3 free = limited_velocity(fields, node, driving_speed, before, before + impulse / mass) -
                    fields.reactions(node);
  const Vec3 held = fields.boundary.constrain(node / kTileNodes, node % kTileNodes, free);
  fields.solids(node) = mpm::vec4(held, fields.level_sets(node).saturation());
  return mass * (free - held);
}

// Notes the rate of shear at a node that is near a wall without slip, but clear of it.
SCREE_INLINE void measure_shear(const NodeState& fields, int node, PressureCorrection& correction) {
  if (!is_near_rough_boundary(fields, node) || fields.geometry(node).water <= 0) return;
  const NodePlane wall = nearest_wall(fields, node);
  if (wall.height < kShearMeasuredFrom || wall.height == kInfinity) return;
  const Vec4& before_forces = fields.water_nodes.before_forces(node);
  correction.shear =
      before_forces.vector() / (fields.water_nodes.with_forces(node).scalar() * wall.height);
  correction.shear_weight = fields.geometry(node).water;
}

// A node that is too near the wall to measure the shear takes the mean of its neighbours'.
SCREE_INLINE void extrapolate_shear(const NodeState& fields, int node,
                                    const Array<PressureCorrection>& from,
                                    PressureCorrection& correction) {
  if (correction.shear_weight > 0 || !is_near_rough_boundary(fields, node)) return;
  fields.each_connected(node, [&](int other, int /*direction*/) {
    correction.shear += from(other).shear_weight * from(other).shear;
    correction.shear_weight += from(other).shear_weight;
  });
  if (correction.shear_weight > 0) correction.shear = correction.shear / correction.shear_weight;
}

// Each node takes the mean of its edges' changes of flux.
void find_corrections(const Space& space, const NodeList& owned, const NodeState& fields,
                      const Array<PressureCorrection>& corrections) {
  for_each_node(
      space, "scree::water::find_corrections", owned, KOKKOS_LAMBDA(int node) {
        const double mobility = fields.fluxes(node).mobility;
        const bool has_pressure = fields.level_sets(node).has_pressure();
        PressureCorrection correction{.concentration =
                                          mobility > 0 ? concentration_at(fields, node) : 0};
        if (mobility > 0 && is_speed_limited(fields, node))
          correction.driving_speed = driving_speed_at(fields, node);
        fields.neighbours.each(node, [&](int other, int direction) {
          if (mobility <= 0 || !(has_pressure || fields.level_sets(other).has_pressure())) return;
          const NodeEdge edge = fields.edge(node, other, direction);
          correction.value[axis_of(direction)] +=
              sign_of(direction) * edge.open * edge.mobility * edge.push;
          correction.known[axis_of(direction)] += edge.open;
        });
        for (int axis = 0; axis < 3; ++axis) {
          if (correction.known[axis] <= 0) continue;
          correction.value[axis] /= correction.known[axis] * mobility;
          correction.known[axis] = correction.borders_water = 1;
        }
        if (fields.neighbours.planar) correction.known[1] = 1;
        correction.value[PressureCorrection::kChange] = fields.pressures(node).change;
        correction.known[PressureCorrection::kChange] = has_pressure ? 1 : 0;
        measure_shear(fields, node, correction);
        corrections(node) = correction;
      });
}

// Points also reach nodes in the air and in the boundary. Those take their neighbours' corrections.
// A push from within fine sand is weakened, because it would otherwise throw the free water beside
// it.
void extrapolate_corrections(const Space& space, const NodeList& owned, const NodeState& fields,
                             const Array<PressureCorrection>& from,
                             const Array<PressureCorrection>& to) {
  for_each_node(
      space, "scree::water::extrapolate_corrections", owned, KOKKOS_LAMBDA(int node) {
        const double mobility = fields.fluxes(node).mobility;
        PressureCorrection correction = from(node);
        for (int part = 0; mobility > 0 && part < PressureCorrection::kParts; ++part) {
          if (correction.known[part] > 0) continue;
          double sum = 0, count = 0;
          fields.each_connected(node, [&](int other, int /*direction*/) {
            if (from(other).known[part] == 0) return;
            const double weakened = part == PressureCorrection::kChange
                                        ? 1
                                        : min(fields.fluxes(other).mobility / mobility, 1.0);
            sum += weakened * from(other).value[part];
            ++count;
          });
          if (count == 0) continue;
          correction.value[part] = sum / count;
          correction.known[part] = 1;
        }
        if (mobility > 0) extrapolate_shear(fields, node, from, correction);
        to(node) = correction;
      });
}

// Leaves the nodes as G2P expects them. `kept` is the share of its own pressure that a point keeps.
void apply_corrections(const Space& space, const NodeList& held, const NodeState& fields,
                       const Array<PressureCorrection>& corrections, double kept) {
  for_each_node(
      space, "scree::water::apply_corrections", held, KOKKOS_LAMBDA(int node) {
        Vec4 &with_forces = fields.water_nodes.with_forces(node),
             &before_forces = fields.water_nodes.before_forces(node);
        const double mass = with_forces.scalar();
        fields.block_forces(node) = {};
        if (mass <= 0) {
          fields.boundary_forces(node) = move_solid(fields, node, {}, kInfinity) / fields.dt;
          return;
        }
        const PressureCorrection& correction = corrections(node);
        const Vec3 before = with_forces.vector() / mass;
        const Mixture mixture = fields.mixture(node, before);
        const Mixture::Impulses impulses = mixture.impulses(fields.solids(node).vector(), before,
                                                            push_on(fields, node, correction));
        const double wet_volume =
            mixture.solid > 0 ? fields.level_sets(node).saturation() * fields.cell_volume() *
                                    fields.skeleton(node).vector().x / mixture.solid
                              : 0;
        const Vec3 free =
            held_by_block(fields, node, before + mixture.water_inverse_mass * impulses.water);
        const double brought = before_forces.scalar() / mass;
        const bool is_pressed = correction.known[PressureCorrection::kChange] > 0 && brought > 0;
        const Vec3 along = limited_velocity(fields, node, correction.driving_speed, before,
                                            held_by_boundary(fields, node, is_pressed, free));
        const Vec3 to_block = skin_friction(fields, node, along);
        fields.block_forces(node) = mass / fields.dt * to_block;
        const Vec3 velocity =
            with_friction(fields, node, correction.shear, brought, along - to_block);
        const Vec3 by_solid = move_solid(fields, node, wet_volume * impulses.sand,
                                         max(correction.driving_speed, norm(before)));
        fields.boundary_forces(node) =
            (by_solid + mass * (free - velocity)) / fields.dt - fields.block_forces(node);

        with_forces = mpm::vec4(
            velocity, correction.known[PressureCorrection::kChange] *
                          ((1 - kept) * brought + correction.value[PressureCorrection::kChange]));
        before_forces = mpm::vec4(before_forces.vector() / mass, correction.concentration);
      });
}

}  // namespace

void FluidSolver::correct_velocities() {
  // Points in a corner reach nodes that are this many edges from any that the pressure acts on.
  constexpr int kExtrapolations = 3;
  find_corrections(space_, graph_.owned(), fields_, corrections_);
  graph_.share(space_, corrections_);
  for (int n = 0; n < kExtrapolations; ++n) {
    extrapolate_corrections(space_, graph_.owned(), fields_, corrections_, extrapolated_);
    std::swap(corrections_, extrapolated_);
    graph_.share(space_, corrections_);
  }
  apply_corrections(space_, graph_.held(), fields_, corrections_, kept_pressure(fields_.dt));
}

// Sums the pressure's force and torque on each block.
void FluidSolver::load_bodies() {
  if (!fields_.bodies.halo) return;
  const NodeState& fields = fields_;
  const double face = fields.cell_volume() / fields.cell();
  const auto add_load = KOKKOS_LAMBDA(int block, int node, dem::Wrench& load) {
    if (fields.geometry(node).block_id() != fields.bodies(block).id || fields.pressure(node) == 0)
      return;
    const dem::Wrench surface = fields.block_surface(node);
    load.force += face * fields.pressure(node) * surface.force;
    load.torque += face * fields.pressure(node) * surface.torque;
  };
  const Array<dem::Wrench> loads = body_sums_.sum(space_, "scree::water::find_loads", add_load);
  fields.bodies.halo->sum(space_, loads.data());
  const ImmersedBodies bodies = fields.bodies;
  parallel_for(
      space_, "scree::water::set_loads", bodies.size(),
      KOKKOS_LAMBDA(int b) { bodies(b).load = loads(b); });
}

void FluidSolver::add_viscous_loads() {
  if (!fields_.bodies.halo) return;
  const NodeState& fields = fields_;
  const auto add_load = KOKKOS_LAMBDA(int block, int node, dem::Wrench& load) {
    if (fields.geometry(node).block_id() == fields.bodies(block).id)
      load.add(fields.block_forces(node), fields.arm(fields.bodies(block), node));
  };
  const Array<dem::Wrench> loads =
      body_sums_.sum(space_, "scree::water::find_viscous_loads", add_load);
  fields.bodies.halo->sum(space_, loads.data());
  const ImmersedBodies bodies = fields.bodies;
  parallel_for(
      space_, "scree::water::add_viscous_loads", bodies.size(),
      KOKKOS_LAMBDA(int b) { bodies(b).load += loads(b); });
}

// The pressure on a node's closed faces is added to what its velocity has lost.
Array<Vec3> FluidSolver::boundary_forces() {
  const NodeState& fields = fields_;
  const double face = fields.cell_volume() / fields.cell();
  for_each_node(
      space_, "scree::water::boundary_forces", graph_.owned(), KOKKOS_LAMBDA(int node) {
        if (fields.pressure(node) == 0) return;
        Vec3 closed;
        fields.neighbours.each(node, [&](int other, int direction) {
          closed[axis_of(direction)] -= sign_of(direction) * fields.open(node, other, direction);
        });
        fields.boundary_forces(node) += face * fields.pressure(node) * closed;
      });
  return fields.boundary_forces;
}

}  // namespace scree::water
