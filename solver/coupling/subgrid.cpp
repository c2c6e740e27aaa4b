#include "scree/solver/coupling/subgrid.hpp"

#include "scree/physics/fluids/drag.hpp"
#include "scree/solver/mpm/water/bed_friction.hpp"

namespace scree::coupling {
namespace {

using mpm::kTileEdge;
using mpm::kTileNodes;
using mpm::Vec4;

// A body is spread over its stencil, and the points over theirs. Together that is a Gaussian of
// this width, in cells.
constexpr double kSpread = 0.707;

// Calls visit(node in its tile, weight) for a tile's share of the stencil around a place.
template <class Visit>
SCREE_INLINE void each_weighted(const mpm::GridGeometry& spacing, mpm::Tile tile, Vec3 place,
                                const Visit& visit) {
  const Vec3 within = place / spacing.cell - tile.corner();
  double weights[3][kTileEdge];
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < kTileEdge; ++k) {
      const bool is_flat = spacing.planar && axis == 1;
      weights[axis][k] = !is_flat ? water::spline(within[axis] - k) : k == 0 ? 1 : 0;
    }
  }
  for (int row = 0; row < kTileEdge * kTileEdge; ++row) {
    const double in_plan = weights[0][row / kTileEdge] * weights[1][row % kTileEdge];
    for (int k = 0; in_plan > 0 && k < kTileEdge; ++k) {
      if (weights[2][k] > 0) visit(row * kTileEdge + k, in_plan * weights[2][k]);
    }
  }
}

// A node that the boundary cuts has less water, and fewer bodies around it. Its weight is raised by
// this factor, or a uniform suspension would be lighter at a wall, and would overturn.
SCREE_INLINE double wall_factor(const water::NodeGeometry& site) {
  constexpr double kLeastOpen = 0.1;
  return 1 / max(site.open_fraction, kLeastOpen);
}

// One phase, as a body meets it.
struct PhaseAtBody {
  double immersion = 0;   // the share of the body that is in it
  double compliance = 0;  // 1/kg, of the body's share of the nodes
  Vec3 velocity, old_velocity;

  // The boundary and the phase together fill half of a stencil whose centre is on the free surface.
  // The logistic curve stands for the Gaussian's integral.
  SCREE_FUNCTION PhaseAtBody(const PhaseSums& sums, double volume, double cells_across) {
    constexpr double kFullest = 0.999, kSlope = 1.77;
    if (sums.mass <= 0 || sums.filled <= 1e-6) return;
    const double taken = min(sums.filled + sums.closed, kFullest);
    const double depth = kSlope / 4 * log(taken / (1 - taken));
    immersion =
        clamp(min(0.5 + depth / cells_across, 2 * kSlope * sums.filled / cells_across), 0.0, 1.0);
    compliance = sums.shared_mass / (volume * square(sums.mass));
    velocity = sums.momentum / sums.mass, old_velocity = sums.old_momentum / sums.mass;
  }
};

struct SubgridLaw {
  mpm::GridGeometry spacing;
  NewtonianFluid fluid;
  Vec3 gravity;
  double dt;

