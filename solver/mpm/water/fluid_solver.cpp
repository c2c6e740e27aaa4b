#include "scree/solver/mpm/water/fluid_solver.hpp"

#include <algorithm>

#include "scree/solver/mpm/seeding/fills.hpp"
#include "scree/solver/mpm/water/free_surface.hpp"

namespace scree::water {
namespace {

// If points kept more of their own pressure, explicit water would collect noise in it.
constexpr double kMostKeptPressure = 0.9;
// Points in a corner reach nodes that are this many edges from any that the pressure acts on.
constexpr int kExtrapolations = 3;

}  // namespace

FluidSolver::FluidSolver(const Space& space, const Scene& scene, Vec3 origin, mpm::Grid& grid,
                         const Communicator& ranks, Timings& timings)
    : space_(space),
      ranks_(ranks),
      timings_(timings),
      grid_(grid),
      limits_(scene),
      has_solids_(!scene.mantle.empty() || std::ranges::any_of(scene.fills, [&](const Fill& fill) {
        return fill.material != scene.water();
      })) {
  const Material& material = scene.materials[scene.water()];
  const Water& water = *material.as<Water>();
  fields_.water = water.law({material.density});
  if (water.pressure == PressureMethod::kProjection) {
    projection_.emplace(ranks);
  } else {
    fields_.bulk_modulus = material.density * square(water.sound_speed);
  }
  for (const Probe& probe : scene.probes) {
    // The boundary acts on nodes up to this far from its surface.
    const Box box = probe.box.shifted(-origin).grown(mpm::kSplineReach * scene.grid.cell);
    probe_boxes_.host.push_back(probe.quantity == ProbeQuantity::kForce ? box : Box{});
  }
  probe_boxes_.to_device();
  for (const Fill& fill : scene.fills) {
    if (fill.shape != FillShape::kInflow || fill.material != scene.water()) continue;
    const Box box = mpm::nozzle_of(scene, fill, origin);
    nozzles_.host.push_back(
        {box, intersection(box, grid.boundary().world.closed), fill.velocity, fill.until});
  }
  fields_.nozzles = nozzles_.to_device();
}

void FluidSolver::rebuild(const Partition& partition) {
  graph_.connect(grid_, partition, ranks_);
  fields_.neighbours = graph_.neighbours();
  fields_.boundary = grid_.boundary();
  for (mpm::Nodes* nodes : {&momenta_, &fields_.water_nodes}) {
    graph_.fit(space_, nodes->with_forces, "scree::water::nodes");
    graph_.fit(space_, nodes->before_forces, "scree::water::bare_nodes");
  }
  graph_.fit(space_, fields_.skeleton, "scree::water::skeleton");
  graph_.fit(space_, fields_.reactions, "scree::water::reactions");
  graph_.fit(space_, fields_.boundary_forces, "scree::water::boundary_forces");
  graph_.fit(space_, fields_.geometry, "scree::water::sites");
  graph_.fit(space_, fields_.level_sets, "scree::water::level_sets");
  graph_.fit(space_, fields_.fluxes, "scree::water::fluxes");
  graph_.fit(space_, fields_.pressures, "scree::water::pressures");
  graph_.fit(space_, corrections_, "scree::water::corrections");
  graph_.fit(space_, extrapolated_, "scree::water::corrections");
}

void FluidSolver::clear_momenta() {
  graph_.fit(space_, momenta_.with_forces, "scree::water::nodes");
  graph_.fit(space_, momenta_.before_forces, "scree::water::bare_nodes");
}

// A projection needs the last pressure only as a first guess.
double FluidSolver::kept_pressure(double dt) const {
  return projection_ ? 0 : min(limits_.water_flip_fraction(dt), kMostKeptPressure);
}

void FluidSolver::g2p2g(const mpm::Points& points, const mpm::Pass& pass, mpm::TransferPlan plan,
                        mpm::TransferStatus* status) const {
  plan.flip = limits_.water_flip_fraction(plan.dt);
  plan.kept_pressure = kept_pressure(plan.dt);
  water::g2p2g(space_, points, pass, grid_, fields_.water, plan, fields_.water_nodes, momenta_,
               status);
}

void FluidSolver::sum_momenta() {
  grid_.halo().add_copies(space_, {momenta_.with_forces, momenta_.before_forces, 2});
}

void FluidSolver::find_free_surface(const mpm::Points& points,

                                    std::span<const ImmersedBody> bodies, double buoyancy_dt) {
  std::swap(momenta_, fields_.water_nodes);
  fields_.solids = grid_.velocities().with_forces;
  bodies_.host.assign(bodies.begin(), bodies.end());
  fields_.bodies = bodies_.to_device();
  if (has_solids_) {
    graph_.fit(space_, fields_.skeleton, "scree::water::skeleton");
    p2g_skeleton(space_, points, grid_, fields_.skeleton);
  }
  find_geometry(space_, graph_.owned(), fields_);
  graph_.share(space_, fields_.geometry);
  find_submerged();
  find_level_sets(space_, graph_.owned(), fields_);
  graph_.share(space_, fields_.level_sets);
  if (has_solids_) apply_buoyancy(space_, graph_.held(), fields_, buoyancy_dt);
}

std::optional<int> FluidSolver::solve_pressure(std::span<ImmersedBody> bodies, double time,
                                               double dt) {
  fields_.time = time;
  fields_.dt = dt;
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].unloaded = bodies[b].unloaded;
  find_fluxes(space_, graph_.owned(), fields_);
  graph_.share(space_, fields_.fluxes);
  load_bodies();

