#include "scree/solver/mpm/water/fluid_solver.hpp"

#include <algorithm>
#include <set>

#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::water {

FluidSolver::FluidSolver(const Space& space, const Scene& scene, const World& world,
                         const mpm::Inflows& inflows, mpm::Grid& grid, const Communicator& ranks,
                         Timings& timings)
    : space_(space),
      ranks_(ranks),
      timings_(timings),
      grid_(grid),
      terrain_(world.on_device(TerrainLevel::kForWater).terrain),
      limits_(scene),
      has_grains_(scene.has_grains()),
      has_solids_(!scene.mantle.empty() || std::ranges::any_of(scene.fills, [&](const Fill& fill) {
        return fill.material != scene.water();
      })) {
  const Material& material = scene.materials[scene.water()];
  const Water& water = *material.as<Water>();
  fields_.water = water.law({material.density});
  if (water.pressure == PressureMethod::kProjection) {
    solver_.emplace(space, ranks);
  } else {
    fields_.bulk_modulus = material.density * square(water.sound_speed);
  }
  const Vec3 origin = world.origin();
  for (const mpm::Inlet& inlet : inflows.inlets()) {
    if (!inlet.lattice().bulk.is_water) continue;
    const Box box = mpm::nozzle_of(scene, inlet.fill(), origin);
    nozzles_.host.push_back(
        {box, intersection(box, grid.boundary().world.closed), {}, inlet.face()});
    inlets_.push_back(&inlet);
  }
  fields_.nozzles = nozzles_.to_device();
}

void FluidSolver::rebuild(const Partition& partition) {
  graph_.connect(space_, grid_, partition, ranks_);
  fields_.neighbours = graph_.neighbours();
  fields_.boundary = grid_.boundary();
  fields_.boundary.world.terrain = terrain_;
  fields_.cuts = cuts_.rebuild(space_, grid_, fields_.boundary.world);
  for (mpm::Nodes* nodes : {&momenta_, &fields_.water_nodes}) {
    graph_.fit(space_, nodes->with_forces, "scree::water::nodes");
    graph_.fit(space_, nodes->before_forces, "scree::water::bare_nodes");
  }
  graph_.fit(space_, fields_.skeleton, "scree::water::skeleton");
  graph_.fit(space_, fields_.reactions, "scree::water::reactions");
  graph_.fit(space_, fields_.boundary_forces, "scree::water::boundary_forces");
  graph_.fit(space_, fields_.block_forces, "scree::water::block_forces");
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
  // If points kept more, explicit water would collect noise in its pressure.
  constexpr double kMostKept = 0.9;
  return solver_ ? 0 : min(limits_.water_flip_fraction(dt), kMostKept);
}

void FluidSolver::sum_momenta() {
  grid_.halo().add_copies(space_, {momenta_.with_forces, momenta_.before_forces, 2});
}

std::optional<SolveCost> FluidSolver::solve_pressure(double time, double dt) {
  fields_.dt = dt;
  for (std::size_t n = 0; n < inlets_.size(); ++n) {
    const Vec3 velocity = inlets_[n]->speed_share(time, time + dt) * inlets_[n]->lattice().velocity;
    if (std::exchange(nozzles_.host[n].velocity, velocity) != velocity) nozzles_.to_device();
  }
  find_fluxes();
  load_bodies();
  ventilate();

  std::optional<SolveCost> cost;
  if (solver_) {
    cost = project();
  } else {
    compress();
  }
  graph_.share(space_, fields_.pressures);
  load_bodies();
  correct_velocities();
  add_viscous_loads();
  // The budget leaves out the work of solids, grains and nozzles, and the energy of compression.
  if (solver_ && !has_solids_ && !has_grains_ && nozzles_.host.empty())
    limiter_.begin_step(space_, grid_.tiles().size());
  return cost;
}

std::vector<mpm::Tile> FluidSolver::footprints() const {
  std::vector<mpm::Tile> tiles;
  for (const auto& [low, high] : footprints_)
    mpm::for_tiles(low, high, [&](mpm::Tile tile) { tiles.push_back(tile); });
  return tiles;
}

// Each footprint goes to the ranks that own any of its tiles, and those look for them.
bool FluidSolver::lacks_footprints(const Partition& partition) {
  if (!any_has_footprint_) return false;
  std::vector<std::vector<TileRange>> outgoing(ranks_.size());
  for (const TileRange& range : footprints_) {
    std::set<int> owners;
    mpm::for_tiles(range.low, range.high,
                   [&](mpm::Tile tile) { owners.insert(partition.owner(tile.cell())); });
    for (const int owner : owners) outgoing[owner].push_back(range);
  }
  wanted_footprints_.host = joined(ranks_.alltoall(outgoing));
  const Array<TileRange> ranges = wanted_footprints_.to_device();
  const Subdomain own = partition.subdomain();
  const mpm::TileLookup lookup = grid_.lookup();
  const std::int64_t missing = parallel_reduce(
      space_, "scree::water::check_footprints", wanted_footprints_.size(),
      KOKKOS_LAMBDA(int n, std::int64_t& count) {
        mpm::for_tiles(ranges(n).low, ranges(n).high, [&](mpm::Tile tile) {
          if (own.contains(tile.cell(), tile.cell()) && lookup.find(tile) == mpm::Grid::kAbsent)
            ++count;
        });
      });
  return ranks_.any(missing > 0);
}

void FluidSolver::save(Snapshot& snapshot) const {
  if (solver_) solver_->save(snapshot);
}

void FluidSolver::restore(const SavedState& saved) {
  if (solver_) solver_->restore(saved);
}

}  // namespace scree::water