  // Each phase pushes the body as it would have pushed the matter that the body displaces. In a
  // phase at rest, that is the buoyancy. Water adds its drag and an added mass of a half, and the
  // solids their yield force and inertial drag.
  SCREE_FUNCTION NodeKick solve(SubgridBody& body, const Surroundings& around) const {
    constexpr double kAddedMass = 0.5, kMostSelfInduced = 0.5;
    const double diameter = cbrt(6 / kPi * body.volume), w = body.inverse_mass;
    const double area = kPi / 4 * square(diameter) / body.sphericity;
    const PhaseAtBody solids(body.meets_solids ? around.solids : PhaseSums{}, body.volume,
                             diameter / spacing.cell);
    const PhaseAtBody water(around.water, body.volume, diameter / spacing.cell);
    const auto density_of = [&](const PhaseSums& sums) {
      return sums.filled > 0 ? sums.plain_mass / (sums.filled * spacing.cell_volume) : 0;
    };

    // The water's impulse is `by_water` less `yielding` times the body's final velocity.
    const double wet_density = water.immersion * density_of(around.water);
    const double displaced = wet_density * body.volume;
    const double slip = norm(water.old_velocity - body.velocity);
    double drag = 0;
    if (displaced > 0) {
      const double induced = drag_per_speed(fluid, diameter, body.sphericity, slip) /
                             max(self_resistance(fluid, kSpread * spacing.cell, slip), 1e-300);
      const double gain = 1 / (1 - min(induced, kMostSelfInduced));
      drag = dt * gain * wet_density / fluid.density *
             drag_per_speed(fluid, diameter, body.sphericity, gain * slip) *
             hindrance(fluid, diameter, slip, around.crowding / around.water.mass);
    }
    // A body raises the water's level, so the bed bears its buoyancy. The nodes around it must not,
    // or they would stir.
    const Vec3 up = -unit(gravity), pushed = water.velocity - water.old_velocity - dt * gravity;
    const Vec3 borne = displaced * clamp(dot(pushed, up), 0.0, dt * norm(gravity)) * up;
    const double following = (1 + kAddedMass) * displaced + drag;
    const double water_share = 1 / (1 + following * water.compliance);
    const double yielding = water_share * (kAddedMass * displaced + drag);
    const Vec3 by_water = water_share * (following * (water.velocity + water.compliance * borne) -
                                         displaced * ((1 + kAddedMass) * water.old_velocity +
                                                      dt * gravity - kAddedMass * body.velocity));

    const double density = solids.immersion * density_of(around.solids);
    const double solid_share = 1 / (1 + density * body.volume * solids.compliance);
    Vec3 from_solids = solid_share * density * body.volume *
                       (solids.velocity - solids.old_velocity - dt * gravity);
    const auto final_velocity = [&] {
      return (body.unloaded.velocity + w * (by_water + from_solids)) / (1 + w * yielding);
    };
    const double strength =
        density > 0 ? solids.immersion * around.strength / around.solids.filled : 0;
    if (density > 0) {
      const Vec3 sliding = solids.velocity - solids.compliance * from_solids - final_velocity();
      const double compliance = solid_share * (solids.compliance + w / (1 + w * yielding));
      const double left =
          share_left(norm(sliding), dt * compliance * kSphereBearingFactor * strength * area,
                     dt * compliance * kInertialFactor * density * area);
      from_solids += solid_share * (1 - left) / compliance * sliding;
    }
    const Vec3 from_water = by_water - yielding * final_velocity();

    // The torques are those on a sphere that spins in a plastic solid and in a viscous fluid.
    const double cube = diameter * square(diameter) / 8;
    const Vec3 spin = body.unloaded.spin;
    const double turning = dt * body.inverse_inertia;
    const double viscous = 8 * kPi * cube * fluid.viscosity * water.immersion;
    const Vec3 damped = spin / (1 + turning * viscous);
    const double most = square(kPi) * strength * cube;
    body.from_water = {from_water / dt, -viscous * damped};
    body.from_solids = {from_solids / dt,
                        -(turning > 0 ? min(most, norm(damped) / turning) : most) * unit(damped)};
    return {density > 0 ? from_solids / around.solids.mass : Vec3{},
            displaced > 0 ? (from_water - borne) / around.water.mass : Vec3{}};
  }
};

struct SubgridNodes {
  mpm::Boundary boundary;
  mpm::Nodes solids;
  Array<Vec4> strengths;   // empty without solids
  water::NodeState water;  // has no nodes without water
  Array<double> body_volumes;

  SCREE_INLINE bool has_solids(int node) const {
    return strengths.size() > 0 && strengths(node).scalar() > 0;
  }
  SCREE_INLINE bool has_water() const { return water.geometry.size() > 0; }