  std::optional<int> iterations;
  if (projection_) {
    const auto timed = timings_.time(Phase::kPressure);
    iterations = projection_->project(space_, graph_, fields_, bodies_.host);
  } else {
    graph_.share(space_, fields_.pressures);
    compress(space_, graph_.owned(), fields_);
  }
  graph_.share(space_, fields_.pressures);
  load_bodies();
  std::ranges::copy(bodies_.host, bodies.begin());

  find_corrections(space_, graph_.owned(), fields_, corrections_);
  graph_.share(space_, corrections_);
  for (int n = 0; n < kExtrapolations; ++n) {
    extrapolate_corrections(space_, graph_.owned(), fields_, corrections_, extrapolated_);
    std::swap(corrections_, extrapolated_);
    graph_.share(space_, corrections_);
  }
  apply_corrections(space_, graph_.held(), fields_, corrections_, kept_pressure(dt));
  return iterations;
}

// Finds which blocks stand in water. It also lists their tiles for the rest of the step.
void FluidSolver::find_submerged() {
  if (bodies_.host.empty()) return;
  std::vector<Box> reaches;
  for (const ImmersedBody& body : bodies_.host) {
    const Box centre{body.pose.position, body.pose.position};
    reaches.push_back(body.radius > 0 ? centre.grown(body.radius + 2 * fields_.cell()) : Box{});
  }
  list_shares(reaches);
  water::find_submerged(space_, shares_.device(), fields_, sums_.device());
  const std::vector<dem::Wrench> votes = sum_shares(bodies_.size());
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].stands_in_water = votes[b].force.x > 0;
  fields_.bodies = bodies_.to_device();
}

std::vector<mpm::Tile> FluidSolver::footprints() const {
  // The points around a block reach this far into it.
  constexpr double kReached = 1.5;  // cells
  const mpm::GridGeometry spacing = grid_.spacing();
  std::vector<mpm::Tile> tiles;
  for (const ImmersedBody& body : bodies_.host) {
    if (!body.stands_in_water || body.radius <= kReached * spacing.cell) continue;
    const Box box = Box{body.pose.position, body.pose.position}.grown(body.radius);
    mpm::for_tiles(spacing.tile_of_node(box.low), spacing.tile_of_node(box.high),
                   [&](mpm::Tile tile) { tiles.push_back(tile); });
  }
  return tiles;
}

bool FluidSolver::lacks_footprints(const Partition& partition) const {
  const std::vector<mpm::Tile> tiles = footprints();
  return !tiles.empty() && ranks_.any(std::ranges::any_of(tiles, [&](mpm::Tile tile) {
    return partition.owner(tile.key()) == ranks_.rank() && grid_.find(tile) == mpm::Grid::kAbsent;
  }));
}

void FluidSolver::list_shares(std::span<const Box> boxes) {
  shares_.host.clear();
  std::vector<int> tiles;
  for (int index = 0; index < std::ssize(boxes); ++index) {
    tiles.clear();
    grid_.tiles_in(boxes[index], tiles);
    for (const int tile : tiles) {
      if (grid_.owns(tile)) shares_.host.push_back({index, tile});
    }
  }
  shares_.to_device();
  sums_.resize(shares_.size());
}

std::vector<dem::Wrench> FluidSolver::sum_shares(std::size_t count) {
  std::vector<dem::Wrench> totals(count);
  sums_.to_host(space_);
  for (int s = 0; s < shares_.size(); ++s) {
    totals[shares_.host[s].index].force += sums_.host[s].force;
    totals[shares_.host[s].index].torque += sums_.host[s].torque;
  }
  ranks_.allreduce({reinterpret_cast<double*>(totals.data()), 6 * count}, Reduction::kSum);
  return totals;
}

void FluidSolver::load_bodies() {
  if (bodies_.host.empty()) return;
  find_loads(space_, shares_.device(), fields_, sums_.device());
  const std::vector<dem::Wrench> loads = sum_shares(bodies_.size());
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].load = loads[b];
  fields_.bodies = bodies_.to_device();
}

std::vector<Vec3> FluidSolver::boundary_forces() {
  std::vector<Vec3> forces(probe_boxes_.size());
  if (std::ranges::all_of(probe_boxes_.host, &Box::empty)) return forces;
  list_shares(probe_boxes_.host);
  sum_boundary_forces(space_, shares_.device(), probe_boxes_.device(), fields_, sums_.device());
  std::ranges::transform(sum_shares(forces.size()), forces.begin(), &dem::Wrench::force);
  return forces;
}

}  // namespace scree::water
