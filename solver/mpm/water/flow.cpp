#include "scree/solver/mpm/water/flow.hpp"

#include <algorithm>

#include "scree/solver/mpm/fills.hpp"
#include "scree/solver/mpm/water/survey.hpp"

namespace scree::water {
namespace {

// Explicit water would otherwise gather noise in the pressures of single points.
constexpr double kMostKeptPressure = 0.9;
// Points in a corner reach nodes that are this many edges from any that the pressure acts on.
constexpr int kSpreads = 3;

}  // namespace

Flow::Flow(const Space& space, const Scene& scene, Vec3 origin, mpm::Grid& grid, double cell_volume,
           const Ranks& ranks, Timings& timings)
    : space_(space),
      ranks_(ranks),
      timings_(timings),
      grid_(grid),
      limits_(scene),
      has_sand_(!scene.mantle.empty() || std::ranges::any_of(scene.fills, [&](const Fill& fill) {
        return fill.material != scene.water();
      })) {
  const Material& water = scene.materials[scene.water()];
  fields_.water = {water.density, water.viscosity};
  fields_.cell_volume = cell_volume;
  if (water.pressure == PressureMethod::kProjection) {
    projection_.emplace(ranks);
  } else {
    fields_.bulk_modulus = water.density * square(water.sound_speed);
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
        {box, intersection(box, grid.boundary().around.closed), fill.velocity, fill.until});
  }
  fields_.nozzles = nozzles_.to_device();
}

void Flow::cover(const Partition& partition) {
  links_.connect(grid_, partition, ranks_);
  fields_.walk = links_.walk();
  fields_.boundary = grid_.boundary();
  for (mpm::Nodes* nodes : {&momenta_, &fields_.water_nodes}) {
    links_.fit(space_, nodes->forced, "scree::water::nodes");
    links_.fit(space_, nodes->bare, "scree::water::bare_nodes");
  }
  links_.fit(space_, fields_.grains, "scree::water::grains");
  links_.fit(space_, fields_.reactions, "scree::water::reactions");
  links_.fit(space_, fields_.thrusts, "scree::water::thrusts");
  links_.fit(space_, fields_.sites, "scree::water::sites");
  links_.fit(space_, fields_.levels, "scree::water::levels");
  links_.fit(space_, fields_.fluxes, "scree::water::fluxes");
  links_.fit(space_, fields_.heads, "scree::water::heads");
  links_.fit(space_, effects_, "scree::water::effects");
  links_.fit(space_, spread_effects_, "scree::water::effects");
}

void Flow::clear_momenta() {
  links_.fit(space_, momenta_.forced, "scree::water::nodes");
  links_.fit(space_, momenta_.bare, "scree::water::bare_nodes");
}

// A projection needs the last pressure only as a first guess.
double Flow::kept_pressure(double step) const {
  return projection_ ? 0 : min(limits_.kept_by_water(step), kMostKeptPressure);
}

void Flow::transfer(const mpm::Points& points, const mpm::Pass& pass, mpm::Transfer plan,
                    mpm::Outcome* outcome) const {
  plan.kept = limits_.kept_by_water(plan.step);
  plan.kept_pressure = kept_pressure(plan.step);
  water::transfer(space_, points, pass, grid_, fields_.water, plan, fields_.water_nodes, momenta_,
                  outcome);
}

void Flow::sum_momenta() { grid_.halo().add_copies(space_, {momenta_.forced, momenta_.bare, 2}); }

void Flow::survey(const mpm::Points& points, std::span<const mpm::Bulk> bulks,
                  std::span<const Body> bodies, double lift_time) {
  std::swap(momenta_, fields_.water_nodes);
  fields_.sand = grid_.velocities().forced;
  bodies_.host.assign(bodies.begin(), bodies.end());
  fields_.bodies = bodies_.to_device();
  if (has_sand_) {
    links_.fit(space_, fields_.grains, "scree::water::grains");
    spread_grains(space_, points, grid_, bulks, fields_.cell_volume, fields_.grains);
  }
  find_sites(space_, links_.owned(), fields_);
  links_.share(space_, fields_.sites);
  find_footings();
  find_levels(space_, links_.owned(), fields_);
  links_.share(space_, fields_.levels);
  if (has_sand_) lift_sand(space_, links_.held(), fields_, lift_time);
}