  SCREE_INLINE void add_to(Surroundings& sums, int tile, int n, double weight,
                           double own_volume) const {
    const int node = tile * kTileNodes + n;
    const double per_volume = weight / boundary.spacing.cell_volume;
    const auto add = [&](PhaseSums& phase, const mpm::Nodes& velocities, double plain_mass,
                         double filled, double factor) {
      const double mass = factor * plain_mass;
      phase += {mass,
                mass * velocities.with_forces(node).vector(),
                mass * velocities.before_forces(node).vector(),
                mass * factor * body_volumes(node),
                filled,
                0,
                plain_mass};
    };
    sums.solids.closed += weight * (1 - boundary.room(tile, n, boundary.share_over_plane(tile, n)));
    if (has_solids(node)) {
      const Vec4 solid = strengths(node);
      add(sums.solids, solids, weight * solid.scalar(), per_volume * solid.vector().x, 1);
      sums.strength += per_volume * solid.vector().y;
    }
    if (!has_water()) return;
    const water::NodeGeometry& site = water.geometry(node);
    sums.water.closed += weight * (1 - site.open_fraction);
    if (site.water <= 0) return;
    const double density = weight * site.water * water.water.density;
    sums.crowding +=
        square(wall_factor(site)) * density * max(body_volumes(node) - weight * own_volume, 0.0);
    add(sums.water, water.water_nodes, density * boundary.spacing.cell_volume,
        weight * site.water * (site.pores > 0 ? site.open_fraction / site.pores : 1),
        wall_factor(site));
  }

  // The boundary conditions are applied again, so that no body presses anything through the ground.
  SCREE_INLINE void kick(int tile, int n, const NodeKick& lost) const {
    const int node = tile * kTileNodes + n;
    if (has_solids(node) && lost.solids != Vec3{}) {
      Vec4& own = solids.with_forces(node);
      own = mpm::vec4(boundary.constrain(tile, n, own.vector() - lost.solids), own.scalar());
    }
    if (has_water() && water.geometry(node).water > 0 && lost.water != Vec3{}) {
      Vec4& own = water.water_nodes.with_forces(node);
      own = mpm::vec4(
          water::held_by_boundary(water, node, false,
                                  own.vector() - wall_factor(water.geometry(node)) * lost.water),
          own.scalar());
    }
  }
};

}  // namespace

void SubgridCoupling::predict(const Space& space, mpm::Continuum& points,
                              const Array<SubgridBody>& bodies, double dt) {
  const mpm::Grid& grid = points.grid();
  const mpm::GridGeometry spacing = grid.spacing();
  const int count = static_cast<int>(bodies.size()), tile_count = grid.tiles().size();
  const mpm::OverlapView overlaps = overlaps_ = search_.find(
      space, grid, count, KOKKOS_LAMBDA(int b) {
        return bodies(b).volume > 0 ? mpm::Reach{bodies(b).stencil(spacing)} : mpm::Reach{};
      });
  const Array<mpm::Tile> tiles = grid.tiles().device();
  const auto wanted = reserve_view(wanted_, "scree::coupling::wanted", tile_count);
  const auto volumes = reserve_view(body_volumes_, "scree::coupling::body_volumes",
                                    std::size_t{kTileNodes} * tile_count);
  const auto predicted = reserve_view(predicted_, "scree::coupling::predicted", volumes.size());
  const water::NodeState water = points.fluid() ? points.fluid()->nodes() : water::NodeState();
  parallel_for(
      space, "scree::coupling::spread_bodies", tile_count, KOKKOS_LAMBDA(int tile) {
        const int first = tile * kTileNodes;
        wanted(tile) = 0;
        overlaps.each_at(tile, [&](int b) {
          for (int n = 0; wanted(tile) == 0 && n < kTileNodes; ++n)
            volumes(first + n) = 0, predicted(first + n) = {};
          wanted(tile) = 1;
          each_weighted(spacing, tiles(tile), bodies(b).position, [&](int n, double weight) {
            volumes(first + n) += weight * bodies(b).volume;
            predicted(first + n) += weight * dt * bodies(b).water_reaction;
          });
        });
        for (int n = 0; wanted(tile) != 0 && water.geometry.size() > 0 && n < kTileNodes; ++n) {
          Vec4& node = water.water_nodes.with_forces(first + n);
          predicted(first + n) = wall_factor(water.geometry(first + n)) * predicted(first + n);
          node = mpm::vec4(node.vector() - node.scalar() * predicted(first + n), node.scalar());
        }
      });
}

void SubgridCoupling::exchange_momentum(const Space& space, mpm::Continuum& points,
                                        const Array<SubgridBody>& bodies, dem::BlockHalo& halo,
                                        double dt) {
  const mpm::Grid& grid = points.grid();
  const mpm::GridGeometry spacing = grid.spacing();
  const int count = static_cast<int>(bodies.size()), tile_count = grid.tiles().size();
  const mpm::OverlapView overlaps = overlaps_;
  const Array<mpm::Tile> tiles = grid.tiles().device();
  const Array<int> wanted = wanted_;
  const Array<Vec3> predicted = predicted_;
  const SubgridNodes nodes{grid.boundary(), grid.velocities(),
                           points.has_solids() ? points.strengths(wanted.data()) : Array<Vec4>(),
                           points.fluid() ? points.fluid()->nodes() : water::NodeState(),
                           body_volumes_};
  parallel_for(
      space, "scree::coupling::undo_prediction", points.fluid() ? tile_count : 0,
      KOKKOS_LAMBDA(int tile) {
        for (int node = tile * kTileNodes; wanted(tile) != 0 && node < (tile + 1) * kTileNodes;
             ++node) {
          Vec4& own = nodes.water.water_nodes.with_forces(node);
          if (nodes.water.geometry(node).water > 0)
            own = mpm::vec4(own.vector() + predicted(node), own.scalar());
        }
      });
  const char* const owned = grid.owned().device().data();
  const auto parts = reserve_view(parts_, "scree::coupling::subgrid_parts", overlaps.count);
  const auto sums = reserve_view(sums_, "scree::coupling::surroundings", count);
  parallel_for(
      space, "scree::coupling::sample_nodes", overlaps.count, KOKKOS_LAMBDA(int o) {
        const int tile = overlaps.of[o].tile;
        Surroundings part;
        if (owned[tile] != 0) {
          const SubgridBody& body = bodies(overlaps.of[o].item);
          each_weighted(spacing, tiles(tile), body.position, [&](int n, double weight) {
            nodes.add_to(part, tile, n, weight, body.volume);
          });
        }
        parts(o) = part;
      });
  parallel_for(
      space, "scree::coupling::sum_surroundings", count,
      KOKKOS_LAMBDA(int b) { sums(b) = overlaps.sum(parts.data(), b); });
  halo.sum(space, sums.data());

  const SubgridLaw law{spacing, nodes.water.water, nodes.boundary.world.gravity, dt};
  const auto kicks = reserve_view(kicks_, "scree::coupling::kicks", count);
  parallel_for(
      space, "scree::coupling::drag_bodies", count, KOKKOS_LAMBDA(int b) {
        if (bodies(b).volume == 0) return;
        kicks(b) = law.solve(bodies(b), sums(b));
        bodies(b).water_reaction = kicks(b).water / dt;
      });
  parallel_for(
      space, "scree::coupling::kick_nodes", tile_count, KOKKOS_LAMBDA(int tile) {
        if (wanted(tile) == 0) return;
        NodeKick lost[kTileNodes];
        overlaps.each_at(tile, [&](int b) {
          each_weighted(spacing, tiles(tile), bodies(b).position, [&](int n, double weight) {
            lost[n].solids += weight * kicks(b).solids, lost[n].water += weight * kicks(b).water;
          });
        });
        for (int n = 0; n < kTileNodes; ++n) nodes.kick(tile, n, lost[n]);
      });
}

}  // namespace scree::coupling