std::optional<int> Flow::press(std::span<Body> bodies, double time, double step) {
  fields_.time = time;
  fields_.step = step;
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].unloaded = bodies[b].unloaded;
  find_fluxes(space_, links_.owned(), fields_);
  links_.share(space_, fields_.fluxes);
  load_bodies();

  std::optional<int> iterations;
  if (projection_) {
    const auto timed = timings_.time(Phase::kPressure);
    iterations = projection_->project(space_, links_, fields_, bodies_.host);
  } else {
    links_.share(space_, fields_.heads);
    compress(space_, links_.owned(), fields_);
  }
  links_.share(space_, fields_.heads);
  load_bodies();
  std::ranges::copy(bodies_.host, bodies.begin());

  find_effects(space_, links_.owned(), fields_, effects_);
  links_.share(space_, effects_);
  for (int n = 0; n < kSpreads; ++n) {
    spread_effects(space_, links_.owned(), fields_, effects_, spread_effects_);
    std::swap(effects_, spread_effects_);
    links_.share(space_, effects_);
  }
  apply_effects(space_, links_.held(), fields_, effects_, kept_pressure(step));
  return iterations;
}

// Lists the blocks' shares for the rest of the step, too.
void Flow::find_footings() {
  if (bodies_.host.empty()) return;
  std::vector<Box> reaches;
  for (const Body& body : bodies_.host) {
    const Box centre{body.pose.position, body.pose.position};
    reaches.push_back(body.radius > 0 ? centre.grown(body.radius + 2 * fields_.cell()) : Box{});
  }
  list_shares(reaches);
  water::find_footings(space_, shares_.device(), fields_, sums_.device());
  const std::vector<rigid::Wrench> votes = sum_shares(bodies_.size());
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].stands_in_water = votes[b].force.x > 0;
  fields_.bodies = bodies_.to_device();
}

std::vector<mpm::Tile> Flow::footprints() const {
  // The points around a block reach this far into it.
  constexpr double kReached = 1.5;  // cells
  const mpm::Spacing spacing = grid_.spacing();
  std::vector<mpm::Tile> tiles;
  for (const Body& body : bodies_.host) {
    if (!body.stands_in_water || body.radius <= kReached * spacing.cell) continue;
    const Box box = Box{body.pose.position, body.pose.position}.grown(body.radius);
    mpm::for_tiles(spacing.tile_of_node(box.low), spacing.tile_of_node(box.high),
                   [&](mpm::Tile tile) { tiles.push_back(tile); });
  }
  return tiles;
}

bool Flow::lacks_footprints(const Partition& partition) const {
  const std::vector<mpm::Tile> tiles = footprints();
  return !tiles.empty() && ranks_.any(std::ranges::any_of(tiles, [&](mpm::Tile tile) {
    return partition.owner(tile.key()) == ranks_.rank() && grid_.find(tile) == mpm::Grid::kAbsent;
  }));
}

void Flow::list_shares(std::span<const Box> boxes) {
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

std::vector<rigid::Wrench> Flow::sum_shares(std::size_t count) {
  std::vector<rigid::Wrench> totals(count);
  sums_.to_host(space_);
  for (int s = 0; s < shares_.size(); ++s) {
    totals[shares_.host[s].index].force += sums_.host[s].force;
    totals[shares_.host[s].index].torque += sums_.host[s].torque;
  }
  ranks_.reduce({reinterpret_cast<double*>(totals.data()), 6 * count}, Reduction::kSum);
  return totals;
}

void Flow::load_bodies() {
  if (bodies_.host.empty()) return;
  find_loads(space_, shares_.device(), fields_, sums_.device());
  const std::vector<rigid::Wrench> loads = sum_shares(bodies_.size());
  for (int b = 0; b < bodies_.size(); ++b) bodies_.host[b].load = loads[b];
  fields_.bodies = bodies_.to_device();
}

std::vector<Vec3> Flow::thrusts() {
  std::vector<Vec3> forces(probe_boxes_.size());
  if (std::ranges::all_of(probe_boxes_.host, &Box::empty)) return forces;
  list_shares(probe_boxes_.host);
  sum_thrusts(space_, shares_.device(), probe_boxes_.device(), fields_, sums_.device());
  std::ranges::transform(sum_shares(forces.size()), forces.begin(), &rigid::Wrench::force);
  return forces;
}

}  // namespace scree::water
